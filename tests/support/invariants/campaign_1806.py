"""What must hold after every step of 1806."""

from support.invariants.odds_table import stacks_of


def hold(state):
    position = state.position
    ground, stacks = stacks_of(state)
    for name, stack in stacks.items():
        leaders = sum(unit.arm == "leader" for unit in stack)
        assert len(stack) - leaders <= (3 if leaders else 2), stack
        if any(unit.revealed for unit in stack) and not state.place.paused:
            around = ground.grid.neighbours(name).values()
            assert any(unit.side != stack[0].side for near in around for unit in stacks.get(near, ())), stack
    for side, tally in position.score.items():
        own = [unit for unit in position.units if unit.side == side]
        first_losses = sum(unit.strength + unit.shed for unit in own if unit.reorganised)
        assert tally.lost == first_losses + sum(unit.strength for unit in own if unit.fate == "lost")
