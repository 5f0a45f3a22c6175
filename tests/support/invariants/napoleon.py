"""What must hold after every step of Napoleon, written from the rules."""

from collections import Counter

MOST_ROUNDS = 40


def hold(state):
    position, battles = state.position, {battle.town: battle for battle in state.position.battles}
    for block in position.blocks:
        assert not (block.at and block.fate), block
        assert (block.strength == 0) == (block.fate == "eliminated") and block.strength <= block.full, block
        assert block.post is None or block.at in battles, block
        assert not (block.retreated and block.post), block
        assert not (block.forward and block.arm not in ("infantry", "cavalry")), block
        assert not (block.square and block.arm != "infantry"), block
    for town in {block.at for block in position.blocks if block.at}:
        assert (len({block.side for block in position.blocks if block.at == town}) == 2) == (town in battles), town
    for town, battle in battles.items():
        assert state.place.turn % 3 and battle.round <= MOST_ROUNDS, battle
        for side in battle.deployed:
            posts = {block.post for block in position.blocks if (block.at, block.side) == (town, side)}
            assert posts >= {"left", "centre", "right"} and None not in posts, battle
    if state.place.phase == "movement" and not state.outcome:
        lost, armies = Counter(b.army for b in position.blocks if b.fate), Counter(b.army for b in position.blocks)
        assert all(lost[army] == count or 2 * lost[army] < count for army, count in armies.items())
