"""The verbs that every odds-table game has, and the kinds of order that they give."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn, TypeVar

from msgspec.structs import replace

from pbem.engine.language import Verb
from pbem.engine.orders import UnitOrder
from pbem.engine.phases import OrderKind, Rehearsed
from pbem.engine.refusals import MALFORMED
from pbem.notation.words import Words
from pbem.rules.common.odds_table.combat.attacks import Attacks
from pbem.rules.common.odds_table.combat.declarations import rehearse_attack
from pbem.rules.common.odds_table.language import OddsTableLanguage, out_of_sequence
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.orders import COMBAT, MOVEMENT, AttackOrder, Go, March, Move
from pbem.rules.common.odds_table.movement.moves import Movement
from pbem.rules.common.odds_table.wording.receipts import march_manner

M = TypeVar("M", bound=Movement)
AnOrder = TypeVar("AnOrder", bound=UnitOrder)

_FILLERS = ("at", "by", "from")


def _read_enter(language: OddsTableLanguage, words: Words) -> Move:
    words.accept(*_FILLERS)
    entry = language.read_hex(words)
    return Move(text=f"enter {entry}", enter=entry, steps=(Go(entry),))


def _read_move(language: OddsTableLanguage, words: Words) -> Move:
    words.accept(*_FILLERS)
    steps = _read_steps(language, words, "safely")
    if words.accept("safely"):
        raise MALFORMED(what='Only a march goes "safely".', hint=f"Write: march to {steps[-1].to} safely")
    return Move(text=_spelled("move", steps), steps=steps)


def _read_exit(language: OddsTableLanguage, words: Words) -> Move:
    words.accept(*_FILLERS)
    steps = _read_steps(language, words) if words else ()
    return Move(text=_spelled("exit", steps), steps=steps, exit=True)


def _read_halt(language: OddsTableLanguage, words: Words) -> Move:
    words.accept(*_FILLERS)
    return Move(text="halt")


def _read_march(language: OddsTableLanguage, words: Words) -> March:
    safely = words.accept("safely")
    words.accept(*_FILLERS)
    steps = _read_steps(language, words, "safely")
    safely = words.accept("safely") or safely
    text = _spelled("march", steps) + march_manner(safely, exiting=False)
    return March(text=text, goals=tuple(step.to for step in steps), lasting=True, safely=safely)


def _read_steps(language: OddsTableLanguage, words: Words, *stops: str) -> tuple[Go, ...]:
    return tuple(Go(name, routed) for name, routed in language.read_path(words, *stops))


def _spelled(verb: str, steps: Sequence[Go]) -> str:
    return " ".join([verb, *(f"to {step.to}" if step.routed else step.to for step in steps)])


def _read_attack(language: OddsTableLanguage, words: Words) -> AttackOrder:
    return _read_aimed("attack", language, words) if words else AttackOrder(text="attack")


def _read_bombard(language: OddsTableLanguage, words: Words) -> AttackOrder:
    return replace(_read_aimed("bombard", language, words), at_range=True)


def _read_aimed(verb: str, language: OddsTableLanguage, words: Words) -> AttackOrder:
    """An attack on one or more targets, with the wishes that may follow them."""
    targets = dict([language.read_target(words, verb)])
    while words and not language.at_wishes(words):
        words.accept("and")
        targets.update([language.read_target(words, verb)])
    wishes, spelled = language.read_wishes(words)
    text = " ".join([verb, ", ".join(targets.values()), *spelled])
    return AttackOrder(text=text, targets=tuple(targets), wishes=wishes)


def _read_advance(language: OddsTableLanguage, words: Words) -> NoReturn:
    """Refuse `advance` as a clause of its own. After an attack, it is read as one of the attacker's wishes."""
    raise out_of_sequence()


def movement_order(
    order_type: type[AnOrder],
    verbs: Sequence[Verb[Any]],
    movement: Callable[[Any], M],
    obey: Callable[[M, AnOrder], None],
) -> OrderKind[Any, AnOrder]:
    """A kind of order for the movement phase, which is rehearsed by obeying it on the imagined field."""

    def rehearse(field: Field, order: AnOrder) -> Rehearsed:
        rules = movement(field)
        return rules.rehearse(order, partial(obey, rules))

    return OrderKind(order_type, MOVEMENT, verbs, rehearse, obey=lambda field, order: obey(movement(field), order))


def shared_orders(
    movement: Callable[[Any], Movement], attacks: Callable[[Any], Attacks]
) -> tuple[OrderKind[Any, Any], ...]:
    """The orders to move, march and attack, by a rule set's own subclasses of `Movement` and `Attacks`."""
    moving = [
        Verb("enter", "enters", read=_read_enter),
        Verb("move", "moves", read=_read_move),
        Verb("exit", "exits", read=_read_exit),
        Verb("halt", "halts", "hold", read=_read_halt),
    ]
    attacking = [
        Verb("attack", "attacks", read=_read_attack),
        Verb("bombard", "bombards", read=_read_bombard),
        Verb("advance", "advances", read=_read_advance),
    ]
    return (
        movement_order(Move, moving, movement, Movement.move),
        movement_order(March, [Verb("march", "marches", read=_read_march)], movement, Movement.march),
        OrderKind(AttackOrder, COMBAT, attacking, rehearse=lambda field, order: rehearse_attack(attacks(field), order)),
    )
