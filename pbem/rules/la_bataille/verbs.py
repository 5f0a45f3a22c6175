"""La Bataille's orders, standing orders and words for formations."""

from collections.abc import Sequence
from typing import Any, cast, get_args

from msgspec.structs import replace

from pbem.engine.language import Verb, VerbClause
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import OrderKind
from pbem.engine.refusals import MALFORMED
from pbem.engine.standing import Topic
from pbem.notation.text import fold
from pbem.notation.words import Words
from pbem.rules.common.drill import verbs as drill
from pbem.rules.common.drill.language import DrillLanguage
from pbem.rules.common.drill.orders import (
    CHARGE,
    MELEE,
    MOVEMENT,
    OFFENSIVE_FIRE,
    Assault,
    Charge,
    Extend,
    Face,
    Fire,
    Follow,
    Go,
    MarchOrder,
    Move,
    Side,
)
from pbem.rules.common.drill.standing_orders import FIRE_CHOICES, FIRE_TOPIC, SWITCH
from pbem.rules.la_bataille.charge.charges import obey_charge, rehearse_charge
from pbem.rules.la_bataille.fire.phases import rehearse_fire
from pbem.rules.la_bataille.leaders.followers import obey_follow, rehearse_follow
from pbem.rules.la_bataille.melee.assaults import rehearse_assault
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.options import PREMIER
from pbem.rules.la_bataille.model.units import Formation
from pbem.rules.la_bataille.movement.forced_marches import Force, obey_force, rehearse_force
from pbem.rules.la_bataille.movement.march_orders import obey_march, rehearse_march
from pbem.rules.la_bataille.movement.moves import obey_move, rehearse_move


def _read_face(language: DrillLanguage, words: Words) -> Move:
    """A turn, with the hex to wheel on if one follows."""
    order = cast(Move, drill.FACE.read(language, words))
    if not words.accept("on"):
        return order
    pivot = language.read_hex(words)
    return Move(text=f"{order.text} on {pivot}", acts=(replace(cast(Face, order.acts[0]), pivot=pivot),))


def _read_extend(language: DrillLanguage, words: Words) -> Move:
    words.accept("to")
    words.accept("the", "its")
    for side in get_args(Side):
        if words.accept(side):
            return Move(text=f"extend {side}", acts=(Extend(side=side),))
    raise MALFORMED(what='"extend" needs a side.', hint='Write "extend right" or "extend left", as the line faces.')


def _read_close(language: DrillLanguage, words: Words) -> Move:
    words.accept("up")
    return Move(text="close", acts=(Extend(),))


def _read_drag(language: DrillLanguage, words: Words) -> Move:
    words.accept("to")
    name = language.read_hex(words)
    return Move(text=f"drag {name}", acts=(Go(to=name, dragged=True),))


def _read_force(language: DrillLanguage, words: Words) -> Force:
    if words.peek() == "march" and words.peek(1) in ("", "and", *language.verbs):  # "force march", with no goal
        words.take()
    return Force(text="force")


def _read_charge(language: DrillLanguage, words: Words) -> Charge:
    """A charge, with "unless square" before or after its `via`."""
    order = cast(Charge, drill.CHARGE.read(language, words))
    if not words.accept("unless"):
        return order
    words.accept("in")
    if language.formations.get(fold(words.take())) != Formation.CARRE:
        raise MALFORMED(what="A charge can pull up only before a carre.", hint="Write: charge TARGET unless square")
    if not order.via and words.accept("via"):
        via = tuple(step.to for step in language.read_steps(words))
        order = replace(order, text=f"{order.text} via {' '.join(via)}", via=via)
    return replace(order, text=f"{order.text} unless square", unless_square=True)


_FACE = Verb(*drill.FACE.words, "wheel", "wheels", read=_read_face)
_CHARGE = Verb(*drill.CHARGE.words, read=_read_charge)
_FORCE = Verb("force", "forces", "force-march", read=_read_force, options=[PREMIER.name])
_OWN_MOVES = (
    Verb("extend", "extends", "extended", read=_read_extend, options=[PREMIER.name]),
    Verb("close", "closes", read=_read_close, options=[PREMIER.name]),
    Verb("drag", "drags", read=_read_drag, options=[PREMIER.name]),
)

ORDER_KINDS: tuple[OrderKind[Field, Any], ...] = (
    OrderKind(
        Move,
        MOVEMENT,
        [drill.MOVE, _FACE, drill.FORM, drill.LIMBER, drill.UNLIMBER, drill.ENTER, drill.HALT, *_OWN_MOVES],
        rehearse=rehearse_move,
        obey=obey_move,
    ),
    OrderKind(MarchOrder, MOVEMENT, [drill.MARCH], rehearse=rehearse_march, obey=obey_march),
    OrderKind(Follow, MOVEMENT, [drill.FOLLOW], rehearse=rehearse_follow, obey=obey_follow),
    OrderKind(Force, MOVEMENT, [_FORCE], rehearse=rehearse_force, obey=obey_force),
    OrderKind(Fire, OFFENSIVE_FIRE, [drill.FIRE], rehearse=rehearse_fire),
    OrderKind(Assault, MELEE, [drill.ASSAULT], rehearse=rehearse_assault),
    OrderKind(Charge, CHARGE, [_CHARGE], rehearse=rehearse_charge, obey=obey_charge),
)

TOPICS = (
    Topic(
        "square",
        "square always|charged|never",
        "always",
        "Whether infantry in the open tries for a carré when it sees a charge: at any, only as its target, or never.",
        synonyms=("carre",),
    ),
    FIRE_TOPIC,
    Topic("reaction", "reaction on|off", "on", "Whether fresh cavalry counter-charges."),
    Topic("opportunity", "opportunity on|off", "off", "Whether fresh cavalry charges an enemy that moves close."),
    Topic(
        "retire",
        "retire on|off",
        "on for skirmishers, off for cavalry",
        "Whether skirmishers, and cavalry facing infantry, retire before melee.",
    ),
    Topic("retreat", "retreat toward HEX", "straight away from the threat", "Which of equally good paths it takes."),
)

_SYNONYMS = {"square": Formation.CARRE, "skirmishers": Formation.SKIRMISH, "skirmishing": Formation.SKIRMISH}


class BattleLanguage(DrillLanguage):
    formations = {word: formation.value for word, formation in ({f.value: f for f in Formation} | _SYNONYMS).items()}
    states = formations | {"disordered": "disordered", "routed": "routed"}
    choices = {
        "square": {"always": "always", "on": "always", "charged": "charged", "never": "never", "off": "never"},
        "fire": FIRE_CHOICES,
        **dict.fromkeys(("reaction", "opportunity", "retire"), SWITCH),
    }

    def read_line(self, clauses: Sequence[VerbClause], of_group: bool) -> list[UnitOrder]:
        """The line's orders, with any forced march before the move that it lengthens."""
        return sorted(super().read_line(clauses, of_group), key=lambda order: not isinstance(order, Force))
