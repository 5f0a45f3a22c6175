"""Reading a scenario into a position, and writing a position back as a scenario."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct

from pbem.board.towns import Road, Site
from pbem.engine.documents.faults import Faults, not_among
from pbem.engine.documents.tables import differences, plain_data
from pbem.engine.documents.toml import packaged
from pbem.engine.names import name_fault, naming_faults
from pbem.engine.place import Place
from pbem.engine.ruleset import Document
from pbem.engine.scenario import Heading, Turn, read_heading, unit_rows
from pbem.errors import PbemError
from pbem.limits import ERRORS_LISTED, ROADS_OF_A_TOWN, TOWNS
from pbem.notation.text import fold, suggestion
from pbem.rules.napoleon.campaign.sequence import PHASE_NAMES, first_place
from pbem.rules.napoleon.campaign.set_up import town_limit, zone_of
from pbem.rules.napoleon.model.blocks import ALLIED, COLUMNS, FRENCH, SIDES, Arm, Army, Block, Post, Town
from pbem.rules.napoleon.model.orders import DEPLOYMENT, MOVEMENT, RETREAT, SET_UP, SUPPLY
from pbem.rules.napoleon.model.position import Battle, Position, Setting
from pbem.rules.napoleon.model.tables import Count, Tables

_SUPPLY = {"ghent": [Army.ANGLO_DUTCH], "brussels": [Army.ANGLO_DUTCH, Army.PRUSSIAN], "liege": [Army.PRUSSIAN]}
_JUDGED_BY = {"arm": ("strength", "forward", "square"), "army": ("side",), "at": ("post",), "full": ("strength",)}


class _Town(Struct, kw_only=True, forbid_unknown_fields=True):
    zone: Army | None = None
    lat: Annotated[float, Meta(ge=-90, le=90)] | None = None
    lon: Annotated[float, Meta(ge=-180, le=180)] | None = None


class _Map(Struct, kw_only=True):
    roads: list[list[str]] = []
    towns: dict[Town, _Town] = {}
    supply: dict[Town, list[Army]] | None = None


class _Scenario(Heading, kw_only=True):
    turns: Turn = 24
    ready: dict[Town, Count] = {}
    battles: dict[Town, dict[str, Any]] = {}


def standard_tables() -> Document:
    return packaged(__package__, "tables.toml")


def _thousandths(degrees: float | None) -> int | None:
    return None if degrees is None else round(degrees * 1000)


def _roads(rows: list[list[str]], faults: Faults) -> list[Road]:
    roads: dict[frozenset[str], Road] = {}
    ends: Counter[Town] = Counter()
    for index, row in enumerate(rows):
        place = f"map.roads[{index}]"
        if not 2 <= len(row) <= 4 or row[2:3] not in ([], ["major"], ["minor"]) or row[0] == row[1]:
            faults.add([f'{place}: should be two towns, "major" or "minor", and any river'])
        elif frozenset(row[:2]) in roads:
            faults.add([f"{place}: {row[0]} and {row[1]} are joined twice. Remove one road"])
        if len(set(row[:2])) == 2 and frozenset(row[:2]) not in roads:
            roads[frozenset(row[:2])] = Road((row[0], row[1]), row[2:3] == ["major"], "".join(row[3:]))
            ends.update(row[:2])
            crowded = (town for town in row[:2] if ends[town] == ROADS_OF_A_TOWN + 1)
            faults.add(f"{place}: {town} is over the limit of {ROADS_OF_A_TOWN} roads" for town in crowded)
    return list(roads.values())


def _usual(key: str, raw: Mapping[str, Any]) -> Document:
    """The values that a block's fields have if the scenario leaves them out."""
    side = str(raw.get("side", FRENCH if fold(str(raw.get("army", Army.FRENCH))) == Army.FRENCH else ALLIED))
    army = Army.FRENCH if side == FRENCH else Army.ANGLO_DUTCH
    return {"name": key, "side": side, "army": army, "full": raw.get("strength", 3)}


def _battles(top: _Scenario, faults: Faults) -> list[Battle]:
    battles = []
    for town, raw in top.battles.items():
        usual = {"town": town, "attacker": FRENCH, "deployed": [] if top.phase == DEPLOYMENT else list(SIDES)}
        battles.append(battle := faults.read(usual | raw | {"town": town}, Battle, f"battles.{town}", usual))
        faults.unreadable(not_among(f"battles.{town}.attacker", battle.attacker, SIDES))
        battle.attacker = battle.attacker if battle.attacker in SIDES else FRENCH
    return battles


def read_scenario(document: Document, options: Collection[str], faults: Faults) -> tuple[Position, Place]:
    top = read_heading(document, _Scenario, faults)
    top.keep_to(SIDES, PHASE_NAMES, faults)
    spec, tables = faults.read(top.map, _Map, "map"), top.read_tables(Tables, standard_tables(), faults)
    roads, blocks, battles = (
        _roads(spec.roads, faults),
        top.read_units(Block, _usual, _JUDGED_BY, faults),
        _battles(top, faults),
    )
    named = [*spec.towns, *(end for road in roads for end in road.ends), *(block.at for block in blocks if block.at)]
    if len(set(named)) > TOWNS:
        raise PbemError(f"The map has {len(set(named)):,} towns, which is over the limit of {TOWNS}.")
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
    faults.add([*position_faults(position), *_start_faults(position, place)])
    return position, place


def _begun(top: _Scenario, position: Position) -> tuple[Position, Place]:
    """The position made ready for play, and the place at which that begins.

    In a battle, the scenario's `side` is whose deployment or battle turn it is; otherwise, whose player turn.
    """
    battles = position.battles
    by_turn = SIDES[((top.turn or 1) - 1) % 2]
    position.mover = battles[0].attacker if battles else by_turn if top.phase == SET_UP else top.side or by_turn
    turn = top.turn or (2 if position.mover == ALLIED else 1)
    if not battles and top.phase == SUPPLY:
        return position, Place(turn, position.mover, SUPPLY, paused=True)
    if not battles:
        return position, first_place(position, turn)
    side = top.side or (battles[0].defender if top.phase == DEPLOYMENT else position.mover)
    for battle in battles:
        if top.phase == DEPLOYMENT and side == battle.attacker:
            battle.deployed = [battle.defender]
        for block in (block for block in position.blocks if block.at == battle.town):
            block.fought_at = battle.town
            block.post = block.post or (Post.RESERVE if block.side in battle.deployed else None)
    return position, Place(turn, side, top.phase or RETREAT, paused=True)


def _start_faults(position: Position, place: Place) -> Iterator[str]:
    if position.battles and place.phase in (SET_UP, MOVEMENT, SUPPLY):
        yield f"phase: there can be no battle in the {place.phase} phase"
    if place.phase in (SET_UP, MOVEMENT):
        yield from (f"units.{block.id}.trail: nothing has moved yet" for block in position.blocks if block.trail)
    for battle in position.battles:
        if place.phase != DEPLOYMENT and sorted(battle.deployed) != sorted(SIDES):
            yield f"battles.{battle.town}.deployed: both sides have deployed by the {place.phase} phase"
        if battle.attacker != position.mover:
            yield f"battles.{battle.town}.attacker: should be the same in every battle"


def _first_mentions(position: Position) -> dict[Town, str]:
    """By town, the path of keys at which the scenario's owner will first find it."""
    places = {town: f"map.towns.{town}" for town in position.setting.towns}
    places |= {block.at: f"units.{block.id}.at" for block in reversed(position.blocks) if block.at}
    roads = reversed([*enumerate(position.setting.roads)])
    return places | {end: f"map.roads[{index}]" for index, road in roads for end in road.ends}


def position_faults(position: Position) -> Iterator[str]:
    setting, towns, places = position.setting, position.setting.towns, _first_mentions(position)
    spellings: dict[str, Town] = {}
    for town in towns:
        if fault := name_fault(town):
            yield f'{places[town]}: the town "{town}": {fault}'
        if spellings.setdefault(fold(town), town) != town:
            yield f"{places[town]}: {town} is also spelled {spellings[fold(town)]}. Keep to one spelling"
    mentioned = [(f"map.supply.{town}", town) for town in setting.supply]
    mentioned += [(f"ready.{town}", town) for town in setting.ready]
    for battle in position.battles:
        mentioned += [(f"battles.{battle.town}", town) for town in (battle.town, *battle.approaches, *battle.drawn_on)]
    for block in position.blocks:
        mentioned += [(f"units.{block.id}", town) for town in filter(None, (*block.trail, block.fought_at))]
    unknown = ((where, town) for where, town in mentioned if town not in towns)
    for number, (where, town) in enumerate(unknown):
        yield f"{where}: {town} is not on the map. {suggestion(town, towns) if number < ERRORS_LISTED else ''}".strip()
    yield from naming_faults(position.blocks, lambda block: filter(None, [block.command]))
    present: dict[Town | None, list[Block]] = {town: [] for town in towns}
    for block in position.blocks:
        present.setdefault(block.at, []).append(block)
        yield from (f"units.{block.id}{fault}" for fault in _block_faults(position, block))
    for town in towns:
        yield from _town_faults(position, town, present[town])


def _block_faults(position: Position, block: Block) -> Iterator[str]:
    if block.side != block.army.side:
        yield f".side: the {block.army} army is on the {block.army.side} side"
    if not (0 if block.fate else 1) <= block.strength <= block.full:
        yield f".strength: should be from 1 to its full strength of {block.full}"
    if block.at is not None and (block.fate or block.at not in position.setting.towns):
        yield ".fate: a unit on the map has none" if block.fate else f".at: {block.at} is not on the map"
    deployed = any(battle.town == block.at and block.side in battle.deployed for battle in position.battles)
    if bool(block.post) != deployed:
        yield f".post: its side has {'deployed' if deployed else 'not deployed for any battle'} at {block.at}"
    if block.forward and (block.is_guns or block.post not in COLUMNS):
        yield ".forward: only infantry and cavalry in a column can be"
    if block.square and (block.arm is not Arm.INFANTRY or block.post not in COLUMNS):
        yield ".square: only infantry in a column can be"


def _town_faults(position: Position, town: Town, there: list[Block]) -> Iterator[str]:
    battle = next((battle for battle in position.battles if battle.town == town), None)
    if battle is None:
        strangers = [block for block in there if block.army.side != there[0].army.side]
        yield from (f"units.{block.id}.at: {town} holds both sides, but no battle" for block in strangers[:1])
        return
    for side in SIDES:
        posts = [block.post for block in there if block.side == side]
        if len(posts) < len(COLUMNS) or (side in battle.deployed and not set(COLUMNS) <= set(posts)):
            yield f"battles.{town}: the {side} side needs a block for each column"
    for column in COLUMNS:
        if len({block.side for block in there if block.post is column and block.forward}) > 1:
            yield f"battles.{town}: only one side can be forward in the {column} column"


def map_faults(position: Position) -> Iterator[str]:
    """The faults of the map, which a case may ignore but a game may not."""
    setting = position.setting
    joined = {end for road in setting.roads for end in road.ends}
    for town, place in _first_mentions(position).items():
        if town not in joined:
            yield f"{place}: no road leads to {town}; is it misspelt? {suggestion(town, joined)}".strip()
    if not setting.towns:
        yield 'map.roads: needs a road, such as ["Ligny", "Fleurus"]'
    for army in Army:
        waiting = sum(block.unplaced and block.army is army for block in position.blocks)
        if waiting > len(zone_of(setting, army)) * town_limit(setting, army.side):
            yield f"map.towns: the {army} zone has too few towns for {waiting} blocks. Give more of them that zone"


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
    units = unit_rows(position.blocks, _usual, ("army", "strength"))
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
