"""An odds-table game as the engine sees it. A rule set adds its phases, words and secrets."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from random import Random
from typing import Any, Generic, TypeVar, cast

import msgspec
from msgspec.structs import replace

from pbem.engine.documents.faults import Faults
from pbem.engine.documents.toml import packaged
from pbem.engine.events import Audience, Change, Event
from pbem.engine.names import Names
from pbem.engine.orders import UnitOrder
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.engine.prose import Table
from pbem.engine.refusals import Refusal
from pbem.engine.rulebook import Chapter, Rulebook
from pbem.engine.ruleset import Document, Phase, RuleSet
from pbem.engine.seats import Piece
from pbem.engine.views import View
from pbem.rules.common.hex.scenario import standing
from pbem.rules.common.odds_table.amendments import Amendment
from pbem.rules.common.odds_table.combat.resolution import Combat
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.ground import ground_of
from pbem.rules.common.odds_table.model.orders import COMBAT, MOVEMENT, AttackOrder
from pbem.rules.common.odds_table.model.position import Knowledge, Position
from pbem.rules.common.odds_table.model.units import Unit, called
from pbem.rules.common.odds_table.movement.moves import Movement
from pbem.rules.common.odds_table.movement.routes import Mover
from pbem.rules.common.odds_table.players.staff import Staff
from pbem.rules.common.odds_table.scenario import Format
from pbem.rules.common.odds_table.turn import victory
from pbem.rules.common.odds_table.verbs import Language
from pbem.rules.common.odds_table.wording.charts import laid_out

P = TypeVar("P", bound=Position)
K = TypeVar("K", bound=Knowledge)
F = TypeVar("F", bound=Field)


def copied(position: P, units: Sequence[Unit]) -> P:
    """A position with these units, which shares nothing that play changes."""
    return replace(
        position,
        units=list(map(replace, units)),
        objectives={name: replace(each) for name, each in position.objectives.items()},
        score={side: replace(tally) for side, tally in position.score.items()},
    )


def movement_phase(rules: Callable[[F], Movement]) -> Phase[F]:
    return Phase(
        MOVEMENT,
        lambda field, orders: rules(field).run(orders),
        lambda field, order: rules(field).rehearse(order),
        lambda field, _: rules(field).unordered(),
    )


def combat_phase(rules: Callable[[F], Combat]) -> Phase[F]:
    return Phase(
        COMBAT,
        lambda field, orders: rules(field).run(orders),
        lambda field, order: rules(field).attacks.rehearse(order),
        lambda field, _: rules(field).attacks.unordered(),
    )


class OddsTableGame(RuleSet[P, K, F], Generic[P, K, F]):
    format: Format
    language_type: type[Language]
    hides_units = False

    @abstractmethod
    def staff(self, view: View[K, Event]) -> Staff: ...

    def imagined(self, view: View[K, Event]) -> F:
        return self.field_of(self.imagine(view.known), Play.imagined(view))

    def read_scenario(self, document: Document, options: Collection[str], faults: Faults) -> tuple[P, Place]:
        position, place = self.format.read(document, [phase.name for phase in self.phases], faults)
        return cast(P, position), place

    def sides_of(self, position: P) -> Sequence[str]:
        return position.setting.sides

    def write_scenario(self, position: P, place: Place) -> Document:
        return self.format.write(position, place)

    def position_faults(self, position: P) -> list[str]:
        placed = replace(position, units=standing(position.units, position.setting.map.grid(), position.setting.sides))
        field = self.field_of(placed, Play.idle(self.version, Place(1, "", MOVEMENT)))
        stacks = (field.stack(name) for name in sorted({unit.hex for unit in placed.units}))
        crowded = [stack for stack in stacks if len({unit.side for unit in stack}) == 1 and not field.fits(stack)]
        return [
            *self.format.faults(position),
            *(f"units.{s[-1].id}.at: {s[-1].at} holds too many units: {called(s)} [stacking]" for s in crowded),
        ]

    def amend(self, position: P, what: str, name: str, values: Mapping[str, str]) -> list[Change]:
        return Amendment(position, self.hides_units).make(what, name, values)

    def preview_orders(self, field: F, orders: Sequence[UnitOrder]) -> None:
        """An order to attack ends an earlier march, like any new order (march)."""
        for order in orders:
            if isinstance(order, AttackOrder) and order.targets:
                field.attacking |= dict.fromkeys(order.units, order.targets)
                for unit in () if order.condition else field.named(order.units):
                    unit.march = unit.march if unit.id in order.unnamed else ()

    def next_place(self, field: F) -> Place:
        """Each side in turn plays every phase (turn-sequence)."""
        place, setting = field.play.place, field.setting
        victory.claim_objectives(field)
        following = self.phase_index(place.phase) + 1
        if following < len(self.phases):
            return Place(place.turn, place.side, self.phases[following].name)
        self.end_player_turn(field)
        closing = place.side == setting.sides[-1]
        field.play.outcome = victory.outcome(field.position, last=closing and place.turn >= setting.turns)
        if field.play.outcome:
            return place
        return Place(place.turn + closing, setting.opponent(place.side), self.phases[0].name)

    def end_player_turn(self, field: F) -> None:
        for unit in field.position.units:
            unit.moved = unit.fought = False

    def awaited(self, position: P, place: Place) -> Audience | None:
        return Audience(sides=(place.side,)) if place.phase == self.phases[0].name else None

    def conflicting_orders(self, field: F, orders: Sequence[UnitOrder]) -> dict[int, Refusal]:
        """None: a unit's second move or attack is refused as it is rehearsed."""
        return {}

    def pieces_in(self, known: K, place: Place) -> list[Piece]:
        def piece(unit: Unit) -> Piece:
            absence = f"is out of play ({unit.fate})" if unit.fate else ""
            if unit.expected and (unit.arrives > place.turn or unit.side != place.side):
                absence = f"does not arrive until its move of turn {max(unit.arrives, place.turn)}"
            return Piece(unit.id, unit.name, unit.side, unit.at, unit.groups, (), absence)

        stacks = [Piece(stack.id, stack.leader or stack.id, stack.side, stack.at) for stack in known.stacks]
        return [*map(piece, known.position.units), *stacks]

    def units_of(self, position: P) -> Sequence[Unit]:
        return position.units

    def destinations(self, field: F, unit: str) -> list[str]:
        return [name for name in Mover(field, field.units[unit]).reach() if not field.stack(name)]

    def language(self, known: K, names: Names) -> Language:
        setting = known.position.setting
        objectives = {name: objective.at for name, objective in known.position.objectives.items()}
        return self.language_type(ground_of(setting).grid, objectives | setting.map.places, names)

    def draft(self, view: View[K, Event], style: str, stream: Random) -> list[str]:
        from pbem.rules.common.odds_table.players import purposeful, random

        return (random.draft if style == "random" else purposeful.draft)(self.staff(view), stream)

    def rulebook(self) -> Rulebook:
        """The rule set's clauses join the system's chapters, and replace those of the same id."""
        book = super().rulebook()
        system = msgspec.convert(packaged("pbem.rules.common.odds_table", "rulebook.toml")["chapters"], list[Chapter])
        chapters: dict[str, dict[str, Any]] = {}
        for chapter in (*system, *book.chapters):
            chapters.setdefault(chapter.title, {}).update({clause.id: clause for clause in chapter.clauses})
        return replace(book, chapters=[Chapter(title, list(each.values())) for title, each in chapters.items()])

    def printed_tables(self) -> dict[str, list[Table]]:
        return {
            name: list(laid_out(figures, "second \\ first" if name == "combined" else "die"))
            for name, figures in self.format.standard_tables.items()
        }
