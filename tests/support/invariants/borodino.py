"""What must hold after every step of Borodino."""

from support.invariants.odds_table import stacks_of


def hold(state):
    position = state.position
    ground, stacks = stacks_of(state)
    for name, stack in stacks.items():
        assert len(stack) == 1, stack
        assert ground.terrain(name) != "forest" or ground.has_road(name), stack
    assert state.place.paused or not position.charges
    for side, tally in position.score.items():
        assert tally.lost == sum(u.strength for u in position.units if u.side == side and u.fate == "lost")
