"""An intervention in the few fixed words by which a guest agrees to it. They are stored, and so never change."""

from pbem.engine.acts import Amend, AnyIntervention, End, Replace, Rewind, Upgrade


def deed_of(act: AnyIntervention, by_computer: bool = False) -> str:
    """`by_computer`: the computer takes a guest's seat, which then has no say in the dice."""
    match act:
        case Amend():
            values = (f"{name}={value}" for name, value in sorted(act.values.items()))
            return " ".join(filter(None, ["amend", act.what, act.name, *values]))
        case Rewind():
            return f"rewind to {act.to}"
        case End():
            return f"end with winner {act.winner}" if act.winner else "end as a draw"
        case Replace():
            return f"replace {act.commander} by the computer" if by_computer else f"replace {act.commander}"
        case Upgrade():
            return f"upgrade to version {act.new}"
