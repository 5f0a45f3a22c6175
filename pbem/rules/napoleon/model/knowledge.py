"""What a reader knows of a campaign (fog), and a position imagined from that."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import asdict, replace

from pbem.engine.place import Place
from pbem.engine.seats import Piece, Seat
from pbem.rules.napoleon.model.blocks import COLUMNS, SIDES, Army, Block, Face, Fate, Post, Town
from pbem.rules.napoleon.model.position import Battle, Position, Setting

STATES = ("square", "engaged", "battle")


class Force(Struct, frozen=True, kw_only=True, order=True, omit_defaults=True, forbid_unknown_fields=True):
    """Enemy blocks that show only their backs. A `town` of "" is off the map."""

    town: Town
    army: Army
    where: str = ""
    """Their post in a battle, or their fate; or nothing."""
    count: int


class Shown(Struct, frozen=True, order=True, forbid_unknown_fields=True):
    """The face of an enemy block in a column of a battle."""

    town: Town
    face: Face


class Knowledge(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    setting: Setting
    mover: str
    battles: list[Battle]
    blocks: list[Block]
    """The blocks known in full: the reader's side, or all for the umpire."""
    forces: list[Force]
    shown: list[Shown]


def known_to(position: Position, reader: Seat) -> Knowledge:
    joined = {battle.town for battle in position.battles if len(battle.deployed) == len(SIDES)}
    forces: Counter[tuple[Town, Army, str]] = Counter()
    shown = []
    for block in position.blocks:
        if reader.knows_secrets_of(block.side):
            continue
        if block.at in joined and block.post in COLUMNS:
            shown.append(Shown(block.town, block.face))
        else:
            forces[block.at or "", block.army, block.fate or block.post or ""] += 1
    return Knowledge(
        setting=position.setting,
        mover=position.mover,
        battles=position.battles,
        blocks=[block for block in position.blocks if reader.knows_secrets_of(block.side)],
        forces=sorted(Force(town=town, army=army, where=where, count=n) for (town, army, where), n in forces.items()),
        shown=sorted(shown),
    )


def _stand_ins(known: Knowledge) -> list[Block]:
    """A nameless block for each that is not known in full. A hidden one is taken for infantry of strength 3."""
    blocks = [Block(id="", name="", side=s.face.army.side, at=s.town, **asdict(s.face)) for s in known.shown]
    for force in known.forces:
        post = Post(force.where) if force.where and force.town else None
        fate = Fate(force.where) if force.where and not force.town else None
        model = Block(
            id="", name="", side=force.army.side, army=force.army, at=force.town or None, post=post, fate=fate
        )
        blocks += [replace(model) for _ in range(force.count)]
    for number, block in enumerate(blocks):
        block.id = f"unknown {number}"
    return blocks


def imagine(known: Knowledge) -> Position:
    battles = [battle.duplicate() for battle in known.battles]
    blocks = [replace(block) for block in known.blocks] + _stand_ins(known)
    return Position(setting=known.setting, blocks=blocks, mover=known.mover, battles=battles)


def groups_of(block: Block) -> tuple[str, ...]:
    """The names by which a block can be ordered along with others."""
    names = (block.command, block.post, "guns" if block.is_guns else block.arm, block.army)
    return tuple(str(name) for name in names if name)


def pieces_in(known: Knowledge, place: Place) -> list[Piece]:
    blocks = [*known.blocks, *(block for block in _stand_ins(known) if block.at)]
    contested = {(block.at, block.post) for block in blocks if block.forward}
    forward = {(block.at, block.post, block.side) for block in blocks if block.forward}
    found = []
    for block in blocks:
        engaged = block.forward or (
            (block.at, block.post) in contested and (block.at, block.post, block.side) not in forward
        )
        states = tuple(state for state, holds in zip(STATES, (block.square, engaged, block.post), strict=True) if holds)
        absence = f"is out of play ({block.fate})" if block.fate else ""
        found.append(
            Piece(block.id, block.name, block.side, block.at, groups_of(block) if block.name else (), states, absence)
        )
    return found
