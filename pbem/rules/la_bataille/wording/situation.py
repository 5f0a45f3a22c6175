"""The parts of a report that tell how things stand: the ground, the roster, the enemy, arrivals and the score."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from pbem.board.hexmap import CLEAR
from pbem.engine.modifiers import mixed
from pbem.engine.prose import Part, Passage, Section, Table, counted, listing, paragraphs
from pbem.rules.common.drill.victory import tally
from pbem.rules.common.hex.briefing import bearings, features
from pbem.rules.common.hex.counters import Arm
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.ground import points
from pbem.rules.la_bataille.model.knowledge import Knowledge, Sighting
from pbem.rules.la_bataille.model.position import Setting, chain_of_command
from pbem.rules.la_bataille.model.units import SIDES, Cohesion, Formation, Readiness, Unit
from pbem.rules.la_bataille.morale.levels import level_of
from pbem.rules.la_bataille.movement.limbering import roll_needed
from pbem.rules.la_bataille.movement.stances import allowance
from pbem.rules.la_bataille.turn.victory import score
from pbem.rules.la_bataille.wording.charts import own_ground, premier_terms


def briefing(setting: Setting) -> list[Section]:
    spec, terms = setting.map, setting.victory
    facing = "Facing 12 is N, 2 NE, 4 SE, 6 S, 8 SW and 10 NW. Odd hours are the corners between."
    clear = "All is clear and level but this (two dots stand for a run of hexes):"
    ground: list[Part] = [f"{bearings(spec)} {facing}", clear, features(spec), *own_ground(setting.tables)]
    terms_text = (
        f"The game lasts {counted(setting.turns, 'turn')}, {setting.clock(1)} to {setting.clock(setting.turns + 1)}. "
        f"A side scores the objectives that it holds at the end, and {counted(terms.unit, 'point')} for each enemy "
        f"unit destroyed. It wins with a lead of {terms.margin}."
    )

    option = premier_terms(setting.tables.premier) if setting.tables.premier else []
    scenario = [*paragraphs(setting.description), terms_text, *option]
    return [Section("The scenario", scenario), Section("The ground", ground)]


def kind_of(unit: Unit | Sighting) -> str:
    if unit.arm is Arm.CAVALRY:
        return "lancers" if unit.lancers else f"{unit.weight} cavalry"
    return "horse guns" if unit.horse and unit.arm is Arm.ARTILLERY else unit.arm


def hexes_of(unit: Unit | Sighting) -> str:
    """A unit's hex, and any wing, as in "0505+0605"."""
    return "+".join(name for name in (unit.at, unit.wing) if name)


def stance_of(unit: Unit | Sighting) -> str:
    """A unit's formation and facing, as in "line 1"; nothing for a leader."""
    if unit.arm is Arm.LEADER:
        return ""
    return unit.formation if unit.formation is Formation.CARRE else f"{unit.formation} {unit.facing}"


def conditions(field: Field, unit: Unit) -> Iterator[str]:
    """What a roster and the order form note of a unit."""
    if unit.order is not Cohesion.GOOD:
        yield unit.order
    if unit.readiness is not Readiness.FRESH:
        yield unit.readiness
    if unit.at and not unit.is_leader and len(stack := field.troops(unit.at, unit.side)) > 1 and stack[0] is unit:
        yield "on top"
    if unit.marks.charging:
        yield f"charging {unit.marks.charging}"
    if unit.forced:
        yield "on a forced march" if field.is_forced(unit) else f"forced {counted(unit.forced, 'turn')}"
    if unit.follows and not field.units[unit.follows].fate:
        yield f"with {field.units[unit.follows].name}"
    if unit.march:
        yield f"marching to {unit.march.goals[-1]}{' safely' if unit.march.safely else ''}"


def _ratings(field: Field, unit: Unit) -> Iterator[str]:
    """The values that the option premier gives a unit."""
    if field.premier and unit.is_guns:
        yield f"limber {roll_needed(field.premier, unit)}"
    if unit.skirmishes:
        yield "skirmishes"
    if unit.lance:
        yield f"lance {unit.lance}"
    if unit.gunnery:
        yield f"gunnery {unit.gunnery:+}"
    if unit.dash:
        yield f"dash {unit.dash:+}"
    if unit.checks_every:
        yield f"checks every {unit.checks_every}"


def _row(field: Field, unit: Unit) -> Sequence[str]:
    notes = [*_ratings(field, unit), *conditions(field, unit)]
    mp = points(allowance(field, unit))
    if unit.is_leader:
        return unit.name, unit.hex, "leader", "", "", "", f"+{unit.bonus}", mp, ", ".join(notes)
    left = Fraction(unit.increments, unit.full)
    fire = mixed(unit.fire * left) if unit.is_guns else f"{unit.fire} x{unit.multiple}"
    if unit.is_cavalry:
        fire = str(unit.fire) if unit.skirmishes else ""
    if unit.militia:
        notes.insert(0, "militia")
    if unit.is_cavalry or unit.horse:
        notes.insert(0, kind_of(unit).removesuffix(" cavalry"))
    strength = f"{unit.increments}/{unit.full}" if left < 1 else str(unit.full)
    melee = str(unit.melee * left) if (unit.melee * left).denominator == 1 else f"{float(unit.melee * left):.1f}"
    return unit.name, hexes_of(unit), stance_of(unit), strength, fire, melee, str(unit.morale), mp, ", ".join(notes)


def roster(field: Field, title: str, units: Sequence[Unit]) -> Section:
    rows: list[Sequence[str]] = []
    commands: dict[str, list[Unit]] = {}
    for unit in units:
        if unit.at:
            commands.setdefault(unit.command, []).append(unit)
    for command, members in commands.items():
        if command or rows:
            level = level_of(field, members[0])
            chain = ", of ".join(chain_of_command(field.position.formations, members[0])) or "Others"
            rows.append([f"{chain} (morale level {level})" if level else chain])
        rows += [_row(field, unit) for unit in members]
    headings = ("Unit", "Hex", "Stands", "Inc", "Fire", "Mel", "Mor", "MP", "")
    return Section(title, [Table(headings, rows) if rows else "None is on the map.", *_absent(field.setting, units)])


def _absent(setting: Setting, units: Sequence[Unit] | Sequence[Sighting]) -> list[Part]:
    def fate(unit: Unit | Sighting) -> str:
        back = f" until {setting.clock(unit.arrives)}" if isinstance(unit, Unit) and unit.arrives else ""
        return f"{unit.name} ({unit.fate}{back})"

    lost = [fate(unit) for unit in units if unit.fate]
    return [f"Out of play: {', '.join(lost)}."] if lost else []


def _remarks_on(field: Field, seen: Sighting) -> Iterator[str]:
    if (terrain := field.ground.terrain(seen.at or "")) != CLEAR:
        yield f"in {terrain}"
    if seen.order is not Cohesion.GOOD:
        yield seen.order
    if seen.losses:
        yield f"has lost {seen.losses}"


def enemy(field: Field, title: str, sightings: Sequence[Sighting]) -> Section:
    """The enemy in sight, hex by hex and each stack from the top down."""
    on_map = [seen for seen in sightings if seen.at]
    on_map.sort(key=lambda seen: (seen.at, seen.arm in (Arm.ARTILLERY, Arm.LEADER), seen.pile))
    rows = [(s.name, hexes_of(s), kind_of(s), stance_of(s), ", ".join(_remarks_on(field, s))) for s in on_map]
    table = Table(("Unit", "Hex", "Arm", "Stands", ""), rows) if rows else "None is on the map."
    return Section(title, [table, *_absent(field.setting, sightings)])


def arrivals(field: Field, units: Sequence[Unit]) -> list[Section]:
    groups: dict[tuple[int, str, str], list[str]] = {}
    for unit in units:
        if unit.expected:
            groups.setdefault((unit.arrives or 1, unit.entry or "", unit.command), []).append(unit.name)
    parts = []
    for (turn, entry, command), names in sorted(groups.items()):
        whence = f"{entry}, {command}" if command else entry
        parts.append(Passage(f"Turn {turn}, {field.setting.clock(turn)}, at {whence}: {listing(names)}."))
    return [Section("Still to come", parts)] if parts else []


def points_scored(known: Knowledge) -> Section:
    terms = known.setting.victory
    scores = (Passage(tally(side, score(terms, [*known.units, *known.sightings], side))) for side in SIDES)
    return Section(f"Score (a lead of {terms.margin} wins)", [*terms.table(), *scores])
