"""Napoleon's orders, and the verbs that give them.

A verb is listed with the order that it usually gives. In battle, `move left` is a deployment and `hold` is a
deed; before it, `deploy TOWN` is a placement. The text of a move or of a deed is made from the whole line.
"""

from functools import partial
from typing import Any

from pbem.engine.language import Verb
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import OrderKind
from pbem.engine.refusals import MALFORMED
from pbem.notation.words import Words
from pbem.rules.napoleon.battle.rehearsals import rehearse_deploy, rehearse_fight, rehearse_reinforce, rehearse_retreat
from pbem.rules.napoleon.campaign.set_up import rehearse_placement
from pbem.rules.napoleon.language import TOWARD, CampaignLanguage, at_post, read_post
from pbem.rules.napoleon.model.field import Field
from pbem.rules.napoleon.model.orders import (
    COMBAT,
    DEPLOYMENT,
    MOVEMENT,
    REINFORCEMENT,
    RETREAT,
    SET_UP,
    Deed,
    Deploy,
    Fight,
    Move,
    Placement,
    Reinforce,
    Retreat,
)
from pbem.rules.napoleon.movement.moves import rehearse_move


def _read_place(language: CampaignLanguage, words: Words) -> Placement:
    words.accept(*TOWARD)
    town = language.read_town(words)
    return Placement(text=f"place {town}", town=town)


def _read_move(language: CampaignLanguage, words: Words, forced: bool = False) -> UnitOrder:
    if at_post(words):
        return _read_deploy(language, words)
    words.accept("march", "move")
    words.accept("to")
    towns = language.read_towns(words, "via", "force", "forced")
    if words.accept("via"):
        towns = language.read_towns(words, "force", "forced") + towns
    forced = words.accept("force", "forced") or forced
    words.accept("march")
    return Move(towns=tuple(towns), forced=forced)


def _read_hold(language: CampaignLanguage, words: Words) -> Move | Fight:
    return Fight() if language.in_battle else Move()


def _read_deploy(language: CampaignLanguage, words: Words) -> UnitOrder:
    if words and not (at_post(words) or language.in_battle):
        return _read_place(language, words)
    post = read_post(words)
    return Fight(deeds=(Deed(post),)) if language.in_battle_turn else Deploy(text=f"deploy {post}", post=post)


def _read_engage(language: CampaignLanguage, words: Words) -> Fight:
    return Fight(deeds=(Deed(read_post(words)), Deed.ENGAGE) if words else (Deed.ENGAGE,))


def _read_withdraw(language: CampaignLanguage, words: Words) -> Fight:
    if words and not at_post(words):
        raise MALFORMED(what="A block withdraws on the battle board.", hint="To leave it, write: retreat TOWN")
    return Fight(deeds=(Deed(read_post(words)) if words else Deed.WITHDRAW,))


def _read_fire(language: CampaignLanguage, words: Words) -> Fight:
    if words:
        raise MALFORMED(what="Fire takes no target: hits fall on the strongest enemy.", hint="Write: fire")
    return Fight(deeds=(Deed.FIRE,))


def _read_form(language: CampaignLanguage, words: Words) -> Fight:
    if words and not words.accept("square", "carre"):
        raise MALFORMED(what="Only a square can be formed.", hint="Write: form square")
    return Fight(deeds=(Deed.SQUARE,))


def _read_retreat(language: CampaignLanguage, words: Words) -> Retreat:
    words.accept(*TOWARD)
    town = language.read_town(words) if words else None
    return Retreat(text=f"retreat {town}" if town else "retreat", to=town)


def _read_reinforce(language: CampaignLanguage, words: Words) -> Reinforce:
    words.accept(*TOWARD)
    town = language.read_town(words) if words else None
    return Reinforce(text=f"reinforce {town}" if town else "reinforce", town=town)


_MOVING = [
    Verb("move", "march", read=_read_move),
    Verb("force", "forced", read=partial(_read_move, forced=True)),
    Verb("hold", "halt", read=_read_hold),
]
_FIGHTING = [
    Verb("engage", "charge", read=_read_engage),
    Verb("withdraw", "disengage", read=_read_withdraw),
    Verb("fire", read=_read_fire),
    Verb("form", "square", "carre", read=_read_form),
]

ORDER_KINDS: tuple[OrderKind[Field, Any], ...] = (
    OrderKind(Placement, SET_UP, [Verb("place", read=_read_place)], rehearse=rehearse_placement),
    OrderKind(Move, MOVEMENT, _MOVING, rehearse=rehearse_move),
    OrderKind(Deploy, DEPLOYMENT, [Verb("deploy", read=_read_deploy)], rehearse=rehearse_deploy),
    OrderKind(Fight, COMBAT, _FIGHTING, rehearse=rehearse_fight),
    OrderKind(Retreat, RETREAT, [Verb("retreat", read=_read_retreat)], rehearse=rehearse_retreat),
    OrderKind(Reinforce, REINFORCEMENT, [Verb("reinforce", read=_read_reinforce)], rehearse=rehearse_reinforce),
)
