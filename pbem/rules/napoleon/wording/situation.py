"""The standing parts of a report: the map, the blocks, the enemy, the battle boards and the armies."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from pbem.engine.prose import Part, Passage, Section, Table, Verbatim, counted, listing
from pbem.rules.napoleon.blocks import COLUMNS, SIDES, Army, Block, Post, Town, opponent, strongest_first
from pbem.rules.napoleon.campaign import is_beaten, losses
from pbem.rules.napoleon.field import Field
from pbem.rules.napoleon.position import Battle, date_of
from pbem.rules.napoleon.routing import retreats_open
from pbem.rules.napoleon.setting_up import town_limit, zone_of
from pbem.rules.napoleon.wording.passages import brief

_CELL = 21
ROAD_KEY = "* is a major road, and ~ crosses a river."


def roads_from(field: Field, town: Town) -> str:
    roads = field.map.roads[town]
    return " ".join(near + "*" * roads[near].major + "~" * bool(roads[near].river) for near in sorted(roads))


def briefing(field: Field) -> list[Section]:
    setting = field.setting
    terms = (
        f"The game lasts {counted(setting.turns, 'player turn')}, to {date_of(setting.turns)}. An army that has lost "
        "half its blocks is beaten. The French must beat both Allied armies, and not be beaten."
    )
    supply = [f"{town} ({listing(army.title() for army in armies)})" for town, armies in setting.supply.items()]
    story: list[Part] = [*filter(str.strip, setting.description.split("\n\n")), terms]
    story += [
        f"Each Allied turn costs an army a block for each of its supply towns that the French hold: {listing(supply)}."
    ] * bool(supply)
    zones = []
    for army in Army:
        if any(block.unplaced and block.army is army for block in field.position.blocks):
            zone, limit = zone_of(setting, army), town_limit(setting, army.side)
            ready = listing(f"{town} {setting.ready[town]}" for town in zone if town in setting.ready)
            zones.append(
                Passage(
                    f"{army.title()}, at most {limit} a town: {', '.join(zone)}.",
                    [f"The ready set-up: {ready}."] * bool(ready),
                )
            )
    roads = Table((), [(town, roads_from(field, town)) for town in field.map.roads])
    advice = 'Write "BLOCK, BLOCK place TOWN". The rest, or all if you "pass", are dealt by lot to the ready set-up.'
    return [
        Section("The scenario", story),
        *[Section("Set-up", [advice, *zones])] * bool(zones),
        Section("The roads", [ROAD_KEY, roads]),
    ]


def named(block: Block) -> str:
    return f"{block.name} {brief(block)}" if block.name else brief(block)


def by_town(blocks: Sequence[Block]) -> Iterator[tuple[Town, list[Block]]]:
    for town in sorted({block.at for block in blocks if block.at}):
        yield town, [block for block in blocks if block.at == town]


def roster(title: str, blocks: Sequence[Block]) -> Section:
    rows = [(town, str(len(there)), ", ".join(map(named, there))) for town, there in by_town(blocks)]
    if waiting := [block for block in blocks if block.unplaced]:
        rows.append(("to be placed", str(len(waiting)), ", ".join(map(named, waiting))))
    lost = [block.name for block in blocks if block.fate]
    return Section(
        title, [Table((), rows) if rows else "None is on the map.", *[f"Out of play: {', '.join(lost)}."] * bool(lost)]
    )


def enemy(title: str, blocks: Sequence[Block]) -> Section:
    def count(there: Sequence[Block]) -> str:
        return ", ".join(f"{n} {army.title()}" for army, n in sorted(Counter(block.army for block in there).items()))

    rows = [(town, count(there)) for town, there in by_town(blocks)]
    return Section(title, [Table((), rows) if rows else "None is on the map."])


def armies(field: Field) -> Section:
    rows = []
    for army in Army:
        lost, of = losses(field.position.blocks, army)
        if of:
            fate = "beaten" if is_beaten(field.position.blocks, army) else f"beaten at {(of + 1) // 2}"
            rows.append((army.title(), f"{lost} of {of} lost", fate))
    return Section("The armies", [Table((), rows)])


def _rank(cells: Sequence[Sequence[str]]) -> list[str]:
    lines = zip_longest(*cells, fillvalue="") if any(cells) else [[""] * len(cells)]
    return ["  |" + "|".join(f" {text[: _CELL - 1]:{_CELL - 1}}" for text in line) + "|" for line in lines]


def board(field: Field, battle: Battle, near: str) -> Section:
    """The battle board, with the `near` side at the bottom."""
    town, far = battle.town, opponent(near)
    joined = len(battle.deployed) == len(SIDES)

    def texts(blocks: Sequence[Block], mark: str = "") -> list[str]:
        if blocks and not blocks[0].name and not (joined and blocks[0].post in COLUMNS):
            return [counted(len(blocks), "block") + ", hidden"]
        lines = [f"{mark}{named(block)}" for block in strongest_first(blocks)]
        return [
            part
            for line in lines
            for part in ([line] if len(line) < _CELL else line.replace(" ", "\n  ", 1 + bool(mark)).split("\n"))
        ]

    def home(side: str, column: Post) -> list[str]:
        own = [block for block in field.posted(town, side, column) if not block.forward]
        visitors = [block for block in field.posted(town, opponent(side), column) if block.forward]
        return texts(own) + texts(visitors, ">") if side == far else texts(visitors, ">") + texts(own)

    def reserve(side: str) -> str:
        blocks = [block for block in field.at(town, side) if block.post not in COLUMNS]
        what = "reserve" if side in battle.deployed else "not yet deployed"
        contents = ", ".join(map(named, blocks) if blocks and blocks[0].name else texts(blocks))
        return f"{side.title()} {what}: {contents or 'none'}."

    rule = "  +" + "+".join(["-" * _CELL] * len(COLUMNS)) + "+"
    titles = "  +" + "+".join(f" {column} ".center(_CELL, "-") for column in COLUMNS) + "+"
    lines = [rule, *_rank([home(far, c) for c in COLUMNS]), titles, *_rank([home(near, c) for c in COLUMNS]), rule]
    notes = ["> marks blocks that have engaged, in their enemy's column."] * any(">" in line for line in lines)
    notes.append(
        f"The {near.title()} side may retreat to: {listing(retreats_open(field, battle, near), 'or') or 'nowhere'}."
    )
    notes += [f"{counted(battle.lull, 'quiet round')}: the attacker must engage or retreat."] * bool(battle.lull)
    title = f"The battle of {town}: the {battle.attacker.title()} side attacks" + f", round {battle.round}" * joined
    return Section(title, [reserve(far), Verbatim(lines), reserve(near), *map(Passage, notes)])
