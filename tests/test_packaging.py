"""The demo runs from a wheel, outside the checkout."""

import os
import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from support.paths import ROOT


def test_the_wheel_carries_all_that_the_demo_needs(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    for arguments in (["demo"], ["rules", "la-bataille"], ["new", "qb", "--scenario", "quatre-bras"]):
        command = [sys.executable, "-m", "pbem", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
        assert arguments != ["demo"] or str(tmp_path / "site" / "pbem" / "orders") in done.stdout
