"""For the hidden-facts test: all that a commander gets, and ways to change what he may not know."""

from random import Random

from pbem.engine.canonical import encode
from pbem.engine.check import check
from pbem.engine.drafts import GENERAL, QUICK_STYLES, draft
from pbem.engine.seats import PUBLIC
from pbem.engine.standing import Standing
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.notation.blocks import statements
from pbem.reports.layout import as_text
from pbem.reports.log import log
from pbem.reports.moves import worded
from pbem.reports.receipt import Receipt, receipt
from pbem.reports.report import report_text
from pbem.reports.summary import summary
from pbem.reports.summary_pages import summary_text

SEAL = Seal(step=1, key="AAAA-AAAA")
"""Digests and signatures are exempt from the test, so the seal is held fixed."""


def all_he_gets(rules, state, events, sheets, seat, probes=()):
    """The view, report and form, log, `moves`, the quick computer players, and receipts for good and bad lines."""
    view = view_of(rules, state, events, sheets, seat, SEAL)
    public = view_of(rules, state, events, sheets, PUBLIC, SEAL)
    field = rules.imagined_field(view)
    ready = [
        piece.id for piece in rules.pieces_in(view.known, view.place) if piece.id in seat.units and not piece.absence
    ]
    got = {
        "view": encode(view),
        "report": report_text(rules, view),
        "summary": summary_text(summary(rules, [view])),
        "log": as_text(log(rules, [view, public], (), ())),
        "moves": [as_text(worded(rules.unit_options(field, unit))) for unit in ready[:3]],
    }
    drafts = [rules.draft(view, style, Random(1)) for style in QUICK_STYLES] if seat.name in view.awaited else []
    for number, lines in enumerate([*drafts, probes]):
        checked = check(rules, view, list(statements("\n".join(lines))))
        got[f"receipt {number}"] = lines, as_text(receipt(Receipt(view, checked, 0, "")))
    return got


def generals_move(rules, state, seat):
    """The lines of the general, who is too slow for `all_he_gets`."""
    return draft(rules, view_of(rules, state, (), {}, seat, SEAL), GENERAL)


def scramble_la_bataille(state, side, spared, random):
    """Change every secret of `side`, but for the `spared` units, whose secrets have had their effect."""
    position = state.position
    commander = next(seat.name for seat in state.seats if seat.side == side)
    for unit in position.units:
        if unit.side != side or unit.id in spared:
            continue
        if unit.expected and unit.arrives > state.place.turn + 1:
            unit.arrives += random.randint(0, 3)
            unit.name, unit.entry = f"Phantom{random.randrange(10**9)}", "0101"
        if unit.fate:
            continue
        unit.bonus, unit.rank = random.randint(0, 6), random.randint(0, 5)
        if position.setting.tables.premier:
            unit.gunnery, unit.dash, unit.lance = random.randint(-3, 3), random.randint(-3, 3), random.randint(0, 9)
            unit.limber, unit.checks_every, unit.forced = (random.randint(1, 3) for _ in range(3))
            unit.skirmishes = random.random() < 0.5
        if unit.is_leader:
            continue
        unit.increments = random.randint(1, unit.increments)  # never more, which could overstack its hex
        unit.full = unit.increments + random.randint(0, 5)
        unit.fire, unit.multiple = random.randint(1, 20), random.randint(1, 4)
        unit.melee, unit.morale = random.randint(1, 40), random.choice([11, 23, 35, 46])
        unit.move = random.randint(3, 14)
        for topic, value in (("retreat", "toward 0101"), ("retire", random.choice(["on", "off"]))):
            state.standing.append(Standing(commander, unit.name, topic, value))
    engaged = {unit.command for unit in position.units if unit.id in spared}
    for name in {unit.command for unit in position.units if unit.side == side} - engaged - {""}:
        if not any(command.part_of == name for command in position.formations.values()):
            position.formations[name].level = random.randint(0, 3)


def spared_in_la_bataille(state, events):
    """The units that did or suffered anything, and those that share a hex with one."""
    involved = {unit for event in events for unit in event.involves()}
    hexes = {unit.at for unit in state.position.units if unit.id in involved}
    hexes |= {name for event in events for name in getattr(event, "path", ())}
    return involved | {unit.id for unit in state.position.units if unit.at and unit.at in hexes}
