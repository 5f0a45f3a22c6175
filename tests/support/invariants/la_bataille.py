"""What must hold after every step, written from the rules and not with the code that enforces them."""

from collections import defaultdict

from pbem.board.hexmap import HexMap


def _is_open(tables, terrain):
    own = tables.terrain.get(terrain)
    return not own.general_order if own else terrain in ("clear", "crops")


def _increments(unit, name):
    if not unit.wing:
        return unit.increments
    return unit.increments // 2 if name == unit.wing else (unit.increments + 1) // 2


def _long_line(unit, ground, tables):
    """A wing stands three hours to one side, and only for a line or skirmishers of enough strength."""
    assert tables.premier and unit.order != "routed", unit
    beside = [ground.grid.neighbours(unit.at).get((unit.facing + hours - 1) % 12 + 1) for hours in (3, -3)]
    assert unit.wing in beside, unit
    assert unit.increments >= {"line": 8 if unit.arm == "cavalry" else 5, "skirmish": 4}[unit.formation], unit
    assert unit.formation == "skirmish" or _is_open(tables, ground.terrain(unit.wing)), unit
    assert not {"river", "bridge"} & set(ground.kinds_between(unit.at, unit.wing)), unit


def _stack(units, name, in_the_open):
    guns = [unit for unit in units if unit.arm == "artillery"]
    troops = [unit for unit in units if unit.arm != "artillery"]
    total = sum(_increments(unit, name) for unit in units)
    assert len({(unit.arm, unit.formation) for unit in troops}) <= 1
    assert not (troops and len(guns) > 1)
    assert not (troops and troops[0].arm == "cavalry" and any(gun.formation == "unlimbered" for gun in guns))
    if not in_the_open:
        assert len(troops) <= 1 and len(guns) <= 1
    elif any(unit.formation == "road" for unit in units):
        assert total <= 4
    elif not troops:
        assert total <= 6
    elif troops[0].formation == "carre":
        assert total <= 36
    else:
        limit = 12 if guns and troops[0].arm == "infantry" else 18
        assert sum(_increments(unit, name) for unit in troops) <= limit


def hold(state):
    ground, stacks = HexMap(state.position.setting.map), defaultdict(list)
    tables = state.position.setting.tables
    assert bool(tables.premier) == ("premier" in state.options)
    for unit in state.position.units:
        assert (unit.at is None) or (unit.at in ground.grid and unit.fate is None), unit
        assert not unit.wing or (unit.at and unit.arm in ("infantry", "cavalry")), unit
        if unit.arm == "leader" or not unit.at:
            continue
        terrain = ground.terrain(unit.at)
        assert 1 <= unit.increments <= unit.full, unit
        assert unit.losses == unit.full - unit.increments, unit
        assert unit.formation == "carre" or unit.facing % 2 == (unit.formation in ("line", "skirmish")), unit
        assert unit.formation != "carre" or (unit.arm, unit.order) == ("infantry", "good"), unit
        if _is_open(tables, terrain):
            assert unit.formation != "general", unit
        else:
            assert unit.formation not in ("column", "line", "carre"), unit
        if unit.arm == "artillery" and terrain in ("woods", "marsh"):
            assert ground.has_road(unit.at), unit
        assert not unit.forced or (tables.premier and unit.arm == "infantry"), unit
        if tables.premier and unit.formation == "skirmish":
            assert unit.skirmishes, unit
        if tables.premier and unit.order == "disordered" and unit.arm != "artillery":
            assert unit.formation != "line", unit
        stacks[unit.at, unit.side].append(unit)
        if unit.wing:
            _long_line(unit, ground, tables)
            stacks[unit.wing, unit.side].append(unit)
    for (name, side), units in stacks.items():
        if len(units) > 1:
            _stack(units, name, _is_open(tables, ground.terrain(name)))
        if side == "french" and (name, "allied") in stacks:
            assert state.place.paused, f"{name} holds both sides between player turns"
            assert any(unit.formation == "carre" for unit in units + stacks[name, "allied"]), name
