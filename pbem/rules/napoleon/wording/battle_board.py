"""The battle board, drawn in text."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from pbem.engine.prose import Part, Passage, Section, Verbatim, counted, listing
from pbem.rules.napoleon.battle.breaking import alarms
from pbem.rules.napoleon.model.blocks import COLUMNS, SIDES, Block, Post, opponent, strongest_first
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.position import Battle
from pbem.rules.napoleon.retreat.refuges import bars, retreats_open, spelled_bars
from pbem.rules.napoleon.wording.passages import in_brief
from pbem.rules.napoleon.wording.situation import named, packed

_CELL = 22


def _hidden(blocks: Sequence[Block]) -> list[str]:
    return [f"{counted(len(blocks), 'block')}, hidden"] if blocks else []


def _lines(blocks: Sequence[Block], mark: str = "") -> Iterator[str]:
    for block in strongest_first(blocks):
        line = mark + named(block)
        yield from [line] if len(line) < _CELL else [mark + block.name, f"  {in_brief(block)}"]


def _cell(field: Field, battle: Battle, side: str, column: Post, far: bool) -> list[str]:
    """A side's column: its blocks at home and, nearer the middle, the enemy's that have engaged them."""
    own = [block for block in field.posted(battle.town, side, column) if not block.forward]
    if len(battle.deployed) < len(SIDES) and not any(block.name for block in own):
        return _hidden(own)
    visitors = [block for block in field.posted(battle.town, opponent(side), column) if block.forward]
    return [*_lines(own), *_lines(visitors, "^ ")] if far else [*_lines(visitors, "v "), *_lines(own)]


def _rank(field: Field, battle: Battle, side: str, far: bool) -> Iterator[str]:
    cells = [_cell(field, battle, side, column, far) or [""] for column in COLUMNS]
    for line in zip_longest(*cells, fillvalue=""):
        yield "  |" + "|".join(f" {text[: _CELL - 1]}".ljust(_CELL) for text in line) + "|"


def _reserve(field: Field, battle: Battle, side: str) -> Passage:
    blocks = [block for block in field.at(battle.town, side) if block.post not in COLUMNS]
    title = f"{side.title()} {'reserve' if side in battle.deployed else 'blocks, not yet deployed'}:"
    if any(block.name for block in blocks):
        return Passage(title, packed([named(block) for block in strongest_first(blocks)]))
    return Passage(f"{title} {''.join(_hidden(blocks)) or 'none'}.")


def board(field: Field, battle: Battle, near: str) -> Section:
    """One battle's board, with the `near` side at the bottom."""
    far = opponent(near)
    edge = "  +" + "+".join("-" * _CELL for _ in COLUMNS) + "+"
    middle = "  +" + "+".join(f" {column} ".center(_CELL, "-") for column in COLUMNS) + "+"
    lines = [edge, *_rank(field, battle, far, far=True), middle, *_rank(field, battle, near, far=False), edge]
    parts: list[Part] = [_reserve(field, battle, far), Verbatim(lines), _reserve(field, battle, near)]
    if any(block.forward for block in field.position.blocks if block.at == battle.town):
        parts.append(Passage(f"Engaged in the enemy's column: ^ {near.title()}, v {far.title()}."))
    if len(battle.deployed) == len(SIDES):
        parts += [Passage(f"For the {near.title()} side, {alarm}.") for alarm in alarms(field, battle, near)]
    retreats = listing(retreats_open(field, battle, near), "or")
    why_none = [] if retreats else spelled_bars(bars(field, battle, near))
    parts.append(Passage(f"The {near.title()} line of retreat: {retreats or 'nowhere'}.", why_none))
    if battle.lull:
        parts.append(Passage(f"{counted(battle.lull, 'quiet round')}: the attacker must engage or retreat."))
    title = f"The battle of {battle.town}: the {battle.attacker.title()} side attacks"
    return Section(f"{title}, round {battle.round}" if len(battle.deployed) == len(SIDES) else title, parts)
