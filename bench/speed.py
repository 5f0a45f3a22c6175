"""The figures of docs/developer/speed.md. Usage: python bench/speed.py [BENCHMARK]...

Without a name it runs those of the game itself. The mail and the pad take minutes more, and run only by name.
"""

import platform
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from commands import adjudicate, balance, general, verify
from letters import ending, letters, mail
from measuring import Figures
from scaling import length, march, regroup, size
from served_pad import pad

USUAL = (adjudicate, verify, balance, general, length, size, march, regroup)
BENCHMARKS: dict[str, Callable[[Path], Figures]] = {
    each.__name__: each for each in (*USUAL, mail, letters, ending, pad)
}


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in BENCHMARKS]:
        sys.exit(f"There is no benchmark {unknown[0]}. There are: {', '.join(BENCHMARKS)}.")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}; times are CPU seconds")
    began = time.perf_counter()
    for name in names or [each.__name__ for each in USUAL]:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            for figure in BENCHMARKS[name](Path(scratch)):
                print(f"  {figure}", flush=True)
    print(f"\nThat took {time.perf_counter() - began:.0f} s on the clock.")


if __name__ == "__main__":
    main(sys.argv[1:])
