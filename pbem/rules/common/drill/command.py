"""The chain of command: formations within formations."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from pbem.board.hexes import Grid
from pbem.engine.names import name_fault, naming_faults
from pbem.limits import CHAIN_OF_COMMAND


class Body(Protocol):
    part_of: str


class _Member(Protocol):
    id: str
    name: str
    side: str
    command: str


def chain_of_command(formations: Mapping[str, Body], name: str) -> tuple[str, ...]:
    """A formation and those that it is part of, smallest first."""
    chain: list[str] = []
    while name in formations and name not in chain and len(chain) < CHAIN_OF_COMMAND:
        chain.append(name)
        name = formations[name].part_of
    return tuple(chain)


def chain_faults(
    formations: Mapping[str, Body], units: Sequence[_Member], grid: Grid, sides: Sequence[str]
) -> Iterator[str]:
    """The faults of a chain of command: names that an order could not tell apart, loops, and mixed sides."""
    chains = {name: chain_of_command(formations, name) for name in formations}
    for name, chain in chains.items():
        if above := formations[chain[-1]].part_of:
            if above == name:
                yield f"formations.{name}.part_of: makes it part of itself"
            elif above not in chain and len(chain) == CHAIN_OF_COMMAND:
                yield f"formations.{name}.part_of: the limit is {CHAIN_OF_COMMAND} formations one within another"
    yield from naming_faults(units, lambda unit: chains.get(unit.command, ()), grid)
    side_of: dict[str, str] = {}
    for unit in (each for each in units if each.side in sides):  # a mistyped side is a fault of its own
        for name in chains.get(unit.command, ()):
            if side_of.setdefault(name, unit.side) != unit.side:
                yield f"units.{unit.id}.command: {name} belongs to the other side. Give this side's another name"
    unused = (name for name in formations if name not in side_of)
    yield from (f"formations.{name}: {fault}" for name in unused if (fault := name_fault(name, grid)))
