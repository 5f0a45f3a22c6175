"""Units from a CSV file, as spreadsheets save it."""

import pytest

from pbem.judge.scenarios.scenario_file import ScenarioFile

from support.commands import pbem
from support.own_scenarios import faults, written
from support.small_game import contents

SCENARIO = """rules = "la-bataille"
[map]
[formations]
Jamin = {}
[units]
file = "lists/units.csv"
"""
LIST = """name,side,arm,command,at,increments,lancers
1/92,french,infantry,Jamin,0505,3,false
Léger,french,cavalry,Jamin,0606,4,true
1/92,allied,infantry,,0101,5,false
"""
UNITS = [
    ("1/92", "french", "infantry", "Jamin", "0505", 3, False),
    ("Léger", "french", "cavalry", "Jamin", "0606", 4, True),
    ("1/92", "allied", "infantry", "", "0101", 5, False),
]


def listed(folder, data, scenario=SCENARIO):
    (folder / "lists").mkdir()
    (folder / "lists" / "units.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    return written(folder, scenario)


def units(path):
    return ScenarioFile.named(str(path)).opening().position.units


SAVED = {
    "plain": LIST,
    "semicolons": LIST.replace(",", ";"),
    "tabs": LIST.replace(",", "\t"),
    "a sep line": "sep=;\n" + LIST.replace(",", ";"),
    "titles": "Order of battle, by name,,,\n,,,\nname\n" + LIST,
    "empty rows": LIST.replace("\n", "\n,,,,,,\n\n"),
    "empty columns": "".join(f",{line.replace(',', ',,', 1)},,\n" for line in LIST.splitlines()),
    "letter case": LIST.upper().replace("LÉGER", "Léger"),
    "spaces and quotes": "".join(", ".join(f'"{c}\xa0"' for c in line.split(",")) + "\n" for line in LIST.splitlines()),
    "a mark and CRLF": LIST.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": LIST.replace(",", "\t").encode("utf-16"),
    "Windows-1252": LIST.encode("cp1252"),
    "lost zeros": LIST.replace("0505", "505").replace("0606", "606.0"),
    "decimals": LIST.replace(",3,", ",3.0,").replace(",4,", ',"4,00",'),
    "exponents": LIST.replace(",3,", ",3E+00,").replace("0505", "5.05E+02"),
    "other truths": LIST.replace("true", "x").replace("false", "FAUX"),
    "kept as text": LIST.replace("1/92", '"=""1/92"""').replace("0505", "'0505"),
    "remarks": LIST.replace("lancers\n", "lancers,Remarks,# painted\n# The French\n").replace(
        "true", 'true,"a\nb",yes'
    ),
    "headings again": LIST.replace("1/92,allied", LIST.splitlines()[0] + "\n1/92,allied"),
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_is_saved_the_units_are_the_same(tmp_path, way):
    found = units(listed(tmp_path, SAVED[way]))
    assert [(u.name, u.side, u.arm, u.command, u.at, u.increments, u.lancers) for u in found] == UNITS


@pytest.mark.parametrize(
    "date",
    ["Jan-92", "01/01/1992", "1992-01-01", "1-Feb", "01.01.1992", "janv.-92", "1/1/92", "01. Feb", "33604", "01/92"],
)
def test_a_name_turned_into_a_date_is_refused_by_name(tmp_path, date):
    _, fault = faults(listed(tmp_path, LIST.replace("1/92,allied", f"{date},allied")))
    assert fault.startswith(f'lists/units.csv, row 4, column A: "{date}" looks like a date') and "as text" in fault


@pytest.mark.parametrize("name", ["1/2", "2/4Leg", "Junot-1", "Marchand", "I-1", "Mai", "3/1/Guard"])
def test_a_name_that_is_no_date_is_kept(tmp_path, name):
    assert units(listed(tmp_path, LIST.replace("Léger", name)))[1].name == name


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("0606", "0699", "row 3, column E: units.Léger.at: 0699 is not on the map"),
        (",4,", ",4.5,", 'row 3, column F: units.Léger.increments: should be a whole number from 0 to 999, not "4.5"'),
        (",4,", ",4.000,", "row 3, column F: units.Léger.increments: should be a whole number"),
        (",4,", ",#REF!,", 'row 3, column F: units.Léger.increments: "#REF!" is a spreadsheet\'s error'),
        ("true", "maybe", "row 3, column G: units.Léger.lancers: should be true or false"),
        ("Léger,french", "Léger,", "row 3, column B: units.Léger.side: is empty"),
        ("cavalry,Jamin", "cavalry,2-Jan", 'row 3, column D: units.Léger.command: "2-Jan" looks like a date'),
        ("Léger", "", "row 3, column A: the name is missing"),
        ("Léger", "#NAME?", 'row 3, column A: "#NAME?" is a spreadsheet\'s error'),
        ("Léger", "1/92", "row 3, column A: units.1/92-french: has the same name as units.1/92"),
        ("true", "true,7", 'row 3, column H: "7" has no heading above it'),
        ("increments", "incremnts", 'row 1, column F: "incremnts" is no unit field. Did you mean increments?'),
        (",at,", ",Hex,", 'row 1, column E: "Hex" is no unit field. Did you mean at?'),
        ("lancers", "Side", 'row 1, column G: there are two columns "Side"'),
        ("1/92,allied", "Allies,,,,,,\n1/92,allied", 'row 4, column A: "Allies" has nothing but a name'),
        ("5,false\n", "5,false\nTotal,,,,,12,\n", 'row 5, column A: "Total" looks like a row of sums'),
    ],
)
def test_a_fault_is_named_by_row_and_column(tmp_path, old, new, fault):
    _, found = faults(listed(tmp_path, LIST.replace(old, new)))
    assert found.startswith(f"lists/units.csv, {fault}")


def test_rows_are_counted_as_the_spreadsheet_shows_them(tmp_path):
    _, in_scenario, in_list = faults(
        listed(tmp_path, "Title\n\n" + LIST.replace("0606", "x"), "turms = 1\n" + SCENARIO)
    )
    assert in_scenario.startswith("mine.toml, line 1: ") and in_list.startswith("lists/units.csv, row 5, column E: ")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no row of headings"),
        (LIST.partition("\n")[2], "no row of headings"),
        (LIST.partition("\n")[0], "no units below them"),
        (LIST.replace("Léger", '"Léger'), "row 3: a quotation mark is not closed"),
        (b"PK\x03\x04....", "Save the sheet as CSV"),
        ("name,side\n" + "x,french\n" * 5001, "over the limit of 5,000 units"),
        ("name,side" + ",x" * 99 + "\n", "over the limit of 100 columns"),
        (" " * 2_000_001, "over the limit of 2 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_is_no_list_is_refused(tmp_path, data, cause):
    _, fault = faults(listed(tmp_path, data))
    assert fault.startswith("mine.toml, line 6: units.file: lists/units.csv") and cause in fault


def test_a_list_is_not_taken_for_a_scenario(tmp_path):
    assert "is a unit list. Name the scenario" in faults(listed(tmp_path, LIST).parent / "lists" / "units.csv")[0]


def test_a_missing_list_gets_a_suggestion(tmp_path):
    assert "Did you mean units.csv?" in faults(listed(tmp_path, LIST, SCENARIO.replace("units.csv", "unit.csv")))[1]


@pytest.mark.parametrize("name", ["", "lists", "x" * 5000, "a\\u0000/b"], ids=["empty", "folder", "long", "NUL"])
def test_a_name_that_is_no_files_is_a_fault_like_any_other(tmp_path, name):
    _, fault = faults(listed(tmp_path, LIST, SCENARIO.replace("lists/units.csv", name)))
    assert fault.startswith("mine.toml, line 6: units.file: there is no file")


def test_towns_lettered_hexes_and_edges_are_read_in_any_case(tmp_path_factory):
    towns = 'rules = "napoleon"\nmap.roads = [["Quatre-Bras", "Liège"]]\nunits.file = "lists/units.csv"'
    path = listed(tmp_path_factory.mktemp("a"), "Name,Arm,At\nx,Horse Artillery,QUATRE BRAS\ny,,liege", towns)
    blocks = ScenarioFile.named(str(path)).opening().position.blocks
    assert [(block.arm, block.at) for block in blocks] == [("horse-artillery", "Quatre-Bras"), ("infantry", "Liège")]
    letters = 'rules = "borodino"\nmap.numbering.columns_from = "A"\nunits.file = "lists/units.csv"'
    path = listed(tmp_path_factory.mktemp("b"), "name,at,entry\nx,b02,\ny,,North\nz,,a1..a3", letters)
    assert [unit.at or unit.entry for unit in units(path)] == ["B2", "north", "A1..A3"]


def test_a_batterys_fire_is_told_from_the_date_that_it_may_become(tmp_path_factory):
    scenario = 'rules = "great-redoubt"\nmap = {}\nunits.file = "lists/units.csv"'
    row = "name,arm,at,fire\nx,artillery,0101,"
    assert units(listed(tmp_path_factory.mktemp("a"), row + "12-11-10", scenario))[0].fire == (12, 11, 10)
    for date in ("05/03/2002", "2002-05-03", "05-03-02"):
        assert "looks like a date" in faults(listed(tmp_path_factory.mktemp("b"), row + date, scenario))[1]


def test_a_game_needs_the_files_no_more_and_holds_no_path(tmp_path):
    path = listed(tmp_path, LIST)
    pbem("new", tmp_path / "g", "--scenario", path, "--seed", "frozen")
    path.unlink()
    (tmp_path / "lists" / "units.csv").unlink()
    pbem("autoplay", tmp_path / "g", "--steps", 1)
    pbem("verify", tmp_path / "g")
    stored = b"".join(contents(tmp_path / "g").values())
    assert not any(name.encode() in stored for name in ("units.csv", "mine.toml", tmp_path.name))


def test_a_mistyped_side_is_one_fault_and_two_sides_in_a_formation_another(tmp_path):
    path = listed(tmp_path, LIST.replace("1/92,french", "2/92,french."))
    (_, fault) = faults(path)
    assert "Did you mean french?" in fault
    (tmp_path / "lists" / "units.csv").write_text(LIST.replace("allied,infantry,", "allied,infantry,Jamin"), "utf-8")
    (_, fault) = faults(path)
    assert "Jamin belongs to the other side" in fault
