"""When a block loses its square, and when it has a new chance to form one (nap-square)."""

from pbem.rules.napoleon.corrections import SQUARE_HOLDS
from pbem.rules.napoleon.model.blocks import strongest_first
from pbem.rules.napoleon.model.events import Manoeuvred
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.position import Battle


def loosen(field: Field, battle: Battle) -> None:
    """Give the blocks that are no longer engaged a new chance to form square, for when they next are."""
    for block in field.position.blocks:
        if block.at == battle.town and not field.engaged_with(block):
            block.stood = False
            if not field.play.applies(SQUARE_HOLDS):
                block.square = False


def break_squares(field: Field, side: str) -> None:
    """Begin a side's battle turn: those of its squares that no enemy engages are broken."""
    if not field.play.applies(SQUARE_HOLDS):
        return
    for battle in field.position.battles:
        for block in strongest_first(field.at(battle.town, side)):
            if block.square and block.post and not field.engaged_with(block):
                block.square = block.stood = False
                field.emit(
                    Manoeuvred(
                        rule="nap-square",
                        side=side,
                        units=(block.id,),
                        town=battle.town,
                        face=block.face,
                        deed="unsquare",
                        column=block.post,
                    )
                )
