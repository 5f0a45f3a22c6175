"""Starting one's own scenario from a built-in one."""

import json
import re
from pathlib import Path

from pbem import rules as rule_sets
from pbem.engine.documents.toml import parse_toml
from pbem.engine.ruleset import Document
from pbem.errors import PbemError
from pbem.judge.scenarios.scenario_file import UNIT_LIST
from pbem.notation.spreadsheets import write_spreadsheet
from pbem.notation.text import fold, suggestion

_UNITS = re.compile(r"(?ms)^\[units\]\n.*?(?=^\[|\Z)")


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return "-".join(map(str, value)) if isinstance(value, list) else str(value)


def _unit_list(units: Document) -> bytes:
    rows = [{"name": key, **row} | ({"id": key} if "name" in row else {}) for key, row in units.items()]
    columns = list(dict.fromkeys(field for row in rows for field in row))
    return write_spreadsheet([columns, *([_cell(row.get(field, "")) for field in columns] for row in rows)])


def copy_scenario(name: str, path: Path | None, with_list: bool) -> list[Path]:
    """Returns the files written: all of them, or on a refusal none."""
    sources = rule_sets.scenario_files()
    if fold(name) not in sources:
        hint = suggestion(name, sources) or '"pbem scenarios" lists them.'
        raise PbemError(f'There is no built-in scenario "{name}". {hint}')
    path = path or Path(f"{fold(name)}.toml")
    text, files = sources[fold(name)].read_text(encoding="utf-8"), {}
    if with_list:
        listed = path.with_suffix(".csv")
        files[listed] = _unit_list(parse_toml(text.encode(), name)["units"])
        section = f"[units]\n{UNIT_LIST} = {json.dumps(listed.name, ensure_ascii=False)}\n\n"
        text = _UNITS.sub(lambda _: section, text).rstrip() + "\n"
    files = {path: text.encode(), **files}
    _write_new(files)
    return list(files)


def _write_new(files: dict[Path, bytes]) -> None:
    made: list[Path] = []
    for path, data in files.items():
        try:
            with path.open("xb") as stream:
                made.append(path)
                stream.write(data)
        except OSError as error:
            for each in made:
                each.unlink()
            if isinstance(error, FileExistsError):
                raise PbemError(f"{path} already exists. Give another name with -o.") from None
            raise PbemError(f"{path} cannot be written: {error.strerror}.") from None
