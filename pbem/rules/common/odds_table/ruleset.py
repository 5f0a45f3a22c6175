"""An odds-table game as the engine sees it. A rule set adds its phases, words and secrets."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

import msgspec
from msgspec.structs import replace

from pbem.engine.documents.faults import Faults
from pbem.engine.documents.toml import packaged
from pbem.engine.events import Change, Event
from pbem.engine.language import Language
from pbem.engine.names import Names
from pbem.engine.orders import UnitOrder
from pbem.engine.place import Place
from pbem.engine.play import Play
from pbem.engine.prose import Table
from pbem.engine.rulebook import Chapter, Rulebook
from pbem.engine.ruleset import Document, RuleSet
from pbem.engine.seats import Piece
from pbem.engine.views import View
from pbem.rules.common.hex.scenario import on_the_map
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.language import OddsTableLanguage
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.orders import MOVEMENT
from pbem.rules.common.odds_table.model.position import Knowledge, Position
from pbem.rules.common.odds_table.model.units import Unit, called
from pbem.rules.common.odds_table.movement.routes import Mover
from pbem.rules.common.odds_table.scenario import Format
from pbem.rules.common.odds_table.turn import sequence
from pbem.rules.common.odds_table.wording.charts import laid_out

if TYPE_CHECKING:
    from pbem.engine.adviser import Adviser
    from pbem.rules.common.odds_table.players.staff import Staff
P = TypeVar("P", bound=Position)
K = TypeVar("K", bound=Knowledge)
F = TypeVar("F", bound=Field)


class OddsTableGame(RuleSet[P, K, F], Generic[P, K, F]):
    """What the odds-table games do alike."""

    format: Format
    attacks_type: Callable[[Any], Attacks]
    language_type = OddsTableLanguage
    hides_units = False
    """Whether a side is kept from knowing what its enemy's units are."""

    @abstractmethod
    def staff(self, view: View[K, Event]) -> "Staff":
        """What the computer players work with, on the field as the view's reader imagines it."""

    def read_scenario(self, document: Document, options: Collection[str], faults: Faults) -> tuple[P, Place]:
        position, place = self.format.read(document, [phase.name for phase in self.phases], options, faults)
        return cast(P, position), place

    def sides_of(self, position: P) -> Sequence[str]:
        return position.setting.sides

    def write_scenario(self, position: P, place: Place) -> Document:
        return self.format.write(position, place)

    def position_faults(self, position: P) -> list[str]:
        placed = replace(
            position, units=on_the_map(position.units, position.setting.map.grid(), position.setting.sides)
        )
        field = self.field_of(placed, Play.idle(self.version, Place(1, "", MOVEMENT)))
        stacks = (field.stack(name) for name in sorted({unit.hex for unit in placed.units}))
        crowded = [stack for stack in stacks if len({unit.side for unit in stack}) == 1 and not field.fits(stack)]
        return [
            *self.format.faults(position),
            *(f"units.{s[-1].id}.at: {s[-1].at} holds too many units: {called(s)} [stacking]" for s in crowded),
        ]

    def amend(self, position: P, what: str, name: str, values: Mapping[str, str]) -> list[Change]:
        from pbem.rules.common.odds_table.amendments import Amendments

        return Amendments(position, secret=self.hides_units).make(what, name, values)

    def preview_orders(self, field: F, orders: Sequence[UnitOrder]) -> None:
        sequence.preview_orders(self.attacks_type(field), orders)

    def next_place(self, field: F) -> Place:
        return sequence.next_place(field, [phase.name for phase in self.phases])

    def pieces_in(self, known: K, place: Place) -> list[Piece]:
        def piece(unit: Unit) -> Piece:
            absence = f"is out of play ({unit.fate})" if unit.fate else ""
            if unit.expected and (unit.arrives > place.turn or unit.side != place.side):
                absence = f"does not arrive until its move of turn {max(unit.arrives, place.turn)}"
            return Piece(unit.id, unit.name, unit.side, unit.at, unit.groups, (), absence)

        return list(map(piece, known.position.units))

    def units_of(self, position: P) -> Sequence[Unit]:
        return position.units

    def destinations(self, field: F, unit: str) -> list[str]:
        return [name for name in Mover(field, field.units[unit]).reach() if not field.stack(name)]

    def language(self, known: K, names: Names) -> Language:
        return self.language_type(self, names, known.position.setting.map, known.position.objectives)

    def draft(self, view: View[K, Event], style: str, stream: Random) -> list[str]:
        from pbem.rules.common.odds_table.players import purposeful, random

        return (random.draft if style == "random" else purposeful.draft)(self.staff(view), stream)

    def adviser(self, view: View[K, Event]) -> "Adviser[P, K, F]":
        from pbem.rules.common.odds_table.players import general

        return general.Adviser(self, view)

    def rulebook(self) -> Rulebook:
        """The system's chapters with the rule set's own clauses, which replace those of the same id."""
        book = super().rulebook()
        system = msgspec.convert(packaged("pbem.rules.common.odds_table", "rulebook.toml")["chapters"], list[Chapter])
        chapters: dict[str, dict[str, Any]] = {}
        for chapter in (*system, *book.chapters):
            chapters.setdefault(chapter.title, {}).update({clause.id: clause for clause in chapter.clauses})
        return replace(book, chapters=[Chapter(title, list(each.values())) for title, each in chapters.items()])

    def printed_tables(self) -> dict[str, list[Table]]:
        return {name: list(laid_out(figures)) for name, figures in self.format.standard_tables.items()}
