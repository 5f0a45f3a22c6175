"""What the host may do alone, what needs a guest's consent, and what he is shown."""

import json
import shutil

import pytest

from pbem.api import Game, PbemError

import outside_verifier
from support import small_game
from support.commands import pbem
from support.friends import attachment, code
from support.friends import local_servers as local_servers
from support.friends import start_friends as start_friends
from support.post import DAY, HOUR, reply, text, words
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import flat

REASON = ("--reason", "A slip of mine")
DEEDS = {
    "amend unit Guard increments=7": ["amend", "unit", "Guard", "increments=7"],
    "amend dice": ["amend", "dice"],
    "rewind to 0": ["rewind", "--to", "0"],
    "upgrade to version": ["upgrade"],
    "replace allied": ["replace", "allied", "other@example.org"],
    "replace allied by the computer": ["replace", "allied", "computer"],
    "end with winner french": ["end", "--winner", "french"],
}
WEEKLY = {"length": "7 days"}
SECRET = "Twin move 0903"


def propose(game, *command):
    assert "Nothing is changed yet" in game.command(*command, *REASON)
    game.run()
    return game.latest(topic="proposal")


def miss_the_deadline(game):
    for days in (6.5, 1):
        game.time.passes(days * DAY)
        game.run()


@pytest.mark.parametrize("deed", DEEDS)
def test_an_intervention_waits_for_consent_and_then_runs_at_once(friends, deed):
    game = friends("--rules-version", "1")
    game.play()
    proposal = propose(game, *DEEDS[deed])
    assert deed in words(proposal)
    assert (game.step, code(proposal) in game.command("status")) == (1, True)
    game.write(proposal, "Fair enough.\n\nI agree!")
    assert "Step 2 is written" in game.run()
    told = flat(small_game.report(game.root, "french", 2))
    assert f"proposal {code(proposal)}: {deed}" in told
    assert "allied gave his consent: | i agree!" in told
    assert "unproved" not in game.verify_game("--strict") + game.verify("--strict")
    assert outside_verifier.verify(game.root) == game.step + 1


@pytest.mark.parametrize("typed", ["", "no", "I do not agree", "agree?", "Hm.\n-- \nagree", "> agree"])
def test_nothing_but_his_own_plain_word_is_consent(friends, typed):
    game = friends()
    game.write(propose(game, "rewind", "--to", "0"), typed)
    assert "has not agreed" in game.run()
    assert (game.step, "You have not agreed" in words(game.latest())) == (0, True)


def test_consent_names_one_proposal_and_the_rest_lapse(friends):
    game = friends()
    first, second = propose(game, "end"), propose(game, "amend", "unit", "Foot", "increments=8")
    game.write(game.report(), "agree")
    game.run()
    assert (game.step, f"Proposal {code(first)} is open" in words(game.latest())) == (0, True)
    game.write(second, "agree")
    game.write(first, "agree")
    game.run()
    assert (game.step, game.status["over"]) == (1, False)
    assert f"{code(first)} is not open" in words(game.latest())


def test_a_proposal_lapses_at_the_pledge_and_only_the_end_can_abandon_that(friends):
    game = friends(dice="reply")
    early = propose(game, "end")
    notice = game.pledge()
    game.write(early, "agree")
    game.run()
    assert game.step == 0
    for deed in ("amend dice", "rewind to 0", "replace allied"):
        assert "must be made first" in game.command(*DEEDS[deed], *REASON, status=1)
    proposal = propose(game, "end", "--winner", "allied")
    assert "abandon the open pledge" in words(proposal)
    game.write(proposal, "agree")
    game.run()
    assert f"Pledge {code(notice)} is abandoned" in words(game.report())
    assert "unproved" not in game.verify_game("--strict")


def test_a_finished_game_is_rewound_by_consent_handed_in(friends):
    game = friends(by_hand=True)
    game.order("french", "resign drill")
    game.run()
    proposal = propose(game, "rewind", "--to", "0")
    assert 'write "agree"' in words(proposal)
    consent = game.write(proposal, "agree", delivered=False)
    pbem("adjudicate", game.root, "-", input=bytes(consent))
    assert (game.step, game.status["over"]) == (2, False)
    assert "unproved" not in game.verify_game("--strict")


def test_a_teammates_consent_counts_for_nothing(friends):
    game = friends("--commander", "Picton=Reserve", host="allied")
    game.command("end", *REASON)
    game.run()
    own = game.report("Picton")
    subject = f"{own['Subject'].partition(':')[0]}: proposal {code(game.latest('french', 'proposal'))}"
    game.write(own, "agree", Subject=subject)
    game.run()
    assert game.step == 0


@pytest.mark.parametrize("deed", ["replace allied", "end with winner french"])
def test_a_guest_who_has_missed_a_deadline_is_done_without_and_is_told(friends, deed):
    game = friends(deadline=WEEKLY)
    game.play()
    miss_the_deadline(game)
    game.draw()
    assert "Nothing is changed yet" in game.command("rewind", "--to", "0", *REASON)
    assert "unagreed" in game.command(*DEEDS[deed], *REASON)
    game.run()
    assert (game.step, "unagreed" in words(game.latest())) == (3, True)
    assert "Step 3: the host acted without consent" in game.verify_game("--strict", status=1)
    if "other" in game.inboxes:
        assert small_game.view(game.root, "allied")["seal"]["key"].encode() not in bytes(game.latest())


def test_a_guest_who_has_written_since_he_missed_a_deadline_must_be_asked_again(friends):
    game = friends(deadline=WEEKLY)
    game.play()
    miss_the_deadline(game)
    game.draw()
    game.write(game.report(), "status")
    game.run()
    assert "Nothing is changed yet" in game.command("end", *REASON)


def test_a_guest_who_never_replies_to_a_pledge_cannot_hold_the_game_for_ever(friends):
    game = friends(dice="reply", deadline=WEEKLY)
    notice = game.pledge()
    assert "Nothing is changed yet" in game.command("end", *REASON)
    miss_the_deadline(game)
    assert f"Pledge {code(notice)} is abandoned" in game.command("end", *REASON)


def test_force_overrules_no_guest_before_a_deadline_that_he_was_told_of(friends, time):
    game = friends(deadline=WEEKLY)
    game.play()
    assert "cannot overrule allied" in game.command("adjudicate", "--force", status=1)
    for deadline in ({"length": "1 minute"}, {"strict": True}):
        game.configure(deadline=deadline)
        for _ in range(3):
            time.passes(HOUR)
            game.run()
        assert "cannot overrule allied" in game.command("adjudicate", "--force", status=1)
        assert "Nothing is changed yet" in game.command("end", *REASON)
    time.passes(7 * DAY)
    assert "is pledged" in game.command("adjudicate", "--force", status=1)


def test_the_computer_moves_at_the_hosts_word_for_him_alone(friends):
    game = friends()
    assert "may not move for allied" in game.command("autoplay", "--as", "allied", status=1)
    assert "is pledged" in game.command("autoplay")
    game.run()
    game.draw()
    game.command("autoplay")
    assert (game.step, game.status["waiting"]) == (1, ["allied"])


@pytest.mark.parametrize(
    "command",
    [
        "report --as allied",
        "report --as umpire --format json",
        "map --as ALLIED",
        "log --as umpire",
        "dice --as allied",
        "form --as allied",
        "draft --as allied",
        "moves --as allied Guard",
        "pad --as allied -o out.html",
        "replay --as allied -o out.html",
        "archive --as umpire -o out.zip",
        "check guest.txt",
        "check guest.eml",
    ],
)
def test_the_host_sees_another_seat_only_by_a_peek_that_everyone_is_told_of(friends, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    game = friends()
    game.play()
    (tmp_path / "guest.txt").write_text(small_game.block(game.root, "allied", SECRET), encoding="utf-8")
    (tmp_path / "guest.eml").write_bytes(bytes(reply(game.report(), f"{SECRET}\nend")))
    assert "shown no other seat" in game.command(*command.split(), status=1)
    assert not list(tmp_path.glob("out.*"))
    game.command(*command.split(), "--peek", status=2)
    game.command(*command.split(), "--peek", "--reason", "To settle a quarrel")
    game.play("allied")
    for name in ("allied", "french"):
        assert f'"pbem {command.split()[0]}". His reason: | To settle a quarrel' in words(game.report(name))
    game.play()
    assert "has looked" not in words(game.report())


def test_a_guests_view_within_the_hosts_folder_is_no_way_round(friends, tmp_path):
    game = friends()
    view = small_game.stored(game.root, "allied/view.json")
    for command in (["report", view], ["log", view], ["check", view, game.root / "game.toml"]):
        assert "no other seat" in pbem(*command, status=1)
    assert "Guard" in pbem("report", shutil.copy(view, tmp_path))


def test_scripts_and_cases_show_the_host_no_more_until_the_game_is_over(friends, tmp_path):
    game = friends()
    game.play()
    script, export = Game.open(game.root), ["case", "--from", game.root, "--step", 1, tmp_path / "case.toml"]
    for call in (script.report, script.view, script.draft):
        with pytest.raises(PbemError, match="no other seat"):
            call("allied")
    assert "0903" not in script.submit(small_game.block(game.root, "allied", SECRET)).text
    assert "no other seat" in pbem(*export, status=1)
    assert "Foot" in script.report("french") + game.command("log")
    game.order("allied", "resign drill")
    game.run()
    assert "Guard" in script.report("allied") + game.command("report", "--as", "umpire")


@pytest.mark.parametrize("typed", [f"{SECRET}\nend", f"{SECRET} 9999\nend", SECRET])
@pytest.mark.parametrize("command", ["submit", "adjudicate", "mail"])
def test_by_hand_nothing_that_the_host_reads_shows_the_guests_orders_or_report(friends, command, typed):
    game = friends(by_hand=True)
    game.play()
    path = game.root / "inbox" / "guest.eml"
    path.write_bytes(bytes(reply(game.report(), typed)))
    is_sound = typed == f"{SECRET}\nend"
    status = {"submit": 0 if is_sound else 1, "adjudicate": 1, "mail": 0}[command]
    printed = game.command(command, *([path] if command == "submit" else []), status=status)
    sent = [each for each in (*game.inboxes["allied"], *game.take_sent()) if each["To"].startswith("allied")]
    bodies = [part.get_content() for each in sent for part in each.walk() if part.get_content_maintype() == "text"]
    assert not any(secret in read for read in (printed, game.command("status"), *bodies) for secret in ("0903", "Twin"))
    assert not any(part.get_content_maintype() == "image" for each in sent for part in each.walk())
    assert any(b"0903" in (attachment(each, "for-allied.txt") or b"") for each in sent)
    assert b"Guard" in attachment(game.report(), "for-allied.html")
    assert json.loads(attachment(game.report(), "view.json"))["body"]["reader"]["name"] == "allied"


def test_only_a_protest_reaches_the_host_and_its_writer_is_told_so(friends):
    game = friends()
    game.configure(mail={"umpire": "host@example.org"})
    game.play()
    game.order("allied", SECRET, "dispatch allied: Keep it dark", "protest That volley was wrong")
    game.run()
    assert "the host, who plays french, will read your protest" in words(game.latest(topic="receipt"))
    (told,) = map(text, game.inboxes["host"])
    assert ("That volley" in told, "0903" in told, "dark" in told) == (True, False, False)
    assert "allied protests: That volley was wrong" in game.command("status")


def test_a_guests_move_that_is_kept_through_a_correction_verifies(friends):
    game = friends()
    game.play()
    game.configure(mail={"hold": "30 minutes"})
    game.order("allied", "standing Guard square never")
    game.order("allied", "Guard fire Foot")
    game.run()
    game.write(propose(game, "amend", "unit", "Foot", "increments=8", "--keep-orders"), "agree")
    game.run()
    game.time.passes(HOUR)
    game.run()
    game.draw()
    assert small_game.snapshot(game.root, 3)["orders"]["allied"]["lines"] == ["Guard fire Foot"]
    assert "unproved" not in game.verify("--strict")


def test_a_protest_that_the_host_has_pledged_over_is_shown_to_him_and_holds_nothing(friends):
    game = friends()
    pbem("submit", game.root, "-", input=bytes(reply(game.report(), "protest The map is wrong\nend")))
    pbem("adjudicate", game.root, "-", input=small_game.block(game.root, "french", "Foot fire Guard"), status=1)
    assert "allied protests: The map is wrong" in game.command("status")
    game.run()
    game.draw()
    assert (game.step, any("held" in each["Subject"] for each in game.inboxes["allied"])) == (1, False)
