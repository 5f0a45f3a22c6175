"""What a unit of an odds-table game may be told: where it can go, and what it can attack from each hex."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from pbem.board.hexes import Hex
from pbem.engine.prose import listing
from pbem.engine.refusals import Refusal
from pbem.engine.unit_options import Choice, Kind, Mark, UnitOptions
from pbem.rules.common.hex.unit_options import HALT, JOINS_FRIENDS, NO_HEX, UNTRIED_MOVE, marches
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.ground import stretch
from pbem.rules.common.odds_table.model.orders import COMBAT, Go
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.routes import Mover, Trail, points

_IN_ZONE = Mark("*", "in an enemy zone: it stops there, and must attack")
_EXIT = Choice(kind=Kind.OTHER, group="Other", label="Leave the map", words="exit")
_ACCEPT_DEFAULTS = Choice(
    kind=Kind.OTHER,
    group="Attacks",
    label="Make all compulsory attacks",
    words="attack",
    notes=("Whatever must still attack, or be attacked, is grouped by the default.",),
    advised=True,
)


def formation_choices(field: Field) -> list[Choice]:
    return [*marches(), HALT]


def army_choices(field: Field) -> list[Choice]:
    return [] if field.is_night else [_ACCEPT_DEFAULTS]


def advances(unit: Unit, targets: Sequence[Hex]) -> list[Choice]:
    """The wishes to enter a hex that an attack empties."""
    named = [(f"Into {name}", f" {name}") for name in targets] if targets[1:] else [("If it wins", "")]
    return [
        Choice(kind=Kind.OTHER, group="Advance", label=label, words=f"advance {unit.name}{into}", joiner=" ")
        for label, into in named
    ]


class Prospects:
    """Works out one unit's options."""

    def __init__(self, attacks: Attacks, unit: Unit) -> None:
        self.attacks = attacks
        self.field = attacks.field
        self.unit = unit
        self.mover = Mover(self.field, unit)
        self._foes = sorted({foe.hex for foe in self.field.on_map(self.field.setting.opponent(unit.side))})
        self._exits = set(stretch(self.field.grid, self.field.setting.exits.get(unit.side, [])))
        self._range = self.field.gun_range if unit.is_guns else 1

    def options(self) -> UnitOptions:
        unit, remarks, choices = self.unit, list[str](), list[Choice]()
        try:
            self.mover.must_be_free()
        except Refusal as refusal:
            remarks.append(refusal.reason)
        else:
            if self.field.play.place.phase != COMBAT:
                choices += map(self._move, self.mover.reach().values())
                remarks += [] if choices else [NO_HEX]
                choices += [*marches(), UNTRIED_MOVE, *self._exit(self.mover.start)]
                choices += [HALT] if unit.may_wait or not unit.expected else []
        choices += self._attacks() if unit.at else ()
        return UnitOptions(f"{unit.name}, at {unit.at or unit.entry}, with {unit.move} MP", remarks, choices)

    def _move(self, trail: Trail) -> Choice:
        marks = {_IN_ZONE: trail.at in self.mover.zones, JOINS_FRIENDS: self.field.stack(trail.at)}
        return Choice(
            kind=Kind.MOVE,
            group="Move",
            words=f"move to {trail.at}",
            at=trail.at,
            path=trail.path,
            cost=points(trail.spent),
            marks=tuple(mark for mark, applies in marks.items() if applies),
            then=partial(self._after, trail),
        )

    def _exit(self, trail: Trail) -> list[Choice]:
        """The order to leave the map, if the unit can from the end of a trail."""
        if trail.at not in self._exits:
            return []
        return [] if self.mover.walk(map(Go, trail.path), leaving=True)[1] else [_EXIT]

    def _after(self, trail: Trail) -> list[Choice]:
        """What the unit can do at the end of a move."""
        field, unit, choices = self.field, self.unit, self._exit(trail)
        if self._targets_from(trail.at):
            with field.always_undone([unit]):
                field.put(unit, trail.at)
                unit.moved = True
                choices += self._attacks()
        return choices

    def _targets_from(self, at: Hex) -> list[Hex]:
        """The hexes of enemy troops that are near enough to be worth asking the rules about."""
        field = self.field
        near = (name for name in self._foes if field.grid.distance(at, name) <= self._range)
        return [] if field.is_night else list(filter(field.troops, near))

    def _attacks(self) -> Iterator[Choice]:
        """Each attack that the unit could make from the hex that it is in, with its forecast if it is alone."""
        attacks, unit = self.attacks, self.unit
        targets = [name for name in self._targets_from(unit.hex) if not attacks.fault(unit, [name])]
        touched = [name for name in targets if name in self.field.ground.touching(unit.hex)]
        several = (each for count in range(2, len(touched) + 1) for each in combinations(touched, count))
        for hexes in (*((name,) for name in targets), *several):
            yield Choice(
                kind=Kind.ATTACK,
                group="Attack together" if hexes[1:] else "Attack",
                words=f"attack {', '.join(hexes)}",
                label=listing(map(attacks.foe_at, hexes)),
                at="" if hexes[1:] else hexes[0],
                notes=tuple(attacks.forecast(Attack((unit,), hexes))),
                joint=True,
                then=partial(advances, unit, hexes) if hexes[0] in touched else None,
            )
