import pytest
from hypothesis import HealthCheck, settings

from support.commands import pbem

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.register_profile("long", settings.get_profile("seeded"), derandomize=False, max_examples=7000, print_blob=True)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_public_relay(monkeypatch):
    """No test may reach a real relay, even by forgetting to name its own."""
    monkeypatch.setattr("pbem.desk.hosted.relays.PUBLIC_RELAYS", ())


@pytest.fixture(autouse=True)
def no_system_store(monkeypatch):
    """Nor may any touch the passwords of whoever runs it."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")


@pytest.fixture(autouse=True)
def mailed_pad(monkeypatch, request):
    """It takes seconds to make, so only the pad's own tests mail the real one."""
    if request.path.parent.name != "pad":
        monkeypatch.setattr("pbem.desk.outgoing.reports.pad_html", lambda rules, view, mailto: "a pad")


FIELD = """
rules = "la-bataille"
turns = 6

[map]
size = [16, 24]
terrain.woods = ["0113..0214"]

[formations]
Foy = {}
Jamin = { part_of = "Foy" }

[units]
"1/92" = { side = "french", command = "Jamin", at = "0512" }
"2/92" = { side = "french", command = "Jamin", at = "0712" }
"1/Léger" = { side = "french", command = "Foy", at = "0912" }
Foy-Art = { side = "french", arm = "artillery", command = "Foy", at = "1112" }
8Cuir = { side = "french", arm = "cavalry", weight = "heavy", at = "1314" }
Gordons = { name = "1/92", side = "allied", at = "0507", facing = 6 }
"1/42" = { side = "allied", command = "Pack", at = "1107", facing = 6 }
"""


@pytest.fixture
def field(tmp_path):
    """A scenario file with room to manoeuvre, and a 1/92 on each side."""
    path = tmp_path / "field.toml"
    path.write_text(FIELD, encoding="utf-8")
    return path


@pytest.fixture
def game(tmp_path, field):
    """The folder of a new practice game, `qb1`, of that scenario."""
    pbem("new", tmp_path / "qb1", "--scenario", field, "--seed", "tests")
    return tmp_path / "qb1"


@pytest.fixture
def hasty_general(monkeypatch):
    """The general searches as ever, but among two candidates, with one playout of each."""
    monkeypatch.setattr("pbem.engine.search._MOST_PLAYOUTS", 2)
