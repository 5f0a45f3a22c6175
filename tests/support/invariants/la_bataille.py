"""What must hold after every step, written from the rules and not with the code that enforces them."""

from collections import defaultdict

from pbem.board.hexmap import HexMap


def _stack(units, terrain):
    guns = [unit for unit in units if unit.arm == "artillery"]
    troops = [unit for unit in units if unit.arm != "artillery"]
    total = sum(unit.increments for unit in units)
    assert len({(unit.arm, unit.formation) for unit in troops}) <= 1
    assert not (troops and len(guns) > 1)
    assert not (troops and troops[0].arm == "cavalry" and any(gun.formation == "unlimbered" for gun in guns))
    if terrain not in ("clear", "crops"):
        assert len(troops) <= 1 and len(guns) <= 1
    elif any(unit.formation == "road" for unit in units):
        assert total <= 4
    elif not troops:
        assert total <= 6
    elif troops[0].formation == "carre":
        assert total <= 36
    else:
        assert sum(unit.increments for unit in troops) <= (12 if guns and troops[0].arm == "infantry" else 18)


def hold(state):
    ground, stacks = HexMap(state.position.setting.map), defaultdict(list)
    for unit in state.position.units:
        assert (unit.at is None) or (unit.at in ground.grid and unit.fate is None), unit
        if unit.arm == "leader" or not unit.at:
            continue
        terrain = ground.terrain(unit.at)
        assert 1 <= unit.increments <= unit.full, unit
        assert unit.losses == unit.full - unit.increments, unit
        assert unit.formation == "carre" or unit.facing % 2 == (unit.formation in ("line", "skirmish")), unit
        assert unit.formation != "carre" or (unit.arm, unit.order) == ("infantry", "good"), unit
        if terrain in ("clear", "crops"):
            assert unit.formation != "general", unit
        else:
            assert unit.formation not in ("column", "line", "carre"), unit
        if unit.arm == "artillery" and terrain in ("woods", "marsh"):
            assert ground.has_road(unit.at), unit
        stacks[unit.at, unit.side].append(unit)
    for (name, side), units in stacks.items():
        if len(units) > 1:
            _stack(units, ground.terrain(name))
        if side == "french" and (name, "allied") in stacks:
            assert state.place.paused, f"{name} holds both sides between player turns"
            assert any(unit.formation == "carre" for unit in units + stacks[name, "allied"]), name
