"""The parts of a report that tell how things stand: the scenario, the roster, other units, the flank and the score."""

from collections.abc import Iterator, Sequence

from pbem.board.hexmap import compress
from pbem.engine.prose import Part, Passage, Section, Table, counted, listing, paragraphs
from pbem.engine.seats import Seat
from pbem.rules.common.drill.victory import tally
from pbem.rules.common.hex.briefing import bearings, features
from pbem.rules.common.hex.counters import Arm
from pbem.rules.great_redoubt.command.couriers import courier_delay
from pbem.rules.great_redoubt.model.field import Field
from pbem.rules.great_redoubt.model.knowledge import Knowledge, Sighting
from pbem.rules.great_redoubt.model.options import FLANK_ATTACK, FREE_SETUP, OPTIONS, WING_COMMANDS
from pbem.rules.great_redoubt.model.units import FRENCH, State, Unit
from pbem.rules.great_redoubt.set_up.placement import allowed_ground


def briefing(field: Field) -> list[Section]:
    setting, options = field.setting, field.play.options
    terms = (
        f"The game lasts {counted(setting.turns, 'turn')}, {setting.clock(1)} to {setting.clock(setting.turns + 1)}. A "
        "side scores the objectives that it holds at the end, and the starting morale of each enemy unit lost. It "
        f"wins with a lead of {setting.victory.margin}."
    )
    story: list[Part] = [*paragraphs(setting.description), terms]
    story += [Passage(f"{option.name}: {option.meaning}") for option in OPTIONS if option.name in options]
    return [Section("The scenario", story), Section("The ground", [bearings(setting.map), features(setting.map)])]


def set_up_advice(field: Field, side: str) -> Section:
    parts: list[Part] = []
    if FREE_SETUP in field.play.options:
        hexes = " ".join(compress(field.grid, allowed_ground(field, side)))
        parts.append(
            'Write "UNIT place HEX", with "then form line 4" if you wish. A formation spreads out around its hex. '
            "Any that you leave out stay put."
        )
        parts.append(f"You may use: {hexes}.")
    bodies = field.position.formations
    if FLANK_ATTACK in field.play.options and side == FRENCH:
        corps = [name for name in bodies if bodies[name].flank == "infantry"]
        if horse := [name for name in bodies if bodies[name].flank == "cavalry"]:
            corps.append(f"up to {field.tables.flank.cavalry_corps} of {listing(horse)}")
        if corps:
            parts.append(f'Write "UNITS flank shallow" or "UNITS flank deep" for {listing(corps)}.')
    if {FREE_SETUP, WING_COMMANDS} <= field.play.options and side == FRENCH:
        parts.append('If IV Corps is not north of the Kalatsha, "LEADER wing" names a corps commander who is.')
    return Section("The set-up", [*parts, 'To change nothing, write "pass".'])


def stance_of(unit: Unit | Sighting) -> str:
    return "leader" if unit.arm is Arm.LEADER else f"{unit.formation} {unit.facing}"


def _until_due(state: str, unit: Unit | Sighting) -> str:
    return f"{state} until turn {unit.due}" if unit.due else state


def conditions(field: Field, unit: Unit) -> Iterator[str]:
    """What a roster and the order form note of a unit."""
    if unit.order is not State.GOOD:
        yield _until_due(unit.order, unit)
    if unit.marks.out_of_command:
        yield "out of command"
    if unit.reaction:
        yield "set for reaction"
    if unit.march:
        yield f"marching to {unit.march.goals[-1]}{' safely' if unit.march.safely else ''}"
    if unit.follows and not field.units[unit.follows].fate:
        yield f"with {field.units[unit.follows].name}"


def _row(field: Field, unit: Unit) -> Sequence[str]:
    kinds = [kind for kind, applies in (("cavalry", unit.is_cavalry), ("pioneers", unit.pioneers)) if applies]
    notes = ", ".join([*kinds, *conditions(field, unit)])
    if unit.is_leader:
        return unit.name, unit.hex, stance_of(unit), "", "", f"+{unit.bonus}", str(unit.move), notes
    fire = "-".join(map(str, unit.fire)) if isinstance(unit.fire, tuple) else str(unit.fire or "")
    morale = f"{unit.morale}/{unit.full}" if unit.morale < unit.full else str(unit.morale)
    return unit.name, unit.hex, stance_of(unit), fire, str(unit.melee), morale, str(unit.move), notes


def _absent(units: Sequence[Unit] | Sequence[Sighting]) -> list[Part]:
    lost = [f"{unit.name} ({_until_due(unit.fate, unit)})" for unit in units if unit.fate]
    return [f"Out of play: {', '.join(lost)}."] if lost else []


def roster(field: Field, title: str, units: Sequence[Unit]) -> Section:
    rows: list[Sequence[str]] = []
    commands: dict[str, list[Unit]] = {}
    for unit in (unit for unit in units if unit.at):
        commands.setdefault(unit.command, []).append(unit)
    for members in commands.values():
        bodies = ((name, field.position.formations[name].title) for name in field.chain(members[0]))
        heading = ", of ".join(f"{name} ({known_as})" if known_as else name for name, known_as in bodies)
        if heading or rows:
            rows.append([heading or "Others"])
        rows += [_row(field, unit) for unit in members]
    table = Table(("Unit", "Hex", "Stands", "Fire", "Mel", "Morale", "MF", ""), rows) if rows else "None is on the map."
    due = [f"{u.name} (turn {u.arrives or 1}, at {u.entry})" for u in units if u.expected and not u.flanking]
    to_come = [f"Still to come: {', '.join(due)}."] if due else []
    return Section(title, [table, *to_come, *_absent(units)])


def _largest_formations(field: Field, seat: Seat) -> list[str]:
    """The names of the largest formations that are wholly a commander's, and of his units outside those."""
    his = set(seat.units)
    whole = {name for name, members in field.members.items() if all(unit.id in his for unit in members)}
    chains = ([unit.name, *filter(whole.__contains__, field.chain(unit))] for unit in field.named(seat.units))
    return list(dict.fromkeys(chain[-1] for chain in chains))


def team(field: Field, reader: Seat) -> list[Section]:
    """Who commands what on the reader's side, and how long a dispatch to him would take (courier)."""
    seats = [seat for seat in field.play.seats if seat.side == reader.side and seat.units]
    if len(seats) < 2:
        return []
    parts: list[Part] = []
    for seat in seats:
        is_reader = seat.name == reader.name
        turns = 0 if is_reader else courier_delay(field.position, field.play.place, field.play.options, reader, seat)
        courier = f" A courier to him takes {counted(turns, 'turn')}." if turns else ""
        who = f"{seat.name} (you)" if is_reader else seat.name
        parts.append(Passage(f"{who}: {', '.join(_largest_formations(field, seat))}.{courier}"))
    return [Section("Commanders on your side", parts)]


def in_sight(field: Field, title: str, sightings: Sequence[Sighting]) -> Section:
    rows = []
    for seen in sorted((seen for seen in sightings if seen.at), key=lambda seen: (seen.at, seen.name)):
        notes = list(conditions(field, field.units[seen.id]))
        if seen.losses:
            notes.append(counted(seen.losses, "hit"))
        stance = "" if seen.arm is Arm.LEADER else stance_of(seen)
        rows.append((seen.name, seen.at or "", seen.arm, stance, ", ".join(notes)))
    return Section(
        title,
        [Table(("Unit", "Hex", "Arm", "Stands", ""), rows) if rows else "None is on the map.", *_absent(sightings)],
    )


def flank_march(field: Field) -> list[Section]:
    flank = field.position.flank
    if flank is None:
        return []
    hexes = listing(field.tables.flank.hexes[flank.plan], "or")
    due = f"It may enter from turn {flank.turn}." if flank.turn else "The umpire does not say from when."
    when = 'It has come up: write "UNIT enter HEX".' if flank.ready else due
    waiting = [unit.name for unit in field.position.units if unit.flanking and unit.expected]
    if flank.ready and not waiting:
        return []
    parts = [f"The plan is {flank.plan}, to enter at {hexes}. {when}"]
    if waiting:
        parts.append(f"Off the map: {', '.join(waiting)}.")
    return [Section("The French flanking force", parts)]


def points(known: Knowledge) -> Section:
    terms = known.setting.victory
    scores: list[Part] = [Passage(tally(side, items)) for side, items in (known.score or {}).items()]
    return Section(
        f"Score (a lead of {terms.margin} wins)",
        [*terms.table(), *(scores or ["The umpire keeps the tally to himself."])],
    )
