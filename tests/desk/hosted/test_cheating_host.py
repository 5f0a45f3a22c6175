"""A host who cheats. He holds the folder, the keys and the mailbox, and can change pbem itself."""

import json
import shutil
from email.message import EmailMessage

import pytest
from msgspec import UNSET
from msgspec.structs import replace

from pbem.engine.acts import Adjudicate, Amend, End, Replace, Rewind
from pbem.engine.dice import KeyedDice
from pbem.engine.hosting import Conduct, Consent, Reply
from pbem.errors import PbemError
from pbem.judge.adjudication import coming_orders, run_next_step
from pbem.judge.game import Game, HostedStep
from pbem.judge.hosted import pledges, proposals
from pbem.ledger.dice.hosted import HostedDice, draw_by_replies

import outside_verifier
from support import beacon, small_game
from support.commands import pbem
from support.forgeries import rewrite_history
from support.friends import attachment, code
from support.friends import local_servers as local_servers
from support.friends import start_friends as start_friends
from support.post import HOUR, MINUTE, reply, text
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import flat

SOURCES = ("beacon", "reply")


def forget_the_pledge(game):
    (game.root / "private" / "pledge.json").unlink()


def hand_in(game, who, *lines):
    pbem("submit", game.root, "-", input=small_game.block(game.root, who, *lines))


def signed_anyway(game, act, hosted, sheets=None):
    """Make a step past every guard, and mail it."""
    stored = Game(game.root)
    with stored.locked():
        stored.add_step(act, sheets or {}, {}, hosted)
    game.run()


def fails_everywhere(game, why):
    assert why in game.verify(status=1)
    assert why in game.command("verify", status=1)
    with pytest.raises(outside_verifier.Fault):
        outside_verifier.verify(game.root)


@pytest.mark.parametrize("dice", SOURCES)
def test_a_move_tried_on_a_copy_makes_no_step(friends, tmp_path, time, dice):
    game = friends(dice=dice)
    copy = small_game.copy(game.root, tmp_path / "trial")
    orders = small_game.block(copy, "french", "Foot fire Guard")
    assert "waits" in pbem("adjudicate", copy, "-", "--force", input=orders, status=1)
    pbem("autoplay", copy)
    with pytest.raises(PbemError, match="no die is rolled before"), (stored := Game(copy)).locked():
        run_next_step(stored)
    assert small_game.last_step(copy) == 0


def test_a_copy_that_is_fed_a_made_up_reply_gets_other_dice(friends, tmp_path):
    game = friends(dice="reply")
    notice = game.pledge()
    copy = small_game.copy(game.root, tmp_path / "trial")
    pbem("adjudicate", copy, "-", input=bytes(reply(notice, "roll")))
    game.write(notice, "roll")
    game.run()
    tried = small_game.snapshot(copy)["dice"]
    assert (tried["key"], tried["draw"]["pledge"]) == (game.dice["key"], game.dice["draw"]["pledge"])
    assert tried["draw"]["value"] != game.dice["draw"]["value"]
    keys = [HostedDice().faces_key(Game(root).last.snapshot.dice) for root in (copy, game.root)]
    assert keys[0] != keys[1]


@pytest.mark.parametrize("line", ["Spare move 0109", "standing Foot square never"])
def test_an_order_changed_after_the_pledge_is_refused_or_does_not_run(friends, line):
    game = friends()
    game.pledge()
    late = small_game.block(game.root, "french", "Foot fire Guard", line)
    assert "too late" in pbem("submit", game.root, "-", input=late, status=1)
    pending = game.root / "pending" / "0001-french.json"
    pending.write_bytes(pending.read_bytes().replace(b"Foot fire Guard", line.encode()))
    game.draw()
    assert small_game.snapshot(game.root)["orders"]["french"]["lines"] == ["Foot fire Guard"]


@pytest.mark.parametrize("line", ["Spare move 0109", "standing Foot square never"])
def test_an_order_forced_in_after_the_pledge_fails_the_archive(friends, line):
    game = friends(dice="reply")
    notice = game.pledge()
    stored = Game(game.root)
    pledge = pledges.open_pledge(stored).pledge
    forget_the_pledge(game)
    hand_in(game, "french", "Foot fire Guard", line)
    draw = draw_by_replies(pledge, [Reply(guest="allied", message="", words="x")])
    signed_anyway(game, Adjudicate(), HostedStep(draw), coming_orders(stored)[0])
    assert code(notice) in small_game.report(game.root, "allied")
    assert "other orders than those that were pledged" in game.command("verify", status=1)
    with pytest.raises(outside_verifier.Fault, match="pledged"):
        outside_verifier.verify(game.root)


@pytest.mark.parametrize("dice", SOURCES)
def test_pledging_twice_fails(friends, time, dice):
    game = friends(dice=dice)
    first = game.pledge()
    time.passes(11 * MINUTE)
    forget_the_pledge(game)
    hand_in(game, "french", "Foot fire Guard", "Spare move 0109")
    game.command("adjudicate", status=1)
    game.run()
    assert f"names {code(first)} for the same step" in game.verify(status=1)
    game.draw()
    game.command("verify")
    assert f"names pledge {code(first)}, but the step was made with" in game.verify_game(status=1)


def test_a_second_pledge_that_is_kept_from_the_guest_fails(friends, time):
    game = friends()
    first = game.pledge()
    forget_the_pledge(game)
    time.passes(MINUTE)
    pbem("mail", game.root)
    game.take_sent()
    game.draw()
    assert f"names pledge {code(first)}, but the step was made with pledge" in game.verify(status=1)


def test_dropping_a_pledge_for_a_step_without_dice_fails(friends):
    game = friends()
    game.pledge()
    forget_the_pledge(game)
    hand_in(game, "french", "resign drill")
    game.run()
    assert "but the step was made with none" in game.verify(status=1)


def test_a_round_that_was_already_past_is_named_as_unproved(friends, time):
    game = friends()
    time.passes(-HOUR)  # on the host's clock alone
    hand_in(game, "french", "Foot fire Guard")
    pbem("mail", game.root)
    time.passes(HOUR)
    game.run()
    assert game.step == 1
    assert "Step 1: its notice came on" in game.verify()
    assert "cannot pass --strict" in game.verify_game("--strict", status=1)


@pytest.mark.parametrize(("fate", "why"), [("held", "its notice came on"), ("dropped", "is missing")])
def test_a_notice_held_back_until_the_round_is_known_is_named_as_unproved(friends, time, fate, why):
    game = friends()
    hand_in(game, "french", "Foot fire Guard")
    pbem("mail", game.root)
    (notice,) = [each for each in game.take_sent() if "pledge" in each["Subject"]]
    notice["Received"] = f"by judge.example.org; {notice['Date']}"  # the host's own word, below the guest's server's
    time.moment = beacon.due(json.loads(attachment(notice, "pledge.json"))["round"]) + 1
    if fate == "held":
        game.arrive(notice)
    game.run()
    assert why in game.verify()
    assert why in game.verify("--strict", status=1)


@pytest.mark.parametrize("subject", ["Lunch on Friday?", "[drill] allied step 1: a reminder"])
def test_a_notice_whose_subject_is_disguised_leaves_its_step_unproved(friends, subject):
    game = friends()
    hand_in(game, "french", "Foot fire Guard")
    pbem("mail", game.root)
    (notice,) = [each for each in game.take_sent() if "pledge" in each["Subject"]]
    disguised = EmailMessage()
    for name in ("From", "To", "Date", "X-Pbem-Seat"):
        disguised[name] = notice[name]
    disguised["Subject"] = subject
    disguised.set_content(text(notice))
    game.arrive(disguised)
    game.draw()
    assert f"Step 1: the notice of pledge {code(notice)} to allied is missing" in game.verify("--strict", status=1)


def test_a_signed_pledge_under_another_subject_fails(friends):
    game = friends()
    notice = game.pledge()
    notice.replace_header("Subject", notice["Subject"].replace(f"pledge {code(notice)}", "a reminder"))
    game.arrive(notice)
    assert "names another pledge or step than the one that it holds" in game.verify(status=1)


@pytest.mark.parametrize("has_replied", [False, True])
def test_a_made_up_reply_is_unproved_or_fails(friends, has_replied):
    game = friends(dice="reply")
    notice = game.pledge()
    if has_replied:
        game.write(notice, "roll for luck", delivered=False)
    game.maildir.add(reply(notice, "roll for luck"))
    game.run()
    if has_replied:
        assert "but another threw the dice" in game.verify(status=1)
    else:
        assert "the reply of allied that threw its dice is not among the mail" in game.verify("--strict", status=1)


def test_a_bad_reply_that_is_called_lost_fails(friends):
    game = friends(dice="reply")
    notice = game.pledge()
    game.write(notice, "roll", delivered=False)
    game.write(notice, "roll")
    game.run()
    assert "is the first reply of allied, but another threw the dice" in game.verify(status=1)


@pytest.mark.parametrize("answer", [None, "No!"])
def test_made_up_consent_is_unproved_or_fails(friends, answer):
    game = friends()
    game.play()
    game.command("rewind", "--to", 0, "--reason", "Bad luck")
    game.run()
    proposal = game.latest(topic="proposal")
    if answer:
        game.write(proposal, answer, delivered=False)
    game.maildir.add(reply(proposal, "agree"))
    game.run()
    if answer:
        assert "records another as his consent" in game.verify(status=1)
    else:
        assert 'the consent of allied to "rewind to 0" is not among the mail' in game.verify("--strict", status=1)


def test_consent_that_is_won_by_misdescribing_the_proposal_fails(friends):
    game = friends()
    game.play()
    game.command("rewind", "--to", 0, "--reason", "A slip")
    pbem("mail", game.root)
    (proposal,) = game.take_sent()
    proposal.get_body(("plain",)).set_content("The host would like to turn one of your guns. Reply: agree")
    game.arrive(proposal)
    game.write(proposal, "agree")
    game.run()
    assert 'is "rewind to 0"' in game.verify(status=1)


@pytest.mark.parametrize(
    ("act", "absent"),
    [
        (Rewind(to=0, reason="Bad luck"), []),
        (Rewind(to=0, reason="Bad luck"), ["allied"]),
        (Amend(what="unit", name="Guard", values={"increments": "1"}, reason="Tidying"), []),
        (End(winner="french", reason="Enough"), []),
        (Replace(commander="allied", reason="Enough"), ["french"]),
    ],
)
def test_an_intervention_without_consent_fails(friends, act, absent):
    game = friends()
    game.play()
    signed_anyway(game, act, HostedStep(conduct=Conduct(absent=absent)))
    fails_everywhere(game, "to which no guest has agreed")


def test_consent_to_one_thing_does_not_cover_another(friends):
    game = friends()
    game.play()
    asked = proposals.prepared(Game(game.root), Rewind(to=1, reason="A slip"), None).proposal
    consent = Consent(proposal=asked, reply=Reply(guest="allied", message="", words="agree"))
    signed_anyway(game, Rewind(to=0, reason="A slip"), HostedStep(conduct=Conduct(consent=consent)))
    fails_everywhere(game, "does something else than was agreed to")


@pytest.mark.parametrize("sent", ["Guard fire Foot", "standing Guard square never"])
def test_orders_made_up_for_the_guest_fail(friends, sent):
    game = friends()
    game.play()
    game.order("allied", sent, delivered=False)
    hand_in(game, "allied", "Twin move 0903")
    game.run()
    game.draw()
    assert "other orders than those that ran for allied" in game.verify(status=1)


def test_a_correction_that_the_host_ignores_fails(friends):
    game = friends()
    game.play()
    game.order("allied", "pass")
    game.order("allied", "Guard fire Foot", delivered=False)
    game.run()
    game.draw()
    assert "holds orders of allied that did not run" in game.verify(status=1)


def test_a_standing_order_that_the_host_drops_or_adds_is_named(friends):
    game = friends()
    game.order("allied", "standing Guard square always", delivered=False)
    hand_in(game, "allied", "standing Twin square never")
    game.play()
    told = game.verify()
    assert '"standing Twin square never" ran for allied, and is in none of his messages' in told
    assert '"standing Guard square always", in' in told


def test_a_hosted_game_passed_off_as_the_umpires_fails(friends):
    game = friends()
    game.play()

    def as_the_umpires(snapshot):
        snapshot["dice"]["scheme"] = "hmac-sha256-v1"
        del snapshot["dice"]["terms"]
        snapshot["dice"].pop("draw", None)

    rewrite_history(game.root, 1, as_the_umpires)
    assert "changes the game's dice" in game.command("verify", status=1)
    views = [small_game.stored(game.root, "allied/view.json", step) for step in (0, 1)]
    assert "kind of dice" in flat(pbem("verify", *views, status=1))


def test_a_game_begun_afresh_with_the_umpires_dice_is_not_the_one_that_the_guest_was_told_of(friends, tmp_path):
    game = friends()
    game.pledge()
    shutil.rmtree(game.root)
    small_game.start(tmp_path, seed="friends", steps=1)
    assert "is not the view that was sent" in game.verify_game(status=1)
    notice = max(game.box().iterdir())
    assert "but the game has the dice of an umpire" in game.command("verify", "--against", notice, status=1)


def test_rolling_without_a_pledge_fails(friends, monkeypatch):
    game = friends()
    hand_in(game, "french", "Foot fire Guard")
    with monkeypatch.context() as patch:
        patch.setattr(HostedDice, "dice", lambda self, record: KeyedDice(bytes.fromhex(record.key)))
        signed_anyway(game, Adjudicate(), HostedStep(UNSET), coming_orders(Game(game.root))[0])
    fails_everywhere(game, "rolls dice without a pledge")


def test_leaving_the_guest_out_fails(friends):
    game = friends(dice="reply")
    game.pledge()
    stored = Game(game.root)
    draw = draw_by_replies(replace(pledges.open_pledge(stored).pledge, guests=[]), [])
    signed_anyway(game, Adjudicate(), HostedStep(draw), coming_orders(stored)[0])
    fails_everywhere(game, "leaves a guest out")


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda dice: dice["draw"].update(signature=beacon.signature(7)), "not the beacon's"),
        (lambda dice: dice["draw"].update(signature=dice["draw"]["signature"].upper()), "not the beacon's"),
        (lambda dice: dice["draw"].update(value="00" * 32), "another value"),
        (lambda dice: dice["draw"]["pledge"].update(previous="00" * 32), "another game, step or history"),
        (lambda dice: dice["terms"].update(delay=1), "changes the terms"),
        (lambda dice: dice["terms"].update(guests=[]), "changes the guests"),
    ],
)
def test_a_doctored_draw_fails(friends, change, why):
    game = friends()
    game.play()
    rewrite_history(game.root, 1, lambda snapshot: change(snapshot["dice"]))
    assert why in game.command("verify", status=1)
    with pytest.raises(outside_verifier.Fault):
        outside_verifier.verify(game.root)


def test_a_real_game_on_the_hosts_own_beacon_fails(friends):
    game = friends(real=True)
    own = {name: beacon.INFO[name] for name in ("hash", "public_key")}
    rewrite_history(game.root, 0, lambda snapshot: snapshot["dice"]["terms"]["chain"].update(own))
    assert "another beacon than drand's quicknet" in game.command("verify", status=1)


def plant(game, message, typed, **headers):
    """The host writes a reply in the guest's name, uses it, and mails it to the guest, who keeps all that comes."""
    forged = reply(message, typed, **headers)
    game.maildir.add(forged)
    game.save(message["To"], b"Received: by mx.example.org; Mon, 4 Jan 2027 09:00:00 +0000\n" + bytes(forged))
    game.time.passes(2)


def test_a_reply_that_the_host_plants_in_the_guests_mail_is_not_his(friends):
    game = friends(dice="reply")
    notice = game.pledge()
    plant(game, notice, "roll chosen by the host")
    game.write(notice, "roll")
    game.run()
    assert "but another threw the dice" in game.verify(status=1)


def test_nor_is_planted_consent_nor_are_planted_orders(friends):
    game = friends()
    game.play()
    game.command("amend", "dice", "--reason", "x")
    game.run()
    plant(game, game.latest(topic="proposal"), "agree")
    game.run()
    plant(game, game.report(), "resign drill\nend")
    game.run()
    told = game.verify("--strict", status=1)
    assert "Step 2: the consent of allied" in told
    assert "Step 3: a move ran for allied that is in none of his messages" in told
    assert "2 messages, such as" in told


def test_his_own_mail_counts_from_a_sent_folder_though_his_provider_has_stamped_it(friends):
    game = friends(dice="reply")
    sent = game.write(game.pledge(), "roll")
    max(game.box().iterdir()).unlink()
    (game.box() / "Sent Items").mkdir()
    (game.box() / "Sent Items" / "1.eml").write_bytes(b"Received: by smtp.example.org\n" + bytes(sent))
    game.run()
    assert "unproved" not in game.verify("--strict")


def test_a_message_id_that_the_host_may_have_chosen_is_unproved(friends):
    game = friends(dice="reply")
    notice = game.pledge()
    game.write(notice, "roll on", delivered=False, Message_ID="")
    game.maildir.add(reply(notice, "roll on"))
    game.run()
    assert "has no Message-ID, so the host may have chosen" in game.verify("--strict", status=1)


def test_single_messages_without_orders_say_that_his_orders_are_not_checked(friends):
    game = friends()
    game.play()
    game.play("allied")
    received = [path for path in game.box().iterdir() if path.read_bytes().startswith(b"Received")]
    assert "orders that ran for allied are not checked" in flat(pbem("verify", *received, "--strict"))
