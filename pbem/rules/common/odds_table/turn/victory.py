"""Objectives and the end of the game (victory). It is judged by public facts."""

from fractions import Fraction

from msgspec.structs import replace

from pbem.engine.events import Outcome
from pbem.rules.common.odds_table.corrections import SUDDEN_VICTORY
from pbem.rules.common.odds_table.model.events import ObjectiveTaken
from pbem.rules.common.odds_table.model.field import Field
from pbem.rules.common.odds_table.model.position import Position, Setting, Term
from pbem.rules.common.odds_table.model.units import Fate

DESTRUCTION = "destruction"
NO_LEAD = "no-lead"


def claim_objectives(field: Field) -> None:
    """Hand each objective to the side that has a unit in it."""
    for name, objective in sorted(field.position.objectives.items()):
        if (stack := field.stack(objective.at)) and stack[0].side != objective.holder:
            objective.holder = stack[0].side
            field.emit(ObjectiveTaken(rule="victory", name=name, side=objective.holder))


def terms_of(setting: Setting) -> list[Term]:
    """The ways to win. A scenario that gives none is won by the side with fewer losses."""
    return setting.victory or [Term(side=side, fewer_losses=True) for side in setting.sides]


def is_met(term: Term, position: Position) -> bool:
    own, enemy = position.score[term.side], position.score[position.setting.opponent(term.side)]
    held = sum(position.objectives[name].holder == term.side for name in term.holds)
    return (
        held >= (term.holds_any or len(term.holds))
        and enemy.lost >= term.enemy_losses
        and enemy.lost >= Fraction(term.loss_ratio) * own.lost
        and (enemy.lost > own.lost or not term.fewer_losses)
        and (enemy.demoralised or not term.enemy_demoralised)
        and own.exited >= term.exited
        and own.exited_units >= term.exited_units
    )


def terms_met(field: Field) -> list[Term]:
    """The terms that are met as things stand, in the scenario's order."""
    position = replace(field.position, score=dict(field.victory_score()))
    return [term for term in terms_of(field.setting) if is_met(term, position)]


def outcome(field: Field, last: bool) -> Outcome | None:
    """How the game ends now, if it does. `last` is true if no turn is left."""
    setting = field.setting
    fates = {side: {u.fate for u in field.position.units if u.side == side and u.strength} for side in setting.sides}
    if beaten := [side for side in setting.sides if fates[side] == {Fate.LOST}]:
        return Outcome(setting.opponent(beaten[0]) if len(beaten) == 1 else None, DESTRUCTION)
    met = [term for term in terms_met(field) if last or term.sudden]
    best = [term for term in met if term.rank == max(each.rank for each in met)]
    if len({term.side for term in best}) == 1 or (best and field.both_demoralised and not last):
        return Outcome(best[0].side, f"{best[0].level} victory")
    return Outcome(None, NO_LEAD) if last or best else None


def end_if_won(field: Field) -> bool:
    """End the game if a sudden term is met, and say whether the game is over."""
    play = field.play
    if play.applies(SUDDEN_VICTORY) and not play.outcome and any(term.sudden for term in field.setting.victory):
        claim_objectives(field)
        if any(term.sudden for term in terms_met(field)):
            play.outcome = outcome(field, last=False)
    return play.outcome is not None
