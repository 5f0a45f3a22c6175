"""The verbs of movement, formation, fire and assault. A rule set gives each to one of its kinds of order."""

from collections.abc import Iterator
from functools import partial

from pbem.engine.language import Verb
from pbem.engine.refusals import MALFORMED
from pbem.notation.words import Words
from pbem.rules.common.drill.language import DrillLanguage
from pbem.rules.common.drill.movement_clauses import follows_badly
from pbem.rules.common.drill.orders import (
    Assault,
    Charge,
    Enter,
    Face,
    Fire,
    Follow,
    Form,
    Go,
    March,
    MarchOrder,
    Move,
    Target,
)


def _read_move(language: DrillLanguage, words: Words) -> Move | Follow:
    if words.accept("with"):
        return _read_follow(language, words)
    steps, march, text = _read_way(language, words)
    if march.safely:
        raise MALFORMED(what='Only a march can be made "safely".', hint=f"Write: UNIT march {text}")
    change = [Form(formation=march.formation)] if march.formation else []
    return Move(text=f"move {text}", acts=(*change, *steps))


def _read_march(language: DrillLanguage, words: Words) -> MarchOrder | Follow:
    if words.accept("with"):
        return _read_follow(language, words)
    _, march, text = _read_way(language, words)
    return MarchOrder(text=f"march {text}", march=march)


def _read_way(language: DrillLanguage, words: Words) -> tuple[list[Go], March, str]:
    """The words "HEX... [in FORMATION] [safely]" as steps, as a march, and in standard spelling."""
    safely = words.accept("safely")
    steps = language.read_steps(words)
    safely |= words.accept("safely")
    formation = language.read_formation(words) if words.accept("in") else None
    safely |= words.accept("safely")
    text = " ".join(f"to {step.to}" if step.routed else step.to for step in steps)
    if formation:
        text += f" in {formation}"
    march = March(goals=tuple(step.to for step in steps), formation=formation, safely=safely)
    return steps, march, f"{text} safely" if safely else text


def _read_follow(language: DrillLanguage, words: Words) -> Follow:
    if not words:
        raise follows_badly()
    escort = language.names.either(words.take(), friendly=True)
    return Follow(text=f"follow {escort.name}", escort=escort.id)


def _read_face(language: DrillLanguage, words: Words) -> Move:
    if words.accept("toward", "towards") or language.location(words.peek()):
        face = Face(toward=language.read_hex(words))
    else:
        face = Face(facing=language.read_facing(words))
    return Move(text=f"face {face.toward or face.facing}", acts=(face,))


def _read_form(language: DrillLanguage, words: Words) -> Move:
    formation = language.read_formation(words)
    return _read_change(f"form {formation}", formation, language, words)


def _read_change(text: str, formation: str, language: DrillLanguage, words: Words) -> Move:
    """A change to this formation, with the facing that may follow its name."""
    words.accept("facing")
    facing = language.read_facing(words) if language.has_more(words) else None
    return Move(text=f"{text} {facing}" if facing else text, acts=(Form(formation=formation, facing=facing),))


def _read_enter(language: DrillLanguage, words: Words) -> Move:
    words.accept("at")
    at = language.read_hex(words) if language.has_more(words) else None
    return Move(text=f"enter {at}" if at else "enter", acts=(Enter(at=at),))


def _read_halt(language: DrillLanguage, words: Words) -> Move:
    return Move(text="halt")


def _read_charge(language: DrillLanguage, words: Words) -> Charge:
    language.skip(words, "at", "on")
    target = language.read_target(words, "charge")
    via = tuple(step.to for step in language.read_steps(words)) if words.accept("via") else ()
    text = f"charge {language.spelled(target)}"
    return Charge(text=f"{text} via {' '.join(via)}" if via else text, target=target, via=via)


def _read_fire(language: DrillLanguage, words: Words) -> Fire:
    targets = tuple(_read_targets(language, words, "fire"))
    return Fire(text=" ".join(["fire", *map(language.spelled, targets)]), targets=targets)


def _read_assault(language: DrillLanguage, words: Words) -> Assault:
    target = next(_read_targets(language, words, "assault"), None)
    return Assault(text=f"assault {language.spelled(target)}" if target else "assault", target=target)


def _read_targets(language: DrillLanguage, words: Words, verb: str) -> Iterator[Target]:
    """The targets of a clause, each read only when it is asked for. There are none in "fire at will"."""
    language.skip(words, "at", "on")
    language.skip(words, "will")
    while language.has_more(words):
        words.accept("and")
        yield language.read_target(words, verb)


MOVE = Verb("move", "moves", "advance", read=_read_move)
FACE = Verb("face", "faces", "facing", read=_read_face)
FORM = Verb("form", "forms", read=_read_form)
LIMBER = Verb("limber", "limbers", read=partial(_read_change, "limber", "limbered"))
UNLIMBER = Verb("unlimber", "unlimbers", read=partial(_read_change, "unlimber", "unlimbered"))
ENTER = Verb("enter", "enters", read=_read_enter)
HALT = Verb("halt", "halts", "hold", read=_read_halt)
MARCH = Verb("march", "marches", read=_read_march)
FOLLOW = Verb("follow", "follows", read=_read_follow)
CHARGE = Verb("charge", "charges", read=_read_charge)
FIRE = Verb("fire", "fires", read=_read_fire)
ASSAULT = Verb("assault", "assaults", "attack", read=_read_assault)
