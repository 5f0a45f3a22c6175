"""Leaders who fall, and those who return (leaders, gr-wounded)."""

from pbem.board.hexes import Hex
from pbem.rules.great_redoubt.model.events import Gait
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.units import Fate, Unit


def endanger(field: Field, leader: Unit) -> None:
    """Roll for a leader whose troops are hit to fall, and if he does, for when he returns."""
    figures, name = field.tables.morale, leader.hex
    roll = field.roll("leader", 2)
    field.record("leaders", "falls", roll, leader)
    if roll < figures.leader_falls:
        return
    field.remove(leader, "leaders")
    leader.entry = name
    if leader.returns:
        turns = field.roll("leader")
        leader.due = field.play.place.turn + turns if turns <= figures.leader_returns else None
        field.record("gr-wounded", "returns", turns, leader, leader.due)


def refuge(field: Field, leader: Unit, name: Hex) -> Hex | None:
    """The hex of the nearest friendly troops, those of his own formation before others."""
    own = (unit.hex for unit in field.members.get(leader.command, ()) if unit.at and unit.is_troops)
    nearest = min(own, key=lambda there: field.grid.distance(there, name), default=None)
    return nearest or field.nearest_friend(name, leader.side)


def bring_back_fallen(field: Field) -> None:
    """Put the moving side's fallen leaders whose turn has come back with their troops (gr-wounded)."""
    for leader in (unit for unit in field.position.units if unit.side == field.side and unit.fate is Fate.FALLEN):
        back = leader.due is not None and leader.due <= field.play.place.turn
        if back and leader.entry and (name := refuge(field, leader, leader.entry)):
            leader.fate = leader.due = leader.entry = None
            field.displace(leader, [name], Gait.RETURN, "gr-wounded")
