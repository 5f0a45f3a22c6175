"""Skirmishers who are charged in the open: they run for cover, or rout (premier-skirmishers)."""

from pbem.board.hexes import Hex
from pbem.rules.la_bataille.formation.formations import squared
from pbem.rules.la_bataille.leaders.company import take_leaders_along
from pbem.rules.la_bataille.model.events import Gait
from pbem.rules.la_bataille.model.field import Field
from pbem.rules.la_bataille.model.units import Cohesion, Formation, Unit
from pbem.rules.la_bataille.morale import retreats
from pbem.rules.la_bataille.morale.retreats import Routs
from pbem.rules.la_bataille.movement.stacking import fits


def _host(field: Field, unit: Unit, name: Hex) -> Unit | None:
    """The formed infantry in good order that skirmishers could join in a hex, if there is any."""
    top = next(iter(field.troops(name, unit.side)), None)
    formed = top and top.is_infantry and top.order is Cohesion.GOOD and top.formation is not Formation.SKIRMISH
    return top if formed and (unit.order is Cohesion.GOOD or not (top and top.in_carre)) else None


def _cover(field: Field, unit: Unit, charger: Unit) -> list[Hex]:
    """The way into the best cover beside the unit: infantry before rough ground, and the farthest from the charger."""
    ways = []
    for own in unit.hexes:
        for edge in field.ground.edges(own, unit.arm).values():
            host = _host(field, unit, edge.to)
            free = edge.cost is not None and not field.foes(edge.to, unit.side) and (host or edge.rough)
            if free and fits(field, unit, edge.to, host.formation if host else unit.formation):
                way = [edge.to] if own == unit.at or edge.to == unit.at else [own, edge.to]
                ways.append((not host, -field.grid.distance(edge.to, charger.hex), len(way), way))
    return min(ways)[-1] if ways else []


def scatter(field: Field, target: Hex, charger: Unit) -> Routs:
    """Have the skirmishers on foot in a charged hex step into cover or rout, and return who routed."""
    routs: Routs = {}
    for unit in field.foes(target, charger.side) if field.premier and not field.ground.is_rough(target) else ():
        if not (unit.is_infantry and unit.formation is Formation.SKIRMISH and target in unit.hexes):
            continue
        unit.march = None
        if way := _cover(field, unit, charger):
            origin, host = unit.hex, _host(field, unit, way[-1])
            field.displace(unit, way, Gait.SHELTER, "premier-skirmishers")
            if host:
                unit.formation, unit.facing = host.formation, squared(host.formation, host.facing)
            take_leaders_along(field, unit, origin)
        else:
            routs[unit] = retreats.rout(field, unit, charger.at, "premier-skirmishers")
    return routs
