"""What must hold in any odds-table game, written from the rules and not with the code that enforces them."""

from collections import defaultdict

from pbem.board.hexmap import HexMap


def stacks_of(state):
    """Check what both games share, and return the map and the units by hex."""
    position = state.position
    ground, stacks = HexMap(position.setting.map), defaultdict(list)
    for unit in position.units:
        assert unit.at is None or (unit.at in ground.grid and unit.fate is None), unit
        assert state.place.paused or not (unit.moved or unit.fought), unit
        assert unit.march or not (unit.safely or unit.exiting), unit
        if unit.at:
            stacks[unit.at].append(unit)
    assert all(len({unit.side for unit in stack}) == 1 for stack in stacks.values())
    for side, tally in position.score.items():
        assert tally.exited == sum(u.strength for u in position.units if u.side == side and u.fate == "exited")
    return ground, stacks
