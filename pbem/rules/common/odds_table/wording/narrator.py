"""An odds-table game's side of a report, for one view."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pbem.engine.events import Event, Outcome, PhaseBegan
from pbem.engine.prose import Part, Passage, Section, Table, listing
from pbem.engine.refusals import Cause, Refusal
from pbem.engine.views import View
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.model import events as e
from pbem.rules.common.odds_table.model.plan import Attack
from pbem.rules.common.odds_table.model.position import Knowledge
from pbem.rules.common.odds_table.model.refusals import CAUSES
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.movement.routes import Mover, points
from pbem.rules.common.odds_table.turn.victory import DESTRUCTION, NO_LEAD
from pbem.rules.common.odds_table.wording import receipts, situation

_GAITS = {e.Gait.RETREAT: "retreats", e.Gait.DISPLACED: "is displaced", e.Gait.FALL_BACK: "falls back"}


class Narrator:
    causes: Mapping[str, Cause] = CAUSES

    def __init__(self, view: View[Any, Event], attacks: Attacks) -> None:
        """`attacks` works on the field as the reader imagines it."""
        self.view = view
        self.known: Knowledge = view.known
        self.attacks = attacks
        self.field = attacks.field
        self.setting = self.field.setting
        self.cast = {event.unit: (event.name, event.side) for event in view.events if isinstance(event, e.Lost)}
        self.cast |= {unit.id: (unit.name, unit.side) for unit in self.known.position.units}
        self._mine = self.field.named(view.reader.units)

    def scenario_title(self) -> str:
        return self.setting.title

    def turn_name(self, number: int) -> str:
        times = self.setting.times[number - 1 : number]
        night = ["night"] * (number in self.setting.nights and not any("night" in time for time in times))
        return ", ".join([f"turn {number} of {self.setting.turns}", *times, *night])

    def phase_name(self, began: PhaseBegan) -> str:
        return f"{began.side} {began.phase}".capitalize()

    def unit_label(self, unit: str) -> str:
        name, side = self.cast[unit]
        return name if side == self.view.reader.side else f"{side.capitalize()} {name}"

    def labels(self, units: Sequence[str]) -> str:
        return listing([self.unit_label(units[0]), *(self.cast[unit][0] for unit in units[1:])])

    def lapse_reason(self, cause: str, facts: Mapping[str, str | int]) -> str:
        return Refusal(self.causes[cause], dict(facts)).reason

    def ending(self, outcome: Outcome) -> str:
        endings = {DESTRUCTION: "with no enemy troops left", NO_LEAD: "with neither side ahead"}
        return endings.get(outcome.by, f"a {outcome.by}")

    def passage(self, event: Event) -> Passage:
        match event:
            case e.Moved():
                way = f"moves from {event.origin}" if event.origin else "arrives"
                path = f": {' '.join(event.path)}" * bool(event.path)
                return Passage(f"{self.unit_label(event.unit)} {way}{path}{' and leaves the map' * event.exited}.")
            case e.MarchEnded():
                return Passage(
                    f"{self.unit_label(event.unit)}'s march ends: {receipts.MARCH_ENDS[event.why]}.", consequence=True
                )
            case e.Regrouped():
                attack = f"{self.labels(event.attackers)} against {listing(event.targets)}"
                return Passage(f"Combat is compulsory, and the default sends {attack}. [{event.rule}]")
            case e.Fought():
                return self._fought(event)
            case e.Retreated():
                text = f"{_GAITS[event.gait]} from {event.origin} to {event.to}."
            case e.Advanced():
                text = f"must advance to {event.to}. [{event.rule}]" if event.forced else f"advances to {event.to}."
            case e.Lost():
                text = f"({event.strength}) {'has no retreat, and ' * event.trapped}is lost at {event.at}."
            case e.Demoralised():
                return Passage(f"The {event.side.capitalize()} side is demoralised. [{event.rule}]")
            case e.ObjectiveTaken():
                return Passage(f"The {event.side.capitalize()} side takes {event.name}.")
            case _:
                raise AssertionError(f"no wording for {event.kind()}")
        return Passage(f"{self.unit_label(event.unit)} {text}", consequence=True)

    def _fought(self, event: e.Fought) -> Passage:
        verb = ("charge" if event.charge else "attack") + "s" * (len(event.attackers) == 1)
        headline = f"{self.labels(event.attackers)} {verb} {self.labels(event.defenders)} at {listing(event.targets)}"
        shares = (("Attack", event.attack_shares), ("Defence", event.defence_shares))
        details = [f"{role}: {receipts.working(each, lambda unit: self.cast[unit][0])}." for role, each in shares]
        column = f"{receipts.shifted(event.shifts)}{', lowered' * event.lowered}: {event.odds}"
        details.append(f"{event.attack} against {event.defence}{column}. Die {event.roll}.")
        return Passage(f"{headline}: {event.result}, {receipts.MEANINGS[event.result]}.", details)

    def briefing(self) -> list[Section]:
        return situation.briefing(self.setting, list(self.hints()))

    def hints(self) -> Iterator[str]:
        """What a new player should know of the rule set's own rules."""
        yield from ()

    def remarks(self, unit: Unit) -> Iterator[str]:
        field = self.field
        if (terrain := field.ground.terrain(unit.hex)) != "clear":
            yield f"in {terrain}"
        if foes := field.foes_touching(unit.hex, unit.side):
            yield f"touches {' '.join(foes)}"
        if unit.march:
            yield f"marching to {unit.march[-1]}"

    def kind(self, unit: Unit) -> str:
        return unit.arm

    def formation(self, members: Sequence[Unit]) -> str:
        return ", of ".join(members[0].groups) or "Others"

    def _roster(self, title: str, units: Sequence[Unit], more: Sequence[Part] = ()) -> Section:
        formations: dict[tuple[str, ...], list[Unit]] = {}
        for unit in self.field.named(unit.id for unit in units if unit.at):
            formations.setdefault(unit.groups, []).append(unit)
        rows: list[Sequence[str]] = []
        for groups, members in formations.items():
            rows += [[self.formation(members)]] * bool(groups or rows)
            for unit in members:
                figures = str(unit.strength or "-"), str(unit.move)
                rows.append((unit.name, unit.hex, self.kind(unit), *figures, ", ".join(self.remarks(unit))))
        parts: list[Part] = [Table(("Unit", "Hex", "Arm", "Str", "MP", ""), rows)] if rows else []
        gone = [f"{unit.name} ({unit.fate})" for unit in units if unit.fate]
        return Section(
            title, ([*parts, *more] or ["None is on the map."]) + [f"Out of play: {', '.join(gone)}."] * bool(gone)
        )

    def situation(self) -> list[Section]:
        reader, units, sections = self.view.reader, self.known.position.units, []
        for side in sorted(self.setting.sides, key=lambda side: side != reader.side):
            own = [unit for unit in units if unit.side == side]
            if side == reader.side:
                sections.append(self._roster("Your troops", self._mine))
                if others := [unit for unit in own if unit.id not in reader.units]:
                    sections.append(self._roster("The rest of your side", others))
                continue
            stacks = [f"{s.at} ({s.leader})" if s.leader else s.at for s in self.known.stacks if s.side == side]
            hidden = [f"Stacks of hidden strength: {', '.join(stacks)}."] * bool(stacks)
            sections.append(self._roster(f"{side.capitalize()} troops", own, hidden))
        return [*sections, *situation.arrivals(units), situation.score(self.known.position)]

    def form_notes(self) -> list[tuple[str, str]]:
        field, said = self.field, []
        for unit in self._mine:
            counter = self.kind(unit) + f" {unit.strength}-{unit.move}" * bool(unit.strength)
            if unit.at:
                bound = unit.strength and not field.is_night and field.foes_touching(unit.at, unit.side)
                said.append(
                    (
                        unit.name,
                        ", ".join([f"{unit.at} {counter}", *self.remarks(unit), *["must attack"] * bool(bound)]),
                    )
                )
            elif field.is_due(unit):
                said.append((unit.name, f"{counter}, arrives now by {unit.entry}"))
        return said

    def marching_units(self) -> list[str]:
        return [unit.id for unit in self._mine if unit.march]

    def unit_options(self, unit: str) -> list[Section]:
        field = self.field
        mover = Mover(field, field.units[unit])
        parts: list[Part] = []
        by_cost: dict[int, list[str]] = {}
        for name, trail in mover.reach().items():
            by_cost.setdefault(trail.spent, []).append(
                name + "*" * (name in mover.zones) + "+" * bool(field.stack(name))
            )
        try:
            mover.must_be_free()
            rows = [(points(cost), " ".join(sorted(names))) for cost, names in by_cost.items()]
            key = "* in an enemy zone: it stops there, and must attack; + joins friends"
            parts += [Table(("MP", "Hexes"), rows), key] if rows else ["It can reach no other hex."]
        except Refusal as refusal:
            parts.append(refusal.reason)
        title = f"{mover.unit.name}, at {mover.unit.at or mover.unit.entry}, with {mover.unit.move} MP"
        options = list(self.options(mover.unit)) if mover.unit.at and not field.is_night else []
        return [Section(title, parts), *[Section("From where it stands", options)] * bool(options)]

    def options(self, unit: Unit) -> Iterator[Passage]:
        field = self.field
        for name in sorted({foe.hex for foe in field.on_map(self.setting.opponent(unit.side)) if foe.strength}):
            if not self.attacks.fault(unit, [name]):
                yield Passage(f"Attack {receipts.foe(field, name)}", self.attacks.forecast(Attack((unit,), (name,))))
