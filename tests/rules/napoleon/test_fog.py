"""With the dice held fixed, change who the enemy's blocks are and what the hidden ones are: nothing he gets changes."""

import re
from functools import cache
from hashlib import sha256
from random import Random

import pytest
from msgspec.structs import replace

from pbem.engine.canonical import encode
from pbem.engine.check import check
from pbem.engine.dice import KeyedDice
from pbem.engine.drafts import draft
from pbem.engine.orders import OrderSheet
from pbem.engine.setup import opening_state
from pbem.engine.standing import Standing
from pbem.engine.step import awaited, copy_of, run_step
from pbem.engine.views import Seal
from pbem.engine.visibility import view_of
from pbem.judge.scenarios.catalogue import find, rules_of
from pbem.notation.blocks import statements
from pbem.rules.napoleon.model.blocks import COLUMNS, Arm, opponent

from support.commands import pbem
from support.secrecy import all_he_gets, generals_move
from support.turns import move, send, status, view

CAMPAIGN = find("waterloo-1815")
RULES = rules_of(CAMPAIGN)
GAMES = [("random", 1, False), ("random", 2, True), ("purposeful", 3, False)]
PROBES = [
    *("Guard fire", "Picton fire", "Jagow move Ligny", "if Guard square: all hold", "if Picton engaged: all hold"),
    *("if Ligny enemy: cavalry force Ligny", "reserve engage left", "guns retreat", "all reinforce", "all fire"),
]


class Dice(KeyedDice):
    """Which block of a group throws which march die follows the roster, so within a step they all show one face."""

    def __init__(self, *seed):
        super().__init__(sha256(repr(seed).encode()).digest())

    def face(self, purpose, counter):
        return super().face(purpose, 0 if purpose == "march" else counter)


def sheet(state, seat, lines):
    return check(RULES, view_of(RULES, state, (), {}, seat, Seal()), list(statements("\n".join(lines)))).sheet()


@cache
def history(style, seed, three):
    """A whole game: for each step, the state before it and the orders that went into it."""
    state, steps = opening_state(RULES, CAMPAIGN, switches={"three-players": three}), []
    while not state.outcome:
        seal = Seal(step=len(steps), key=str(seed))
        seats = [seat for seat in state.seats if seat.name in awaited(RULES, state)]
        sheets = {s.name: sheet(state, s, draft(RULES, view_of(RULES, state, (), {}, s, seal), style)) for s in seats}
        steps.append((state, sheets))
        state, _ = run_step(RULES, state, sheets, Dice(seed, len(steps)))
    return steps


def renamed(text, names):
    return re.sub(r"[\w-]+", lambda word: names.get(word[0], word[0]), text)


def swap_identities(state, side, random):
    """Deal out each army's names and ids afresh, and shuffle the side's roster. Returns the new name for each old."""
    blocks, names = [block for block in state.position.blocks if block.side == side], {}
    for army in sorted({block.army for block in blocks}):
        old = [block.name for block in blocks if block.army is army]
        names |= dict(zip(old, random.sample(old, len(old)), strict=True))
    for block in blocks:
        block.id = block.name = names[block.name]
    shuffled = iter(random.sample(blocks, len(blocks)))
    state.position.blocks = [next(shuffled) if block.side == side else block for block in state.position.blocks]
    state.standing = [
        replace(s, subject=renamed(s.subject, names), value=renamed(s.value, names)) for s in state.standing
    ]
    return names


def change_hidden_blocks(state, side, spared, random):
    joined = {battle.town for battle in state.position.battles if len(battle.deployed) == 2}
    for block in state.position.blocks:
        if block.side == side and not block.fate and block.id not in spared:
            block.full = random.randint(4, 9)
            if not (block.at in joined and block.post in COLUMNS):
                block.arm, block.strength = random.choice(list(Arm)), random.randint(1, 4)


def used_by(state, sheets, events):
    """The blocks whose arm or strength a step may consult: in or next to a battle, moving, or short of supply."""
    towns = {battle.town for battle in state.position.battles} | {e.town for e in events if e.kind() == "attack"}
    towns |= {end for road in state.position.setting.roads if towns & set(road.ends) for end in road.ends}
    hungry = {event.army for event in events if event.kind() == "supply"}
    moves = [order for each in sheets.values() for order in each.orders if hasattr(order, "towns")]
    near = {block.id for block in state.position.blocks if block.at in towns or block.army in hungry}
    return near | {unit for order in moves for unit in order.units}


def test_the_games_sampled_have_every_kind_of_event_and_step():
    kinds, phases = set(), set()
    for game in GAMES:
        for number, (state, sheets) in enumerate(history(*game), start=1):
            kinds |= {event.kind() for event in run_step(RULES, state, sheets, Dice(game[1], number))[1]}
            phases.add(state.place.phase)
    assert {event.kind() for event in RULES.own_events} <= kinds
    assert {"set-up", "movement", "deployment", "retreat"} <= phases


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_between_steps_every_secret_can_change_unseen(game):
    random = Random(0)
    for state, _ in history(*game)[::2]:
        seat = next(seat for seat in state.seats if seat.name in awaited(RULES, state))
        changed, enemy = copy_of(RULES, state), opponent(seat.side)
        swap_identities(changed, enemy, random)
        change_hidden_blocks(changed, enemy, (), random)
        changed.standing += [Standing(s.name, "all", "retreat", "below 9") for s in state.seats if s.side == enemy]
        assert encode(changed.position) != encode(state.position)
        assert all_he_gets(RULES, changed, (), {}, seat, PROBES) == all_he_gets(RULES, state, (), {}, seat, PROBES)


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_through_a_step_the_secrets_that_it_does_not_use_can_change_unseen(game):
    """Every step is compared by its views, from which all else is made, and every fourth in full."""
    random = Random(0)
    for number, (state, sheets) in enumerate(history(*game), start=1):
        after, events = run_step(RULES, state, sheets, Dice(game[1], number))
        for seat in (state.seats[0], state.seats[-1]):
            changed, enemy = copy_of(RULES, state), opponent(seat.side)
            change_hidden_blocks(changed, enemy, used_by(state, sheets, events), random)
            names = swap_identities(changed, enemy, random)
            again = {
                s.name: sheet(changed, s, [renamed(line, names) for line in sheets.get(s.name, OrderSheet()).lines])
                for s in state.seats
                if s.side == enemy and s.name in sheets
            }
            results = [(after, events), run_step(RULES, changed, sheets | again, Dice(game[1], number))]
            one, other = (view_of(RULES, *result, sheets, seat, Seal()) for result in results)
            assert encode(one) == encode(other), f"step {number}, {seat.name}"
            if number % 4 == 0:
                one, other = (all_he_gets(RULES, *result, sheets, seat, PROBES) for result in results)
                assert one == other


TWO_DAYS = """
rules = "napoleon"
[map]
roads = [["Charleroi", "Ligny"], ["Ligny", "Namur"], ["Ligny", "Wavre"], ["Ligny", "Fosses"], ["Wavre", "Ghent"]]
[units]
Ney = {{ at = "Charleroi" }}
Foy = {{ at = "Charleroi" }}
Drouot = {{ arm = "artillery", at = "Charleroi" }}
Pire = {{ at = "Ghent" }}
{}
"""
PRUSSIANS = [
    'Jagow = { army = "prussian", strength = 4, at = "Ligny" }',
    'Holtz = { army = "prussian", arm = "artillery", strength = 3, at = "Ligny" }',
    'Braun = { army = "prussian", arm = "artillery", strength = 3, at = "Ligny" }',
    'Hacke = { army = "prussian", strength = 2, at = "Namur" }',
    'Hobe = { army = "prussian", arm = "cavalry", at = "Fosses" }',
    'Vivian = { side = "allied", strength = 2, at = "Namur" }',
    'Alten = { side = "allied", strength = 2, at = "Fosses" }',
    'Cooke = { side = "allied", strength = 4, at = "Fosses" }',
]


def without_digests(text):
    return re.sub(r"\b[0-9a-f]{64}\b", "", text)


def test_a_block_seen_in_battle_cannot_be_followed_by_id_or_by_order(tmp_path):
    """Two games differ in the order of the Allied roster, and in where a block goes after it has been seen."""
    printed = []
    for name, roster, leaver in (("a", PRUSSIANS, "Jagow"), ("b", PRUSSIANS[::-1], "Holtz")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "s.toml").write_text(TWO_DAYS.format("\n".join(roster)), encoding="utf-8")
        game, outputs = tmp_path / name / "g", []
        pbem("new", game, "--scenario", tmp_path / name / "s.toml", "--seed", "fog")
        send(game, "standing all battle ask", who="allied")
        for who, *lines in (
            ("french", "standing all battle ask", "all in Charleroi move Ligny"),
            ("allied", "Jagow deploy left", "Holtz deploy centre", "Braun deploy right"),
            ("french", "Ney deploy left", "Foy deploy centre", "Drouot deploy right"),
            ("french", "Drouot hold"),
            ("allied", "all fire"),
            ("french", "Ney engage"),
            ("allied", "all fire", "all reinforce"),
            ("french", "all in Ligny retreat"),
            ("allied", f"{leaver} move Wavre"),
        ):
            move(game, *lines, who=who)
            outputs += [pbem("report", game, "--as", "french", "--format", each) for each in ("text", "json")]
        outputs += [
            pbem("log", game),
            pbem("log", game, "--as", "french"),
            pbem("moves", game, "--as", "french", "Ney"),
        ]
        printed.append(without_digests("\n".join(outputs)))
        assert "Jagow" not in send(game, "if Jagov square: all hold", command="check", exits=1)
    assert printed[0] == printed[1]
    assert "Allied left: inf 4" in printed[0] and "1 Prussian block moves from Ligny to Wavre" in printed[0]
    assert [row for row in PRUSSIANS if row.split()[0] in printed[0]] == []


def test_sealed_dice_show_no_key_and_no_rolls(tmp_path):
    game = tmp_path / "g"
    pbem("new", game, "--scenario", "waterloo-1815", "--seed", "sealed")
    move(game, "pass", who="allied")
    move(game, "Guard place Walcourt")
    move(game, "Guard force Philippeville Fosses")
    secret = view(game)["seal"]["dice"]
    assert secret["key"] and len(secret["rolls"]["march"]) == 1 and not status(game)["over"]
    for who in ("french", "allied"):
        dice = view(game, who)["seal"]["dice"]
        assert not dice.get("key") and not dice.get("rolls")
        assert secret["key"] not in pbem("report", game, "--as", who) + pbem("log", game, "--as", who)
    assert "force-marches" in pbem("report", game, "--as", "french")
    assert "force-marches" not in pbem("report", game, "--as", "allied") + pbem("log", game)


@pytest.mark.usefixtures("hasty_general")
def test_the_generals_move_owes_nothing_to_secrets():
    state = next(state for state, _ in history(*GAMES[-1])[4:] if state.place.phase == "movement")
    seat = next(seat for seat in state.seats if seat.name in awaited(RULES, state))
    changed = copy_of(RULES, state)
    swap_identities(changed, opponent(seat.side), Random(0))
    change_hidden_blocks(changed, opponent(seat.side), (), Random(0))
    assert generals_move(RULES, changed, seat) == generals_move(RULES, state, seat) != ["pass"]
