"""Leaders who are hit, and the wounded who come back (leader-hit, lb-39i)."""

from collections.abc import Sequence
from typing import NamedTuple

from pbem.engine.modifiers import Modifier
from pbem.rules.la_bataille.leaders.company import refuge
from pbem.rules.la_bataille.model.events import Check, Gait, LeaderHit
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.position import TURNS_AN_HOUR
from pbem.rules.la_bataille.model.units import Fate, Unit
from pbem.rules.la_bataille.morale.retreats import check_morale

_FATES = {1: Fate.KILLED, 2: Fate.KILLED, 3: Fate.WOUNDED, 4: Fate.WOUNDED}
_DICE_OF_HOURS = {3: 2, 4: 1}
"""By the face that wounds a leader, how many dice give the hours for which he is out."""
_CAPTURE = 5
"""The face that captures a leader in melee. Under fire it is rolled again."""
_MOST_ROLLS = 20
"""Only a case's loaded dice can show 5 this often; the leader is then unhurt."""


class Fallen(NamedTuple):
    """A leader who has been killed or wounded, and the troops that were with him."""

    leader: Unit
    troops: list[Unit]


def hit(field: Field, present: Sequence[Unit], in_melee: bool) -> Fallen | None:
    """Roll for the fate of the senior of these leaders, and return him if he is killed or wounded."""
    if not present:
        return None
    leader = max(present, key=lambda leader: (leader.rank, leader.bonus))
    rolls = [field.dice.roll("leader")]
    while rolls[-1] == _CAPTURE and not in_melee and len(rolls) < _MOST_ROLLS:
        rolls.append(field.dice.roll("leader"))
    fate = Fate.CAPTURED if rolls[-1] == _CAPTURE and in_melee else _FATES.get(rolls[-1])
    hours = [field.dice.roll("leader") for _ in range(_DICE_OF_HOURS.get(rolls[-1], 0))]
    field.emit(
        LeaderHit(
            rule="lb-39i" if len(present) > 1 else "leader-hit",
            unit=leader.id,
            rolls=(*rolls, *hours),
            result=fate or "unhurt",
            hours=sum(hours),
        )
    )
    troops = field.troops(leader.hex, leader.side)
    if fate:
        leader.entry = leader.at
        leader.arrives = field.play.place.turn + sum(hours) * TURNS_AN_HOUR if hours else None
        field.take_off(leader, fate)
    return Fallen(leader, troops) if fate in (Fate.KILLED, Fate.WOUNDED) else None


def shake_troops(field: Field, fallen: Fallen | None) -> None:
    """Have the troops who saw their leader fall check morale, once the combat is over (premier-leaders)."""
    if not (fallen and field.premier):
        return
    shock = Modifier("leader down", -fallen.leader.bonus, "premier-leaders", secret=True)
    for unit in fallen.troops:
        if unit.at and not unit.routed:
            check_morale(field, [unit], Check.LEADER_DOWN, "premier-leaders", extra=[shock])


def bring_back_wounded(field: Field, turn: int) -> None:
    for leader in field.position.units:
        healed = leader.fate is Fate.WOUNDED and leader.arrives and leader.arrives <= turn
        if healed and leader.entry and (name := refuge(field, leader, leader.entry)):
            leader.fate = leader.arrives = leader.entry = None
            field.displace(leader, [name], Gait.RETURN, "leader-hit")
