"""A player for tests: it tries every kind of order, and drifts toward the enemy so that the kinds meet."""

from collections.abc import Iterator
from random import Random

from pbem.board.hexes import Hex
from pbem.engine.events import Event
from pbem.engine.views import View
from pbem.rules.common.drill.corrections import AT_WILL_SPELLING, MARCH_TARGET
from pbem.rules.la_bataille.formation.formations import formations_of, squared
from pbem.rules.la_bataille.formation.fronts import front_hexes
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.knowledge import Knowledge
from pbem.rules.la_bataille.model.position import chain_of_command
from pbem.rules.la_bataille.model.units import Formation, Unit, opponent
from pbem.rules.la_bataille.movement.forced_marches import division_of
from pbem.rules.la_bataille.turn.sequence import PHASE_NAMES

_TESTS = ("empty", "enemy", "friendly", "line", "column", "square", "disordered", "routed")
_STANDING = (
    *(f"square {choice}" for choice in ("always", "always", "charged", "never")),
    *(f"{topic} {choice}" for topic in ("reaction", "opportunity", "retire") for choice in ("on", "off", "default")),
    "opportunity on",
    "hold fire",
    "fire free",
    "fire priority cavalry artillery",
)
_LATER_STANDING = ("fire at-will", "fire at-will priority artillery")
"""Standing orders that it gives only from version 2 on, so that a seeded game of version 1 stays the same."""


class _Whims:
    def __init__(self, view: View[Knowledge, Event], field: Field, stream: Random) -> None:
        self.view = view
        self.random = stream
        self.field = field
        self.grid = self.field.grid
        self.foes = self.field.on_map(opponent(view.reader.side))

    def sometimes(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def perhaps(self, text: str, percent: int) -> str:
        """This text so many times in a hundred, and otherwise nothing."""
        return text if self.sometimes(percent) else ""

    def near(self, name: Hex, radius: int) -> Hex:
        return self.random.choice(self.grid.within(name, radius))

    def lines(self) -> Iterator[str]:
        turn = self.view.place.turn
        mine = [
            u for u in self.field.named(self.view.reader.units) if u.at or (u.expected and (u.arrives or 0) <= turn)
        ]
        divisions = sorted({division_of(self.field, unit) or unit.name for unit in mine if unit.is_infantry})
        yield from (f"{division} force" for division in divisions if self.field.premier and self.sometimes(12))
        standing = [*_STANDING, *_LATER_STANDING] if self.field.play.applies(AT_WILL_SPELLING) else _STANDING
        for unit in self.random.sample(mine, len(mine)):
            if self.sometimes(15 if unit.march else 75):
                yield self.perhaps(self.condition(unit), 10) + self.order(unit)
            if self.sometimes(8):
                wish = self.random.choice([*standing, f"retreat toward {self.near(unit.origin, 6)}"])
                yield f"standing {self.random.choice([unit.name, 'all'])} {wish}"
        groups = sorted({name for unit in mine for name in chain_of_command(self.view.known.formations, unit)})
        for group in groups:
            if self.foes and self.sometimes(20):
                verb, goal = (self.random.choice(["march", "move"]), self.near(self.random.choice(self.foes).hex, 3))
                how = self.random.choice(["", " in column", " in line", " in road", " then form line", " then face 6"])
                if self.field.premier and how.endswith("line"):
                    how += self.perhaps(" extend left", 50)
                yield f"{group} {verb} to {goal}{how}"
        yield from (order for order in ("all fire", "all assault") if self.sometimes(60))
        if self.sometimes(8):
            yield f"pause before {self.random.choice(PHASE_NAMES)}"
        if self.sometimes(10):
            yield f"dispatch {self.random.choice(self.view.seats).name}: We stand at turn {turn}."
        yield from self.view.carried

    def condition(self, unit: Unit) -> str:
        subject = f"enemy {self.random.choice(self.foes).name}" if self.foes and self.sometimes(50) else ""
        where = subject or self.near(unit.origin, 2)
        return f"if {where} {self.perhaps('not ', 50)}{self.random.choice(_TESTS)}: "

    def order(self, unit: Unit) -> str:
        here = unit.origin
        foe = min(self.foes, key=lambda foe: self.grid.distance(here, foe.hex) + self.random.randrange(4), default=None)
        if unit.expected:
            return f"{unit.name} enter {self.near(here, 1)} then move to {self.near(here, 2)}"
        if unit.is_leader and (friends := self.field.on_map(unit.side)) and self.sometimes(30):
            return f"{unit.name} follow {self.random.choice(friends).name}"
        if foe is None or self.sometimes(3):
            return f"{unit.name} halt"
        target = self.random.choice([foe.name, *foe.hexes])
        distance = self.grid.distance(here, foe.hex)
        mates = [u for at in self.grid.within(here, 1) for u in self.field.troops(at, unit.side) if u is not unit]
        who = unit.name + (f", {self.random.choice(mates).name}" if mates and self.sometimes(15) else "")
        if unit.is_cavalry and distance <= 12 and self.sometimes(60):
            via = self.perhaps(f" via {self.near(here, 2)}", 40)
            return f"{who} charge {target}{via}{self.perhaps(' unless square', 40)}"
        if self.field.premier and not unit.is_leader and self.sometimes(30):
            return f"{unit.name} {self.premier_move(unit, foe)}{self.perhaps(' then fire', 40)}"
        if unit.formation is Formation.UNLIMBERED and distance <= 10 and self.sometimes(80):
            return f"{who} {self.perhaps(f'face {foe.hex} then ', 50)}fire {target}"
        if distance > 6 and self.sometimes(70):
            safely = self.perhaps(" safely", 25) if self.field.play.applies(MARCH_TARGET) else ""
            return f"{unit.name} march to {self.near(foe.hex, 2)}{safely}"
        return f"{who} {' then '.join(self.clauses(unit, foe, target))}"

    def premier_move(self, unit: Unit, foe: Unit) -> str:
        """A move that only the option premier allows: a drag, or taking, wheeling or closing a long line."""
        if unit.is_guns:
            return f"drag {self.near(unit.hex, 1)}"
        facing = squared(Formation.LINE, self.grid.bearing(unit.hex, self.near(foe.hex, 2)))
        if unit.wing:
            ahead = self.random.choice(front_hexes(self.grid, unit) or [unit.hex])
            return self.random.choice(["close", f"face {facing} on {self.random.choice(unit.hexes)}", f"move {ahead}"])
        formation = Formation.SKIRMISH if unit.skirmishes and self.sometimes(50) else Formation.LINE
        return f"form {formation} {facing} extend {self.random.choice(['right', 'left'])}"

    def clauses(self, unit: Unit, foe: Unit, target: str) -> Iterator[str]:
        formation = self.random.choice(formations_of(unit))
        if unit.formation is Formation.UNLIMBERED:
            yield "limber"
        elif self.sometimes(30):
            yield f"form {formation} {squared(formation, self.random.randint(1, 12))}"
            return
        closing = unit.is_infantry and self.grid.distance(unit.hex, foe.hex) <= 4 and self.sometimes(70)
        around = self.grid.neighbours(foe.hex).values()
        beside = min(around, key=lambda name: self.grid.distance(name, unit.hex), default=foe.hex)
        goal = (foe.hex if foe.in_carre else beside) if closing else self.near(unit.hex, 2)
        yield f"move {self.perhaps('to ', 50)}{goal}"
        if unit.is_guns:
            yield "unlimber"
        elif not closing and self.sometimes(30):
            yield f"form {formation}"
        if closing:
            yield from (f"{verb} {target}" for verb in ("fire", "assault") if self.sometimes(60))


def draft(view: View[Knowledge, Event], field: Field, stream: Random) -> list[str]:
    return list(_Whims(view, field, stream).lines())
