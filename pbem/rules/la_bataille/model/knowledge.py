"""What a reader knows of a position (hidden), and a position imagined from that."""

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from pbem.board.hexes import Hex
from pbem.engine.place import Place
from pbem.engine.seats import Piece, Seat
from pbem.rules.common.drill.troops import SeenTroops
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.model.position import Command, Position, Setting, chain_of_command
from pbem.rules.la_bataille.model.units import Cohesion, Fate, Formation, Unit, Weight

TYPICAL: dict[Arm, dict[str, int]] = {
    Arm.INFANTRY: {"increments": 6, "move": 7, "fire": 3, "multiple": 3, "melee": 15, "morale": 32},
    Arm.CAVALRY: {"increments": 6, "move": 12, "melee": 18, "morale": 26},
    Arm.ARTILLERY: {"increments": 2, "move": 6, "fire": 12, "melee": 4, "morale": 26},
    Arm.LEADER: {"move": 14, "rank": 1, "bonus": 3},
}
"""A scenario's defaults, and the stand-ins for an enemy's hidden values."""


class Sighting(SeenTroops, frozen=True, kw_only=True):
    """Exactly the fields of a unit that its enemy sees."""

    pile: int
    formation: Formation
    order: Cohesion
    losses: int
    weight: Weight | None
    lancers: bool
    horse: bool
    fate: Fate | None
    wing: Hex | UnsetType = UNSET


class Knowledge(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    setting: Setting
    formations: dict[str, Command]
    units: list[Unit]
    """The units known in full: the reader's side, or all for the umpire."""
    sightings: list[Sighting]


def known_to(position: Position, reader: Seat) -> Knowledge:
    own = [unit for unit in position.units if reader.knows_secrets_of(unit.side)]
    others = [unit for unit in position.units if not reader.knows_secrets_of(unit.side) and not unit.expected]
    commands = {name for unit in own for name in chain_of_command(position.formations, unit)}
    return Knowledge(
        setting=position.setting,
        formations={name: command for name, command in position.formations.items() if name in commands},
        units=own,
        sightings=[Sighting(**{name: getattr(u, name) for name in Sighting.__struct_fields__}) for u in others],
    )


def stand_in(seen: Sighting) -> Unit:
    """A unit that looks like a sighting, with typical values for what is hidden."""
    unit = Unit(**asdict(seen), **TYPICAL[seen.arm])  # type: ignore[arg-type]
    unit.full = unit.increments
    unit.increments = min(unit.full, max(unit.full - seen.losses, 1))
    return unit


def imagine(known: Knowledge) -> Position:
    """A position made from what is known.

    Nothing tried on it changes the setting or formations, so those are shared.
    """
    units = [*map(Unit.duplicate, known.units), *map(stand_in, known.sightings)]
    return Position(setting=known.setting, formations=known.formations, units=units)


def pieces_in(known: Knowledge, place: Place) -> list[Piece]:
    def piece(unit: Unit | Sighting, groups: tuple[str, ...] = ()) -> Piece:
        states = () if unit.arm is Arm.LEADER else (unit.formation.value, unit.order.value)
        absence = f"is out of play ({unit.fate})" if unit.fate else ""
        if isinstance(unit, Unit) and unit.expected and (unit.arrives or 0) > place.turn:
            absence = f"does not arrive until turn {unit.arrives}"
        return Piece(unit.id, unit.name, unit.side, unit.at, groups, states, absence, unit.wing or "")

    own = [piece(unit, chain_of_command(known.formations, unit)) for unit in known.units]
    return own + [piece(seen) for seen in known.sightings]
