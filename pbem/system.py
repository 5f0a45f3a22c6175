"""What differs between Windows and other systems."""

import os
import re
import shlex


def is_windows() -> bool:
    return os.name == "nt"


def quoted(argument: object) -> str:
    """As it is typed in this system's shell. `cmd` knows only double quotes, which no Windows path can hold."""
    text = str(argument)
    if not is_windows():
        return shlex.quote(text)
    return text if re.fullmatch(r"[\w.:/\\-]+", text) else f'"{text}"'
