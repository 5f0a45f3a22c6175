"""The parts of a report that tell how things stand: the map, the blocks, the enemy and the armies."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pbem.board.towns import Road
from pbem.engine.prose import Part, Passage, Section, Table, counted, listing, paragraphs
from pbem.rules.napoleon.campaign.set_up import zone_of
from pbem.rules.napoleon.campaign.victory import is_beaten, losses
from pbem.rules.napoleon.model.blocks import Arm, Army, Block, Town
from pbem.rules.napoleon.model.field import Field, by_army
from pbem.rules.napoleon.model.position import date_of
from pbem.rules.napoleon.wording.passages import in_brief

_ROSTER_LINE = 64
ROAD_KEY = "* is a major road, and ~ crosses a river."


def _road_marks(road: Road) -> str:
    return ("*" if road.major else "") + ("~" if road.river else "")


def roads_from(field: Field, town: Town) -> str:
    """The towns next to one, each marked as `ROAD_KEY` explains."""
    return " ".join(near + _road_marks(road) for near, road in sorted(field.map.roads[town].items()))


def briefing(field: Field) -> list[Section]:
    setting = field.setting
    terms = (
        f"The game lasts {counted(setting.turns, 'player turn')}, to {date_of(setting.turns)}. An army that has lost "
        "half its blocks is beaten. The French must beat both Allied armies, and not be beaten."
    )
    supply = [f"{town} ({listing(army.title() for army in armies)})" for town, armies in setting.supply.items()]
    story: list[Part] = [*paragraphs(setting.description), terms]
    if supply:
        cost = "Each Allied turn costs an army a block for each of its supply towns that the French hold"
        story.append(f"{cost}: {listing(supply)}.")
    for army in Army:
        if any(block.unplaced and block.army is army for block in field.position.blocks):
            ready = [f"{town} {setting.ready[town]}" for town in zone_of(setting, army) if town in setting.ready]
            story += [f"The ready {army.title()} set-up: {listing(ready)}."] if ready else []
    roads = Table((), [(town, roads_from(field, town)) for town in field.map.roads])
    return [Section("The scenario", story), Section("The roads", [ROAD_KEY, roads])]


def named(block: Block) -> str:
    return f"{block.name} {in_brief(block)}" if block.name else in_brief(block)


def by_town(blocks: Sequence[Block]) -> Iterator[tuple[Town, list[Block]]]:
    for town in sorted({block.at for block in blocks if block.at}):
        yield town, [block for block in blocks if block.at == town]


def packed(items: Sequence[str]) -> list[str]:
    """A list in lines that fit a report, with no item split between two."""
    lines: list[str] = []
    for item in items:
        if lines and len(f"{lines[-1]} {item},") <= _ROSTER_LINE:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    return [*lines[:-1], *(line.removesuffix(",") for line in lines[-1:])]


def lots(blocks: Iterable[Block]) -> Iterator[tuple[Town, Army, list[Block]]]:
    """The blocks in play by town and army, since each army moves its own groups. Unplaced ones have no town."""
    found = by_army((block for block in blocks if not block.fate), lambda block: (block.at or "",))
    for army, lot in sorted(found, key=lambda each: each[1][0].at or ""):
        yield lot[0].at or "", army, sorted(lot, key=lambda block: list(Arm).index(block.arm))


def roster(title: str, blocks: Sequence[Block]) -> Section:
    parts: list[Part] = [
        Passage(f"{town or 'To be placed'}: {len(lot)} {army.title()}", packed([named(block) for block in lot]))
        for town, army, lot in lots(blocks)
    ]
    if lost := [block.name for block in blocks if block.fate]:
        parts.append(Passage("Out of play:", packed(lost)))
    return Section(title, parts or ["None is on the map."])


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
