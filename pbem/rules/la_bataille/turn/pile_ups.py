"""Putting the field in order after each move or combat, so that no rule need foresee every pile-up."""

from pbem.rules.la_bataille.leaders.company import escape
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import opponent
from pbem.rules.la_bataille.morale.retreats import give_ground
from pbem.rules.la_bataille.movement.stacking import make_room


def tidy(field: Field) -> None:
    """Sort out each hex that has changed: part the two sides, make room, and let lone leaders escape."""
    while field.touched:
        name = min(field.touched)
        field.touched.remove(name)
        sides = [field.troops(name, side) for side in (opponent(field.side), field.side)]
        if all(sides) and not any(unit.in_carre for troops in sides for unit in troops):
            give_ground(field, next((t for t in sides if t[0].is_guns), sides[0]), name)  # a carré's guns, left alone
        make_room(field, name)
        escape(field, name)
