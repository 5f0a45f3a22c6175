"""The chain of command: formations within formations."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

from pbem.engine.names import name_fault
from pbem.notation.text import fold


class _Body(Protocol):
    part_of: str


class _Member(Protocol):
    id: str
    name: str
    side: str
    command: str


def chain_of_command(formations: Mapping[str, _Body], name: str) -> tuple[str, ...]:
    """A formation and those that it is part of, smallest first."""
    chain: list[str] = []
    while name in formations and name not in chain:
        chain.append(name)
        name = formations[name].part_of
    return tuple(chain)


def chain_faults(formations: Mapping[str, _Body], units: Iterable[_Member]) -> Iterator[str]:
    """Names that an order could not tell apart, loops, and formations that mix the sides."""
    yield from (f"formations.{name}: {fault}" for name in formations if (fault := name_fault(name)))
    names: dict[tuple[str, str], str] = {}
    sides: dict[str, str] = {}
    for unit in units:
        chain = chain_of_command(formations, unit.command)
        if fault := name_fault(unit.name):
            yield f"units.{unit.id}: {fault}"
        for label, place in ((unit.name, f"units.{unit.id}"), *((name, f"formations.{name}") for name in chain)):
            if names.setdefault((unit.side, fold(label)), place) != place:
                yield f"{place}: has the same name as {names[unit.side, fold(label)]}"
        if chain and formations[chain[-1]].part_of:
            yield f"formations.{chain[-1]}: is part of itself"
        for name in chain:
            if sides.setdefault(name, unit.side) != unit.side:
                yield f"units.{unit.id}.command: {name} belongs to the other side"
