"""What differs between Windows and other systems, and how a process is set up on all of them."""

import gc
import os
import re
import shlex

_OBJECTS_BETWEEN_COLLECTIONS = 250_000


def collect_seldom() -> None:
    """Have Python look for garbage seldom. Most commands then end before it looks at all."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def is_windows() -> bool:
    return os.name == "nt"


def quoted(argument: object) -> str:
    """As it is typed in this system's shell. `cmd` knows only double quotes, which no Windows path can hold."""
    text = str(argument)
    if not is_windows():
        return shlex.quote(text)
    return text if re.fullmatch(r"[\w.:/\\-]+", text) else f'"{text}"'
