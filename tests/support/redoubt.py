"""A small field of The Great Redoubt with three commanders a side, and a table to play it on with loaded dice."""

import tomllib

from pbem.engine.check import check
from pbem.engine.dice import LoadedDice
from pbem.engine.seats import PUBLIC, UMPIRE
from pbem.engine.setup import opening_state
from pbem.engine.step import run_step
from pbem.engine.visibility import view_of
from pbem.notation.blocks import statements
from pbem.reports.report import report_text
from pbem.rules.great_redoubt.ruleset import RULES

from support.commands import pbem
from support.secrecy import SEAL
from support.turns import flat

# Friant faces Vorontsov, and Lorge faces a lone battery. Korff waits behind them.
FIELD = """
rules = "great-redoubt"
turns = 6
map.numbering = { first = "row", rows_from = 10, rows_run = "north" }
map.size = [25, 7]
map.depots = { french = ["1301"], russian = ["1325"] }
setup.french = ["1601..1005"]
victory = { margin = 5, objectives.Work = { at = "1406", points = 10, holder = "russian" } }

[formations]
Army = { level = "army" }
I-Corps = { part_of = "Army", flank = "infantry" }
Reserve = { part_of = "Army", flank = "cavalry" }
Host = { level = "army" }
First = { part_of = "Host", level = "wing" }
Second = { part_of = "Host", level = "wing" }

[units]
Gen-Napoleon = { side = "french", arm = "leader", command = "Army", at = "1401" }
Guard = { side = "french", command = "Army", at = "1404", facing = 4 }
Gen-Davout = { side = "french", arm = "leader", command = "I-Corps", at = "1302" }
Friant = { side = "french", command = "I-Corps", at = "1405", facing = 4, formation = "line", fire = 7, melee = 13 }
Gen-Murat = { side = "french", arm = "leader", command = "Reserve", at = "1103" }
Lorge = { side = "french", arm = "cavalry", command = "Reserve", at = "1105", facing = 4, melee = 6 }
Gen-Kutuzov = { side = "russian", arm = "leader", command = "Host", at = "1525" }
E = { side = "russian", command = "Host", at = "1525", facing = 10, pioneers = true }
Gen-Barclay = { side = "russian", arm = "leader", command = "First", at = "1515" }
Korff = { side = "russian", arm = "cavalry", command = "First", at = "1209", facing = 10 }
Gen-Bagration = { side = "russian", arm = "leader", command = "Second", at = "1406" }
Vorontsov = { side = "russian", command = "Second", at = "1406", facing = 10, formation = "line", fire = 0, morale = 9 }
Battery = { side = "russian", arm = "artillery", command = "Second", at = "1106", facing = 10, fire = [0, 0, 0] }
"""
COMMANDS = {"Davout": ["I-Corps"], "Murat": ["Reserve"], "Barclay": ["First"], "Bagration": ["Second"]}
FRENCH, RUSSIANS = ("french", "Davout", "Murat"), ("russian", "Barclay", "Bagration")
SIX = FRENCH + RUSSIANS


def new_game(folder, *arguments, scenario=FIELD, name="gr"):
    """A practice game of the field, in a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "field.toml").write_text(scenario, encoding="utf-8")
    seats = [f"--commander={who}={formation}" for who, (formation,) in COMMANDS.items()]
    pbem("new", folder / name, "--scenario", folder / "field.toml", "--seed", "tests", *seats, *arguments)
    return folder / name


class Table:
    """The same game in memory. Every die that is not given shows 1, so nobody fails a check."""

    def __init__(self, *options, umpired=True, scenario=FIELD):
        switches = dict.fromkeys(options, True) | {"umpired": umpired}
        self.state = opening_state(RULES, tomllib.loads(scenario), COMMANDS, switches)
        self.events, self.sheets = [], {}

    def seat(self, who):
        return next(seat for seat in (*self.state.seats, UMPIRE, PUBLIC) if seat.name == who)

    def view(self, who):
        return view_of(RULES, self.state, self.events, self.sheets, self.seat(who), SEAL)

    def report(self, who):
        return flat(report_text(RULES, self.view(who)))

    def unit(self, id):
        return next(unit for unit in self.state.position.units if unit.id == id)

    def step(self, dice=None, **orders):
        checked = {who: check(RULES, self.view(who), list(statements(lines))) for who, lines in orders.items()}
        assert [entry.refusal.reason for each in checked.values() for entry in each.entries if entry.refusal] == []
        self.sheets = {who: each.sheet() for who, each in checked.items()}
        self.state, self.events = run_step(RULES, self.state, self.sheets, LoadedDice(dice or {}, rest=1))
        return self

    def until(self, turn, side):
        """Nobody gives an order until it is that side's move."""
        while (self.state.place.turn, self.state.place.side) != (turn, side):
            assert not self.state.outcome
            self.step()
        return self
