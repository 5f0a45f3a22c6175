"""The parts of a report that tell how things stand: the scenario, the ground, arrivals and the score."""

from collections.abc import Iterable, Iterator, Mapping

from pbem.engine.documents.tables import plain_data
from pbem.engine.modifiers import mixed
from pbem.engine.prose import Part, Passage, Section, Table, counted, listing, paragraphs
from pbem.rules.common.hex.briefing import bearings, features
from pbem.rules.common.odds_table.model.position import Position, Setting, Tally, Term
from pbem.rules.common.odds_table.model.tables import Hexside, Terrain
from pbem.rules.common.odds_table.model.units import Unit
from pbem.rules.common.odds_table.turn.victory import is_met, terms_of
from pbem.rules.common.odds_table.wording.charts import laid_out
from pbem.rules.common.odds_table.wording.receipts import MEANINGS


def conditions(term: Term) -> str:
    """What a way to win demands, in words."""
    some = f"{term.holds_any} of " if term.holds_any else ""
    parts = {
        f"it holds {some}{listing(term.holds)}": term.holds,
        f"the enemy has lost {term.enemy_losses} or more": term.enemy_losses,
        f"enemy losses are at least {mixed(term.loss_ratio)} times its own": term.loss_ratio,
        "enemy losses are the greater": term.fewer_losses,
        "the enemy is demoralised": term.enemy_demoralised,
        f"{term.exited} strength has left by its exit": term.exited,
        f"{term.exited_units} units have left by its exit": term.exited_units,
    }
    return listing(text for text, given in parts.items() if given) or "nothing better is won"


def _terms(setting: Setting) -> Iterator[Part]:
    nights = f" Night turns: {listing(map(str, setting.nights))}." if setting.nights else ""
    length = counted(setting.turns, "turn")
    yield f"The game lasts {length}.{nights} If both sides meet their terms, the higher rank wins."
    for term in terms_of(setting):
        when = "at once if" if term.sudden else "if"
        yield Passage(f"{term.side.capitalize()} {term.level} victory (rank {term.rank}) {when} {conditions(term)}.")
    for side, exits in setting.exits.items():
        yield Passage(f"{side.capitalize()} units may exit by: {', '.join(exits)}.")
    if limit := setting.demoralisation:
        who = "The first side" if limit.first_only else "A side"
        yield Passage(
            f"{who} to lose {limit.losses} is demoralised: its attacks shift {limit.attack:+} columns, and attacks "
            f"on it {limit.defence:+}."
        )


def _terrain_effects(terrain: Terrain) -> Iterator[str]:
    yield f"{mixed(terrain.cost)} MP"
    yield from (f"{arm} {mixed(cost)}" for arm, cost in terrain.costs.items())
    if terrain.road_only:
        yield "only by road"
    if terrain.blocks:
        yield "blocks guns"
    if terrain.defence != 1:
        yield f"defence x {mixed(terrain.defence)}"


def _hexside_effects(hexside: Hexside) -> Iterator[str]:
    yield f"+{mixed(hexside.cost)} MP" if hexside.cost else "no extra MP"
    yield from (f"closed to the {side.capitalize()}" for side in hexside.closed_to)
    if hexside.attack != 1:
        yield f"attack x {mixed(hexside.attack)}"
    if hexside.defence != 1:
        whose = listing(side.capitalize() for side in hexside.shelters)
        yield f"{whose} defence x {mixed(hexside.defence)}".lstrip()


def _effects(ground: Terrain | Hexside) -> str:
    if ground.barred:
        return "barred"
    return ", ".join(_terrain_effects(ground) if isinstance(ground, Terrain) else _hexside_effects(ground))


def briefing(setting: Setting, hints: Iterable[str]) -> list[Section]:
    spec, tables = setting.map, setting.tables
    story = paragraphs(setting.description)
    effects = [(kind, _effects(each)) for kind, each in tables.terrain.items() if kind in ("clear", *spec.terrain)]
    effects += [(kind, _effects(each)) for kind, each in tables.hexsides.items() if kind in spec.hexsides]
    effects += [("road", f"{mixed(tables.movement.road)} MP" if tables.movement.road else "no faster")]
    results = {result for row in tables.combat.rows.values() for result in row}
    key = "; ".join(f"{result} {meaning}" for result, meaning in MEANINGS.items() if result in results)
    how = (
        'Write "UNIT move to HEX", "UNIT march to HEX" and "A, B attack HEX advance A". A move ends next to an enemy, '
        f"and then an attack is compulsory. The {tables.combat.retreats} chooses retreats."
    )
    if tables.combat.engaged_guns_bombard:
        how += " Guns in an enemy zone may bombard, if a friend attacks the enemy that they touch."
    if not tables.combat.displace_attackers:
        how += " A retreating attacker cannot displace a unit that took part in its attack."
    ground = "All is clear but this (two dots stand for a run of hexes):"
    return [
        Section("The scenario", [*story, *_terms(setting)]),
        Section("The ground", [bearings(spec), Table((), effects), ground, features(spec)]),
        Section("Combat", [" ".join([how, *hints]), next(laid_out(plain_data(tables.combat))), f"{key}."]),
    ]


def with_figures(word: str, unit: Unit) -> str:
    """A unit's name or arm with the figures of its counter, as in "Friant 7-4", if it has a strength."""
    return f"{word} {unit.strength}-{unit.move}" if unit.strength else word


def _arrival(unit: Unit) -> str:
    counter = with_figures(unit.name, unit)
    return counter if unit.may_wait else f"{counter} (may not wait)"


def arrivals(units: Iterable[Unit]) -> list[Section]:
    groups: dict[tuple[int, str, str], list[str]] = {}
    for unit in units:
        if unit.expected:
            groups.setdefault((unit.arrives, unit.side, unit.entry), []).append(_arrival(unit))
    parts = [
        Passage(f"Turn {turn}, {side.capitalize()}, by {entry}: {listing(names)}.")
        for (turn, side, entry), names in sorted(groups.items())
    ]
    return [Section("Still to come", parts)] if parts else []


def score(position: Position, gross: Mapping[str, Tally]) -> Section:
    """The objectives, and each side's score for victory. `gross` also counts the losses that have been made good."""
    held = [(name, each.at, each.holder.capitalize() or "nobody") for name, each in sorted(position.objectives.items())]
    parts: list[Part] = [Table(("Objective", "Hex", "Held by"), held)] if held else []
    for side in position.setting.sides:
        tally = position.score[side]
        said = [f"{tally.lost} strength lost"]
        if returned := gross[side].lost - tally.lost:
            said[0] += f" ({gross[side].lost}, less {returned} that has returned)"
        if tally.demoralised:
            said.append("demoralised")
        if tally.exited_units:
            said.append(f"{counted(tally.exited_units, 'unit')} of {tally.exited} strength exited")
        if met := [term for term in terms_of(position.setting) if term.side == side and is_met(term, position)]:
            said.append(f"meets the terms of a {max(met, key=lambda term: term.rank).level} victory")
        parts.append(Passage(f"{side.capitalize()}: {'; '.join(said)}."))
    return Section("Score", parts)
