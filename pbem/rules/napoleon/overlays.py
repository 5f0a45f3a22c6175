"""What is drawn over one commander's map: his own marches and attacks."""

from pbem.engine.scene import Aim, Arrow, Deed, Intentions, Threats
from pbem.rules.napoleon.model.field import Field


def threats(field: Field, side: str) -> Threats:
    """None: a block has neither front nor zone."""
    return Threats()


def intentions(field: Field) -> Intentions:
    side, fought = field.play.reader.side, {battle.town for battle in field.position.battles}
    ways = dict.fromkeys(b.trail for b in field.position.blocks if b.side == side and b.trail[1:] and b.at)
    if field.play.reader.side != field.position.mover or fought:  # the marches are over once battles have begun
        return Intentions([], [])
    attacked = dict.fromkeys(way[-1] for way in ways if field.foes(way[-1], side))
    arrows = [Arrow(Deed.MOVE, side, way) for way in ways]
    arrows += [Arrow(Deed.ATTACK, side, way[-2:]) for way in ways if way[-1] in attacked]
    aims = [Aim(town, f"{len(field.at(town, side))} against {len(field.foes(town, side))}") for town in attacked]
    return Intentions(arrows, aims)
