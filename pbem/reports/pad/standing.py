"""The standing orders that the pad offers, which are read off each topic's published usage."""

import re
from collections.abc import Iterator
from typing import Any

from pbem.engine.reader import Reader
from pbem.engine.seats import ALL
from pbem.engine.standing import Topic
from pbem.engine.unit_options import ANYWHERE
from pbem.notation.blocks import Statement

_PLACE = re.compile(r"\b(HEX|TOWN)\b(\.\.\.)?")


def _values(topic: Topic, reader: Reader, some_place: str) -> Iterator[str]:
    """The values that need nothing filled in but a place, and that the language accepts."""
    alternatives = re.split(r"[|\[\]]", topic.usage.partition(" ")[2])
    for value in dict.fromkeys((*(_PLACE.sub(ANYWHERE, each).strip() for each in alternatives), *topic.samples)):
        line = f"standing {ALL} {topic.name} {value.replace(ANYWHERE, some_place)}"
        if value and value == value.lower() and not reader.read(Statement(1, line)).refusal:
            yield value


def topics_of(reader: Reader, some_place: str) -> list[dict[str, Any]]:
    return [
        {
            "name": topic.name,
            "usage": topic.usage,
            "default": topic.default,
            "meaning": topic.meaning.replace("`", '"'),
            "values": list(_values(topic, reader, some_place)),
        }
        for topic in reader.rules.topics
    ]
