"""What players and the umpire say between two steps is obeyed or refused with a reason, and the game goes on."""

from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from pbem.errors import PbemError
from pbem.notation.dates import day_in

from support.club import START
from support.club import start_club as start_club
from support.fuzz import alterations, damaged, examples, outcome, restorer
from support.post import DAY, collect, reply
from support.post import settable_clock as settable_clock
from support.post import without_delays as without_delays
from support.turns import contents

FORMS = ["%d %B", "%B %d", "%a %d %b %Y", "%Y-%m-%d", "%d/%m", "%m/%d", "%d.%m.%Y", "%m/%d/%y", "%A, the %dth of %B"]
PIECES = [
    *("0", "1", "14", "29", "31", "366", "0001", "9999", "2037", "999999999", "1.5", "-1", "²", "/", ".", "-", ":"),
    *("a", "next", "the", "days", "weeks", "h", "Feb", "March", "Dec", "Monday", "tomorrow", "Foot", "0505", "all"),
]
SCRAPS = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), min_size=1, max_size=4).map(" ".join)
DATES = st.builds(format, st.dates(), st.sampled_from(FORMS))
LENGTHS = st.builds("{} {}".format, st.sampled_from(PIECES[:12]), st.sampled_from(["days", "weeks", "h", "seconds"]))
ABSENCES = st.builds("away {}{}".format, st.sampled_from(["until ", "for ", ""]), DATES | LENGTHS | SCRAPS)
QUESTIONS = st.builds(
    "{} {}".format,
    st.sampled_from(["report", "report step", "moves", "map around", "rules", "log", "scenario", "status", "protest"]),
    st.sampled_from(["", *PIECES]),
)
DEADLINES = st.fixed_dictionaries(
    {"length": st.sampled_from(["3 days", "1 second", "520 weeks"])},
    optional={
        "hour": st.sampled_from(["00:00", "02:30", "8pm"]),
        "zone": st.sampled_from(["Europe/Paris", "Pacific/Kiritimati", "America/St_Johns"]),
        "holidays": st.just(["Saturday", "Sunday", "2037-01-06..2037-12-31"]),
        "protest_hold": st.sampled_from(["0", "520 weeks"]),
    },
)


@examples(40)
@given(st.dates(date(2020, 1, 1), date(2060, 1, 1)), st.integers(0, 330), st.sampled_from(FORMS))
def test_a_day_is_read_as_it_was_meant_or_refused_as_ambiguous(today, days, form):
    meant = today + timedelta(days)
    try:
        assert day_in(format(meant, form), today) == meant
    except PbemError as error:
        assert "could be" in error.message and "%b" not in form.lower()


def test_any_request_is_answered_and_no_absence_passes_the_allowance(club, time):
    game = club()
    restore, report, steps = restorer(game.root), game.latest("french"), contents(game.root / "steps")

    @examples(8)
    @given(st.lists(ABSENCES | ABSENCES | QUESTIONS, min_size=1, max_size=3), DEADLINES)
    def asked(lines, deadline):
        restore()
        time.moment, game.deadline = START + 60, deadline
        game.configure()
        outcome("submit", game.root, "-", input=bytes(reply(report, "\n".join([*lines, "end"]))))
        assert any(each["To"] == report["To"] for each in collect(game.root))
        time.passes(14 * DAY + 60)
        assert "is away" not in outcome("status", game.root)[1]
        assert contents(game.root / "steps") == steps
        assert outcome("mail", game.root)[0]

    asked()


def test_any_ruling_is_told_to_the_players_or_changes_nothing(club):
    game = club()
    restore, said = restorer(game.root), SCRAPS | st.text(max_size=20)
    whom = st.sampled_from(["french", "FRENCH", "umpire", "", "é"])

    @examples(5)
    @given(
        st.tuples(st.just("announce"), st.just("--to"), whom, st.just("--"), said)
        | st.tuples(st.just("extend"), st.just("--for"), whom, st.just("--by"), st.sampled_from(["1s", "520 weeks"]))
        | st.tuples(st.just("suspend"), st.just("--reason"), said)
    )
    def ruled(command):
        restore()
        is_done, _ = outcome(command[0], game.root, *command[1:])
        assert is_done == any(each["X-Pbem-Seat"] == "french" for each in collect(game.root))
        assert outcome("mail", game.root)[0] and outcome("log", game.root, "--as", "french")[0]

    ruled()


def test_damaged_announcements_are_refused_by_name_or_shown(club):
    game = club()
    game.command("announce", "Bonne chance.")
    path = game.root / "announcements.json"
    sound = path.read_bytes()
    path.unlink()
    (game.root / "private/mail/journal.json").unlink()
    game.run()
    restore = restorer(game.root)

    @examples(5)
    @given(alterations(sound) | damaged(sound))
    def read(data):
        restore()
        path.write_bytes(data)
        for command in ("log", "mail"):
            is_read, said = outcome(command, game.root)
            assert is_read or path.name in said

    read()
