"""What the fuzz tests share. Each is quick under the usual profile, and `make fuzz` runs it at length."""

import json
import shutil

from click.testing import CliRunner
from hypothesis import settings
from hypothesis import strategies as st

from pbem.cli.main import main

SCENARIOS = ["gemioncourt", "waterloo-1815", "shevardino", "jena-auerstedt", "raevsky"]
SCALE = settings().max_examples // 100
"""1, but under the `long` profile."""


def examples(quick):
    return settings(max_examples=quick * SCALE)


def outcome(*arguments, input=None):
    """Whether a command succeeded, and what it printed. A fault of pbem's own fails the test."""
    result = CliRunner(env={"PBEM_DEBUG": "1"}).invoke(main, [str(a) for a in arguments], input, catch_exceptions=False)
    assert result.exit_code in (0, 1), result.output
    assert "fault of its own" not in result.output
    assert result.exit_code == 0 or result.output.strip(), "it was refused without a word"
    return result.exit_code == 0, result.output


@st.composite
def damaged(draw, data):
    """The bytes with a few stretches cut out, doubled or written over."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        end = start + draw(st.sampled_from([0, 1, 2, 4, 30, len(data)]))
        data = data[:start] + draw(st.just(data[start:end] * 2) | st.binary(max_size=6)) + data[end:]
    return data


def places_in(value, path=()):
    """The path to every value within a decoded document."""
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [found for key, each in items for found in [(*path, key), *places_in(each, (*path, key))]]


DROP = object()


def changed(value, path, new):
    """A copy with one value replaced, or dropped."""
    copy = value.copy()
    if path[1:]:
        copy[path[0]] = changed(value[path[0]], path[1:], new)
    elif new is DROP:
        del copy[path[0]]
    else:
        copy[path[0]] = new
    return copy


JSON_VALUES = st.sampled_from(
    [DROP, None, True, 0, -1, 3, 10**6, 10**30, 1.5, "", "x", "0101", "\0", [], [[]], ["x"], {}]
)


def alterations(data):
    """Of a JSON file. Each key is as likely as any other, however many units have it."""
    document, by_keys = json.loads(data), {}
    for path in places_in(document):
        by_keys.setdefault(tuple(key for key in path if isinstance(key, str))[:5], []).append(path)
    paths = st.sampled_from(list(by_keys.values())).flatmap(st.sampled_from)
    return st.builds(lambda path, new: json.dumps(changed(document, path, new)).encode(), paths, JSON_VALUES)


def restorer(folder):
    """A function that puts a folder back as it is now."""
    saved = shutil.copytree(folder, folder.with_name(f"{folder.name}-as-it-was"))

    def restore():
        shutil.rmtree(folder)
        shutil.copytree(saved, folder)

    return restore
