"""Reading a scenario into a position, and writing a position back as a scenario."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct

from pbem.board.towns import Road, Site
from pbem.engine.documents import convert, differences, merged, packaged, plain_data
from pbem.engine.names import name_fault
from pbem.engine.place import Place
from pbem.engine.prose import listing
from pbem.engine.ruleset import Document
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.napoleon.blocks import ALLIED, COLUMNS, FRENCH, SIDES, Arm, Army, Block, Post, Town
from pbem.rules.napoleon.orders import DEPLOYMENT, MOVEMENT, RETREAT, SET_UP, SUPPLY
from pbem.rules.napoleon.position import Battle, Position, Setting
from pbem.rules.napoleon.sequence import PHASE_NAMES, opening
from pbem.rules.napoleon.setting_up import town_limit, zone_of
from pbem.rules.napoleon.tables import Count, Positive, Tables

_SUPPLY = {"ghent": [Army.ANGLO_DUTCH], "brussels": [Army.ANGLO_DUTCH, Army.PRUSSIAN], "liege": [Army.PRUSSIAN]}


class _Town(Struct, kw_only=True, forbid_unknown_fields=True):
    zone: Army | None = None
    lat: Annotated[float, Meta(ge=-90, le=90)] | None = None
    lon: Annotated[float, Meta(ge=-180, le=180)] | None = None


class _Map(Struct, kw_only=True):
    roads: list[list[str]] = []
    towns: dict[Town, _Town] = {}
    supply: dict[Town, list[Army]] | None = None


class _Scenario(Struct, kw_only=True):
    map: dict[str, Any]
    units: dict[str, Any]
    title: str = "Untitled"
    description: str = ""
    turns: Positive = 24
    turn: Positive | None = None
    side: str | None = None
    phase: str | None = None
    ready: dict[Town, Count] = {}
    battles: dict[Town, dict[str, Any]] = {}
    tables: dict[str, Any] = {}


def standard_tables() -> Document:
    return packaged(__package__, "tables.toml")


def _thousandths(degrees: float | None) -> int | None:
    return None if degrees is None else round(degrees * 1000)


def _roads(rows: list[list[str]], faults: list[str]) -> list[Road]:
    roads: dict[frozenset[str], Road] = {}
    for number, row in enumerate(rows, start=1):
        if not 2 <= len(row) <= 4 or row[2:3] not in ([], ["major"], ["minor"]) or row[0] == row[1]:
            faults.append(f'map.roads, road {number}: should be two towns, "major" or "minor", and any river')
        elif frozenset(row[:2]) in roads:
            faults.append(f"map.roads, road {number}: {row[0]} and {row[1]} are joined twice")
        else:
            roads[frozenset(row[:2])] = Road((row[0], row[1]), row[2:3] == ["major"], "".join(row[3:]))
    return list(roads.values())


def _with_defaults(key: str, raw: object) -> object:
    if not isinstance(raw, Mapping):
        return raw
    side = raw.get("side", FRENCH if raw.get("army", Army.FRENCH) == Army.FRENCH else ALLIED)
    strength = raw.get("strength", 3)
    row = {"name": key, "side": side, "army": Army.FRENCH if side == FRENCH else Army.ANGLO_DUTCH}
    return {**row, "full": strength if isinstance(strength, int) else 0, **raw, "id": key}


def read_scenario(document: Document) -> tuple[Position, Place]:
    faults: list[str] = []
    top = convert(document, _Scenario, "", faults)
    spec = convert(top.map, _Map, "map", faults) if top else None
    if not (top and spec):
        raise PbemError("The scenario has faults:", faults)
    tables = convert(merged(standard_tables(), top.tables), Tables, "tables", faults)
    roads = _roads(spec.roads, faults)
    rows = [convert(_with_defaults(key, raw), Block, f"units.{key}", faults) for key, raw in top.units.items()]
    joined = {"attacker": FRENCH, "deployed": [] if top.phase == DEPLOYMENT else list(SIDES)}
    fights = [convert({**joined, **raw, "town": t}, Battle, f"battles.{t}", faults) for t, raw in top.battles.items()]
    for key, value, known in (("side", top.side, SIDES), ("phase", top.phase, PHASE_NAMES)):
        faults += [f"{key}: should be {listing(known, 'or')}"] * (value not in (None, *known))
    if faults or not tables:
        raise PbemError("The scenario has faults:", faults)

    blocks, battles = [block for block in rows if block], [battle for battle in fights if battle]
    named = [*spec.towns, *(end for road in roads for end in road.ends), *(block.at for block in blocks if block.at)]
    sites = {town: spec.towns.get(town, _Town()) for town in named}
    supply = {town: _SUPPLY[fold(town)] for town in sites if fold(town) in _SUPPLY}
    setting = Setting(
        title=top.title,
        description=top.description,
        turns=top.turns,
        towns={
            t: Site(zone=s.zone or "", north=_thousandths(s.lat), east=_thousandths(s.lon)) for t, s in sites.items()
        },
        roads=roads,
        supply=supply if spec.supply is None else spec.supply,
        ready=top.ready,
        tables=tables,
    )
    position, place = _begun(top, Position(setting=setting, blocks=blocks, mover=FRENCH, battles=battles))
    if faults := [*position_faults(position), *_place_faults(position, place)]:
        raise PbemError("The scenario has faults:", faults)
    return position, place


def _begun(top: _Scenario, position: Position) -> tuple[Position, Place]:
    """In a battle, `side` is whose deployment or battle turn it is; otherwise, whose player turn."""
    battles = position.battles
    by_turn = SIDES[((top.turn or 1) - 1) % 2]
    position.mover = battles[0].attacker if battles else by_turn if top.phase == SET_UP else top.side or by_turn
    turn = top.turn or (2 if position.mover == ALLIED else 1)
    if not battles and top.phase == SUPPLY:
        return position, Place(turn, position.mover, SUPPLY, paused=True)
    if not battles:
        return position, opening(position, turn)
    side = top.side or (battles[0].defender if top.phase == DEPLOYMENT else position.mover)
    for battle in battles:
        if top.phase == DEPLOYMENT and side == battle.attacker:
            battle.deployed = [battle.defender]
        for block in (block for block in position.blocks if block.at == battle.town):
            block.fought_at = battle.town
            block.post = block.post or (Post.RESERVE if block.side in battle.deployed else None)
    return position, Place(turn, side, top.phase or RETREAT, paused=True)


def _place_faults(position: Position, place: Place) -> Iterator[str]:
    if position.battles and place.phase in (SET_UP, MOVEMENT, SUPPLY):
        yield f"phase: there can be no battle in the {place.phase} phase"
    if place.phase in (SET_UP, MOVEMENT):
        yield from (f"units.{block.id}.trail: nothing has moved yet" for block in position.blocks if block.trail)
    for battle in position.battles:
        if place.phase != DEPLOYMENT and sorted(battle.deployed) != sorted(SIDES):
            yield f"battles.{battle.town}.deployed: both sides have deployed by the {place.phase} phase"
        if battle.attacker != position.mover or battle.attacker not in SIDES:
            yield f"battles.{battle.town}.attacker: should be {listing(SIDES, 'or')}, and the same in every battle"


def position_faults(position: Position) -> Iterator[str]:
    setting, towns = position.setting, position.setting.towns
    spellings: dict[str, Town] = {}
    for town in towns:
        if fault := name_fault(town):
            yield f'map: the town "{town}": {fault}'
        if spellings.setdefault(fold(town), town) != town:
            yield f"map: {town} is also spelled {spellings[fold(town)]}"
    mentioned: dict[str, Iterable[Town]] = {
        "map.supply": setting.supply,
        "ready": setting.ready,
        "battles": [b.town for b in position.battles],
    }
    mentioned |= {f"battles.{battle.town}.approaches": battle.approaches for battle in position.battles}
    yield from (
        f"{where}: {town} is not on the map"
        for where, names in mentioned.items()
        for town in names
        if town not in towns
    )
    names: dict[tuple[str, str], str] = {}
    for block in position.blocks:
        if names.setdefault((block.side, fold(block.name)), block.id) != block.id:
            yield f"units.{block.id}: has the same name as units.{names[block.side, fold(block.name)]}"
        yield from (f"units.{block.id}{fault}" for fault in _block_faults(position, block))
    for town in towns:
        yield from _town_faults(position, town)


def _block_faults(position: Position, block: Block) -> Iterator[str]:
    for name in filter(None, (block.name, block.command)):
        if fault := name_fault(name):
            yield f": {fault}"
    if block.side != block.army.side:
        yield f".side: the {block.army} army is on the {block.army.side} side"
    if not (0 if block.fate else 1) <= block.strength <= block.full:
        yield f".strength: should be from 1 to its full strength of {block.full}"
    if block.at and (block.fate or block.at not in position.setting.towns):
        yield ": is on the map and has a fate" if block.fate else f".at: {block.at} is not on the map"
    deployed = any(battle.town == block.at and block.side in battle.deployed for battle in position.battles)
    if bool(block.post) != deployed:
        yield f".post: its side has {'deployed' if deployed else 'not deployed for any battle'} at {block.at}"
    if block.forward and (block.is_guns or block.post not in COLUMNS):
        yield ".forward: only infantry and cavalry in a column can be"
    if block.square and (block.arm is not Arm.INFANTRY or block.post not in COLUMNS):
        yield ".square: only infantry in a column can be"


def _town_faults(position: Position, town: Town) -> Iterator[str]:
    there = [block for block in position.blocks if block.at == town]
    battle = next((battle for battle in position.battles if battle.town == town), None)
    if battle is None:
        yield from [f"{town} holds both sides, but no battle"] * (len({block.side for block in there}) > 1)
        return
    for side in SIDES:
        posts = [block.post for block in there if block.side == side]
        if len(posts) < len(COLUMNS) or (side in battle.deployed and not set(COLUMNS) <= set(posts)):
            yield f"battles.{town}: the {side} side needs a block for each column"
    for column in COLUMNS:
        if len({block.side for block in there if block.post is column and block.forward}) > 1:
            yield f"battles.{town}: only one side can be forward in the {column} column"


def map_faults(position: Position) -> Iterator[str]:
    """What a case may ignore, but a game may not."""
    setting = position.setting
    joined = {end for road in setting.roads for end in road.ends}
    yield from (f"map: no road leads to {town}; is it misspelt?" for town in setting.towns if town not in joined)
    for army in Army:
        waiting = sum(block.unplaced and block.army is army for block in position.blocks)
        if waiting > len(zone_of(setting, army)) * town_limit(setting, army.side):
            yield f"map: the {army} zone has too few towns for {waiting} blocks"


def write_scenario(position: Position, place: Place) -> Document:
    setting = position.setting
    sites = {
        town: {
            "zone": site.zone or None,
            "lat": site.north and site.north / 1000,
            "lon": site.east and site.east / 1000,
        }
        for town, site in setting.towns.items()
    }
    units = {}
    for block in position.blocks:
        essentials = {"army": block.army.value, "strength": block.strength}
        default = convert(_with_defaults(block.id, essentials), Block, "", [])
        units[block.id] = essentials | differences(plain_data(block), plain_data(default))
    return {
        **{key: getattr(setting, key) for key in ("title", "description", "turns", "ready")},
        **{key: getattr(place, key) for key in ("turn", "side", "phase")},
        "map": {
            "roads": [[*r.ends, "major" if r.major else "minor", *filter(None, [r.river])] for r in setting.roads],
            "towns": {town: differences(site, {}) for town, site in sites.items()},
            "supply": plain_data(setting.supply),
        },
        "tables": differences(plain_data(setting.tables), standard_tables()),
        "battles": {battle.town: plain_data(battle) for battle in position.battles},
        "units": units,
    }
