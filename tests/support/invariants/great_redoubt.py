"""What must hold after every step of The Great Redoubt, written from the rules."""

from collections import Counter

from pbem.board.hexmap import HexMap

FLANK_HEXES = ("1007", "1008", "1009", "1011", "1012", "1013")


def hold(state):
    ground, troops = HexMap(state.position.setting.map), []
    for unit in state.position.units:
        assert not (unit.at and unit.fate), unit
        if not unit.at:
            continue
        assert not (state.position.flank and unit.side == "russian" and unit.at in FLANK_HEXES), unit
        if unit.arm == "leader":
            continue
        assert 1 <= unit.morale <= unit.full and unit.facing % 2 == 0, unit
        if unit.arm != "artillery" and not (unit.formation == "column" and ground.has_road(unit.at)):
            assert (unit.formation == "all-around") == (ground.terrain(unit.at) in ("woods", "village")), unit
        assert (unit.order == "captured") == (unit.due is not None), unit
        if unit.order != "captured":
            troops.append(unit)
    assert max(Counter((unit.at, unit.arm == "artillery") for unit in troops).values(), default=0) <= 1
    assert len({(unit.at, unit.side) for unit in troops}) == len({unit.at for unit in troops})
