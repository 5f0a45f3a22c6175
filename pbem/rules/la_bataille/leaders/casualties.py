"""Leaders who are hit, and the wounded who come back (leader-hit, lb-39i)."""

from collections.abc import Iterable

from pbem.board.hexes import Hex
from pbem.rules.la_bataille.leaders.company import refuge
from pbem.rules.la_bataille.model.events import Gait, LeaderHit
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.position import TURNS_AN_HOUR
from pbem.rules.la_bataille.model.units import Fate

_MOST_ROLLS = 20
"""Only a case's loaded dice can show 5 this often; the leader is then unhurt."""


def hit(field: Field, hexes: Iterable[Hex], side: str, in_melee: bool) -> None:
    """Roll for the fate of the senior of a side's leaders in these hexes, if there is any."""
    present = [leader for name in hexes for leader in field.leaders(name, side)]
    if not present:
        return
    leader = max(present, key=lambda leader: (leader.rank, leader.bonus))
    rolls = [field.dice.roll("leader")]
    while rolls[-1] == 5 and not in_melee and len(rolls) < _MOST_ROLLS:
        rolls.append(field.dice.roll("leader"))
    fates = {1: Fate.KILLED, 2: Fate.KILLED, 3: Fate.WOUNDED, 4: Fate.WOUNDED}
    fate = Fate.CAPTURED if rolls[-1] == 5 and in_melee else fates.get(rolls[-1])
    hours = [field.dice.roll("leader") for _ in range({3: 2, 4: 1}.get(rolls[-1], 0))]
    field.emit(
        LeaderHit(
            rule="lb-39i" if len(present) > 1 else "leader-hit",
            unit=leader.id,
            rolls=(*rolls, *hours),
            result=fate or "unhurt",
            hours=sum(hours),
        )
    )
    if fate:
        leader.entry = leader.at
        leader.arrives = field.play.place.turn + sum(hours) * TURNS_AN_HOUR if hours else None
        field.take_off(leader, fate)


def bring_back_wounded(field: Field, turn: int) -> None:
    for leader in field.position.units:
        healed = leader.fate is Fate.WOUNDED and leader.arrives and leader.arrives <= turn
        if healed and leader.entry and (name := refuge(field, leader, leader.entry)):
            leader.fate = leader.arrives = leader.entry = None
            field.displace(leader, [name], Gait.RETURN, "leader-hit")
