"""The tree of a unit's options in a game with drill: a move, then a formation and facing, then fire and assault."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Generic, Protocol, TypeVar

from msgspec.structs import replace

from pbem.board.facing import hours_apart
from pbem.board.hexes import Hex
from pbem.engine.unit_options import Choice, Kind, Mark, anywhere
from pbem.rules.common.drill.field import DrillField
from pbem.rules.common.drill.troops import Troops
from pbem.rules.common.hex.unit_options import HALT, UNTRIED_MOVE, marches

MUST_STOP = Mark("*", "must stop there")
FIRE_AT_BEST = Choice(
    kind=Kind.OTHER,
    group="Fire",
    label="Each at its best target",
    words="fire",
    notes=("A unit's own line to fire overrides this.",),
)
_CHANGES = {"limbered": "limber", "unlimbered": "unlimber"}
_UNTRIED = anywhere("Move", "move to *", "This page has no room for its reach in this formation.")


class Posture(Protocol):
    """How a unit stands after part of its move."""

    @property
    def at(self) -> Hex: ...
    @property
    def facing(self) -> int: ...
    @property
    def formation(self) -> str: ...
    @property
    def spent(self) -> int: ...


P = TypeVar("P", bound=Posture)
U = TypeVar("U", bound=Troops)


def change_to(formation: str) -> str:
    """The clause that orders a formation."""
    return _CHANGES.get(formation, f"form {formation}")


def marches_ending_in(formations: Iterable[str]) -> list[Choice]:
    """The marches to any hex, each of which may end with one of these formations."""
    ends = [
        Choice(kind=Kind.OTHER, group="On arrival", label=change_to(each).capitalize(), words=change_to(each))
        for each in formations
    ]
    return marches(lambda: ends)


class DrillProspects(ABC, Generic[P, U]):
    """Works out one unit's options. A rule set's subclass asks its own rules about each step."""

    can_take_two_hexes = False

    def __init__(self, field: DrillField[U], unit: U, formations: Iterable[str]) -> None:
        """`formations` are those that the unit can take."""
        self._formations = formations
        self._field = field
        self.unit = unit
        self._targets: dict[tuple[Hex, int], list[Hex]] = {}
        self._attacks: dict[Hashable, list[Choice]] = {}
        self._far_from_foes: dict[Hashable, list[Choice]] = {}

    # What the rule set knows

    @abstractmethod
    def reach(self, formation: str | None) -> Mapping[Hex, P]:
        """The cheapest way to each hex where the unit could stop: as it stands, or after taking a formation."""

    @abstractmethod
    def postures(self, before: P) -> Iterable[P]:
        """Each other formation and facing that the unit could end its move with, in the hex that it has reached."""

    @abstractmethod
    def circumstances(self, posture: P) -> Hashable:
        """Beside its facing, formation and cost, all that the end of a move far from the enemy depends on."""

    @abstractmethod
    def target_range(self, formation: str) -> int:
        """The farthest that the unit could fire or assault in a formation; 0 if it could do neither."""

    @abstractmethod
    def attacks(self, name: Hex) -> Iterable[Choice]:
        """The unit's attacks on a hex, as it now stands on the field."""

    @abstractmethod
    def stand(self, posture: P) -> None:
        """Put the unit on the field as it would be after moving so."""

    @abstractmethod
    def path(self, posture: P) -> Sequence[Hex]:
        """The hexes that a move enters."""

    @abstractmethod
    def marks(self, posture: P) -> Iterable[Mark]:
        """What there is to know about ending a move so."""

    def points(self, cost: int) -> str:
        """A cost as people write it."""
        return str(cost)

    def has_facing(self, formation: str) -> bool:
        """Whether it matters which way the unit faces in a formation."""
        return not self.unit.is_leader

    def wing(self, posture: P) -> int:
        """The hour toward the unit's second hex; 0 if it stands in one."""
        return 0

    def sequel(self, before: P, after: P) -> str:
        """Any words that must follow a change of formation, for it to end so."""
        return ""

    def company(self, posture: P) -> Iterable[str]:
        """The names of the units that must take a posture too, for this one to."""
        return ()

    def reshapings(self, before: P) -> Iterable[tuple[str, P]]:
        """Each clause by which the unit could take a second hex or give one up, and how it would then stand."""
        return ()

    def hexes_held(self) -> Iterable[Hex]:
        """The hexes that the enemy's units stand in."""
        return (foe.hex for foe in self._field.units.values() if foe.at and foe.side != self.unit.side)

    # The tree

    def moves(self, formation: str | None = None, opening: str = "") -> list[Choice]:
        """The moves, the cheapest first. `opening` is a clause that each must begin with."""
        return [
            Choice(
                kind=Kind.MOVE,
                group="Move",
                words=f"{opening} then move to {end.at}" if opening else f"move to {end.at}",
                at=end.at,
                path=tuple(self.path(end)),
                facing=end.facing if self.has_facing(end.formation) else 0,
                formation="" if self.unit.is_leader else end.formation,
                wing=self.wing(end),
                cost=self.points(end.spent),
                marks=tuple(self.marks(end)),
                then=partial(self.after_move, end),
            )
            for end in sorted(self.reach(formation).values(), key=lambda end: (end.spent, end.at))
        ]

    def moves_in(self, formations: Iterable[str]) -> Iterator[Choice]:
        """For each formation, the choice to take it and then to move."""
        for formation in formations:
            yield Choice(
                kind=Kind.POSTURE,
                group="Move in",
                label=formation,
                words=change_to(formation),
                formation=formation,
                then=partial(self.moves, formation),
                in_short=(_UNTRIED, *marches()),
            )

    def other_orders(self, formations: Iterable[str]) -> list[Choice]:
        """The orders that need no reach worked out. A march may end in one of these formations."""
        field, unit = self._field, self.unit
        friends = (friend for friend in field.on_map(unit.side) if unit.is_leader and not friend.is_leader)
        follows = [
            Choice(kind=Kind.OTHER, group="Follow", label=friend.name, words=f"follow {friend.name}", at=friend.hex)
            for friend in friends
        ]
        return [*follows, *marches_ending_in(formations), UNTRIED_MOVE, HALT]

    def posture_choices(self, before: P) -> list[Choice]:
        """The turns and changes of formation that may end a move, each with the attacks that it allows."""
        choices = []
        for after in sorted(self.postures(before), key=lambda after: after.formation != before.formation):
            facing = after.facing if self.has_facing(after.formation) else 0
            verb = "face" if after.formation == before.formation else change_to(after.formation)
            sequel = self.sequel(before, after)
            words = " ".join(filter(None, [verb, str(facing or ""), sequel]))
            group = f"{verb} {sequel}".strip().capitalize()
            choices.append(self._posture_choice(group, str(facing) if facing else group, words, before, after))
        return [*choices, *self._reshaping_choices(before)]

    def _reshaping_choices(self, before: P) -> Iterator[Choice]:
        for words, after in self.reshapings(before):
            choice = self._posture_choice("Width", words.capitalize(), words, before, after)
            yield replace(choice, then=partial(self.attacks_from, after))

    def _posture_choice(self, group: str, label: str, words: str, before: P, after: P) -> Choice:
        def what_follows() -> list[Choice]:
            return [*self._reshaping_choices(after), *self.attacks_from(after)]

        return Choice(
            kind=Kind.POSTURE,
            group=group,
            words=words,
            label=label,
            facing=after.facing if self.has_facing(after.formation) else 0,
            formation=after.formation,
            wing=self.wing(after),
            cost=self.points(after.spent - before.spent),
            company=tuple(self.company(after)),
            then=what_follows if self.can_take_two_hexes or self._targets_from(after.at, after.formation) else None,
        )

    def attacks_from(self, posture: P) -> list[Choice]:
        """The attacks that the unit could make after moving so."""
        alike = posture.at, posture.facing, posture.formation, self.wing(posture)
        if alike not in self._attacks and self._targets_from(posture.at, posture.formation):
            with self._standing(posture):
                self._attacks[alike] = self.attacks_in_place(posture.formation)
        return self._attacks.get(alike, [])

    def attacks_in_place(self, formation: str) -> list[Choice]:
        """The attacks that the unit could make as it now stands on the field, which is in this formation."""
        return [attack for name in self._targets_from(self.unit.hex, formation) for attack in self.attacks(name)]

    def attacks_with_a_turn(self, before: P, skipping: Iterable[Choice] = ()) -> list[Choice]:
        """The attacks that the unit could make in its formation, each after the least turn that it needs.

        The facing is always written out, since a move to a hex may end in any of several that cost the same.
        """
        if not self._targets_from(before.at, before.formation):
            return []
        turns = [after for after in self.postures(before) if after.formation == before.formation]
        turns = [after for after in turns if not tuple(self.company(after))]
        turns.sort(key=lambda after: hours_apart(after.facing, before.facing))
        seen, found = {attack.words for attack in skipping}, []
        for after in (before, *turns):
            for attack in (attack for attack in self.attacks_from(after) if attack.words not in seen):
                seen.add(attack.words)
                if self.has_facing(after.formation):
                    attack = replace(attack, words=f"face {after.facing} then {attack.words}", facing=after.facing)
                    attack = replace(attack, formation=after.formation, wing=self.wing(after))
                found.append(attack)
        return found

    def after_move(self, end: P) -> list[Choice]:
        if self.unit.is_leader:
            return []
        if any(self._targets_from(end.at, formation) for formation in self._formations):
            return [*self.posture_choices(end), *self.attacks_with_a_turn(end)]
        alike = end.facing, end.formation, end.spent, self.circumstances(end)
        if alike not in self._far_from_foes:
            self._far_from_foes[alike] = self.posture_choices(end)
        return self._far_from_foes[alike]

    @cached_property
    def foe_hexes(self) -> list[Hex]:
        """The hexes of the enemy's troops."""
        return [name for name in sorted(set(self.hexes_held())) if self._field.foes(name, self.unit.side)]

    def _targets_from(self, at: Hex, formation: str) -> list[Hex]:
        """The hexes of enemy troops that are near enough to be worth asking the rules about."""
        most = self.target_range(formation)
        if (at, most) not in self._targets:
            distance = self._field.grid.distance
            self._targets[at, most] = [name for name in self.foe_hexes if most and distance(at, name) <= most]
        return self._targets[at, most]

    @contextmanager
    def _standing(self, posture: P) -> Iterator[None]:
        with self._field.always_undone([self.unit]):
            self.stand(posture)
            yield


def attack(verb: str, name: Hex, foe: str, note: str, then: Sequence[Choice] = ()) -> Choice:
    """The choice to fire at, assault or charge the enemy in a hex."""
    return Choice(
        kind=Kind.ATTACK,
        group=verb.capitalize(),
        words=f"{verb} {name}",
        label=f"{foe} at {name}",
        at=name,
        notes=(note,) if note else (),
        then=(lambda: then) if then else None,
    )
