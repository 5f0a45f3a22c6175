"""The warning of guns that have a target, and no order to fire (choice-at-will)."""

from collections.abc import Mapping

from pbem.board.hexes import Hex
from pbem.engine.prose import listing


def silence_warning(targets: Mapping[str, Hex], mend: str) -> list[str]:
    """The warning, if there are any `targets`: by each battery's name, the hex that it could fire at.

    `mend` says how to order the fire of one turn, with `{}` for a battery's name.
    """
    if not targets:
        return []
    silent = listing(f"{battery} (which could fire at {name})" for battery, name in targets.items())
    first = next(iter(targets))
    lasting = f'once and for all "standing {first} fire at-will"'
    return [f"With no order to fire, {silent} will stay silent. {mend.format(first)}, or {lasting}."]
