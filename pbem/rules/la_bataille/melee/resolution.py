"""One melee, from the defender's chance to retire to the attacker's advance or repulse."""

from collections.abc import Sequence

from pbem.board.hexes import Hex
from pbem.engine.modifiers import exact
from pbem.rules.common.hex.counters import ids
from pbem.rules.la_bataille.charge.readiness import tire
from pbem.rules.la_bataille.charge.recall import recall_or_pursue
from pbem.rules.la_bataille.corrections import TRUE_CAUSES
from pbem.rules.la_bataille.formation.formations import CORNER_FACING, formation_on, reform
from pbem.rules.la_bataille.leaders import casualties
from pbem.rules.la_bataille.leaders.company import take_leaders_along
from pbem.rules.la_bataille.melee.odds import (
    ATTACKER,
    DEFENDER,
    attack_shares,
    dash_modifiers,
    defence_shares,
    melee_column,
    pre_melee_modifiers,
    stacks,
    strength,
    struck_hex,
)
from pbem.rules.la_bataille.model.dice import modified, roll_pair
from pbem.rules.la_bataille.model.events import Assaulted, Check, Cornered, Fought, Gait
from pbem.rules.la_bataille.model.field import Field, own_side
from pbem.rules.la_bataille.model.units import Cohesion, Fate, Formation, Unit
from pbem.rules.la_bataille.morale import retreats
from pbem.rules.la_bataille.morale.checks import break_carre, passes_check, set_order
from pbem.rules.la_bataille.morale.retreat_paths import Retreater
from pbem.rules.la_bataille.morale.retreats import check_morale


def fight(field: Field, attackers: Sequence[Unit], target: Hex) -> None:
    """Fight one melee for a hex, with all that follows from it."""
    _Melee(field, attackers, target).run()


class _Melee:
    def __init__(self, field: Field, attackers: Sequence[Unit], target: Hex) -> None:
        self.field = field
        self.target = target
        self.side = attackers[0].side
        self.threat = attackers[0].hex
        self.mounted = attackers[0].is_cavalry
        self._posts = {unit: unit.at for unit in attackers}
        defenders = field.foes(target, self.side)
        self._struck = {unit: struck_hex(field, unit, defenders[0]) for unit in attackers}
        self._long_lines = {unit: unit.at for unit in defenders if unit.wing}
        self.routs: retreats.Routs = {}
        self._fallen: list[casualties.Fallen | None] = []

    @property
    def attackers(self) -> list[Unit]:
        """The attackers who have not been driven from their hexes."""
        return [unit for unit, post in self._posts.items() if unit.at == post and not unit.routed]

    @property
    def defenders(self) -> list[Unit]:
        """The enemies in the hex, and any long line that has left it only by closing up."""
        closed = (unit for unit, post in self._long_lines.items() if unit.at == post and not unit.routed)
        return list(dict.fromkeys([*self.field.foes(self.target, self.side), *closed]))

    def run(self) -> None:
        field = self.field
        engaged = [*self.attackers, *self.defenders]
        rule = "lb-27g" if self.threat == self.target else "lb-27h" if self.mounted else "melee-front"
        field.emit(Assaulted(rule=rule, units=ids(self.attackers), target=self.target, defenders=ids(self.defenders)))
        for unit in engaged:
            unit.fought, unit.march = True, None
        self._retire()
        if self.defenders:
            self._pre_melee()
        if self.defenders and self.attackers:
            charged = {
                unit: bool(unit.marks.charging or unit.marks.countered) for unit in self.attackers + self.defenders
            }
            self._roll()
            for unit, exhausting in charged.items():
                tire(field, unit, 2 if exhausting else 1)
        if any(unit.in_carre for unit in self.defenders):
            self._repulse(list(self._posts))
        elif not self.defenders:
            self._follow_up()
        for unit in self._posts:
            unit.marks.charging = None
        for fallen in self._fallen:
            casualties.shake_troops(field, fallen)

    def _retire(self) -> None:
        """Let skirmishers, and cavalry that faces infantry, retire if their owner wishes (retire)."""
        field = self.field
        for unit in self.defenders:
            skirmishing = unit.formation is Formation.SKIRMISH
            able = skirmishing or (unit.is_cavalry and not self.mounted)
            if able and self.target in unit.hexes and not unit.routed:
                wish = field.decide(unit, "retire", "on" if skirmishing else "off")
                retreater = Retreater(field, unit, unit.formation, self.threat)
                path = retreater.withdraw(field.tables.retreat.retire) if wish == "on" else None
                if path and not path.off_map:
                    retreats.retreat(field, unit, path, Gait.RETIRE, "retire")
                elif wish == "on" and field.play.applies(TRUE_CAUSES):
                    field.emit(Cornered(rule="retire", audience=own_side(unit), unit=unit.id))

    def _pre_melee(self) -> None:
        """Check the defender's morale, and then that of attacking infantry (pre-melee)."""
        field, attackers, defenders = self.field, self.attackers, self.defenders
        top = defenders[0]
        if not top.is_infantry or (self.mounted and not top.in_carre):
            return
        rule = "lb-11d-cavalry" if self.mounted else "lb-11d-infantry" if top.in_carre else "pre-melee"
        if top.formation is not Formation.GENERAL:
            modifiers = pre_melee_modifiers(field, attackers, defenders, DEFENDER)
            if not passes_check(field, top, Check.PRE_MELEE, rule, modifiers):
                self.routs = retreats.give_ground(field, defenders, self.threat)
                return
        if not self.mounted:
            modifiers = pre_melee_modifiers(field, attackers, defenders, ATTACKER)
            failed = [
                stack
                for stack in stacks(attackers)
                if not passes_check(field, stack[0], Check.PRE_MELEE, rule, modifiers)
            ]
            for stack in failed:
                flinching = [unit for unit in stack if top.in_carre and not unit.disordered]
                retreats.give_ground(field, [unit for unit in stack if unit not in flinching], self.target)
                self._repulse(flinching)

    def _roll(self) -> None:
        field, attackers, defenders = self.field, self.attackers, self.defenders
        attack, defence = (attack_shares(field, attackers, defenders), defence_shares(field, attackers, defenders))
        odds, roll = melee_column(field, attackers, defenders), roll_pair(field.dice, "melee")
        dash = dash_modifiers(field, attackers, defenders)
        result = field.tables.melee_chart.cell(odds, modified(roll, dash))
        field.emit(
            Fought(
                rule="melee-result",
                units=ids(attackers),
                target=self.target,
                defenders=ids(defenders),
                shares=(*attack, *defence),
                attack=exact(strength(attack)),
                defence=exact(strength(defence)),
                odds=odds,
                roll=roll,
                result=result,
                modifiers=dash,
                modified=modified(roll, dash) if dash else None,
            )
        )
        for rolls, units in ((field.tables.leaders.attacker, attackers), (field.tables.leaders.defender, defenders)):
            if roll in rolls:
                exposed = dict.fromkeys(leader for unit in units for leader in field.leaders_with(unit))
                self._fallen.append(casualties.hit(field, list(exposed), in_melee=True))
        self._apply(result, attackers, defenders)

    def _apply(self, result: str, attackers: list[Unit], defenders: list[Unit]) -> None:
        """Carry out a result of the melee chart (melee-result)."""
        field, rule = self.field, "melee-result"
        match result:
            case "-":
                pass
            case "AD":
                retreats.give_ground(field, attackers, self.target)
            case "AR":
                for unit in attackers:
                    retreats.rout(field, unit, self.target, rule, from_melee=True)
            case "DD":
                self.routs = retreats.give_ground(field, defenders, self.threat)
            case "DR":
                break_carre(field, defenders)
                self.routs = {u: retreats.rout(field, u, self.threat, rule, from_melee=True) for u in defenders}
            case "DS":
                break_carre(field, defenders)
                for unit in defenders:
                    field.remove(unit, Fate.SURRENDERED, rule)
            case _:
                ours, theirs = result.split("/")
                field.lose(attackers, int(ours.rstrip("*")), rule)
                field.lose(defenders, int(theirs.rstrip("*")), rule)
                for stack in stacks(self.attackers) if "*" in ours else ():
                    check_morale(field, stack, Check.MELEE, rule, self.target)
                if "*" in theirs:
                    self.routs = check_morale(field, self.defenders, Check.MELEE, rule, self.threat)

    def _repulse(self, units: Sequence[Unit]) -> None:
        """Throw these attackers back from a carré that has held (lb-30d, lb-11d-infantry)."""
        field = self.field
        for unit in units:
            if unit.at != self.target:
                continue
            retreater = Retreater(field, unit, unit.formation, self.target)
            if unit.is_cavalry:
                retreats.retreat(field, unit, retreater.retrace(field.tables.retreat.bounce), Gait.BOUNCE, "lb-30d")
            else:
                set_order(field, unit, Cohesion.DISORDERED, "lb-11d-infantry")
                retreats.retreat(field, unit, retreater.retrace(1), Gait.REPULSED, "lb-11d-infantry")

    def _follow_up(self) -> None:
        """Advance into the emptied hex, and recall or pursue (melee-advance, recall)."""
        field, victors = self.field, self.attackers
        if victors:
            _advance(field, victors[0], self._struck[victors[0]])
        for unit in victors:
            recall_or_pursue(field, unit, [] if self._struck[unit] in unit.hexes else [self._struck[unit]], self.routs)


def _advance(field: Field, unit: Unit, target: Hex) -> None:
    """Move a victor into the hex that it has emptied, if it can stand there (melee-advance)."""
    rough, origin, stood = field.ground.is_rough(target), field.nearest_hex(unit, target), unit.hexes
    if field.occupied(target) or (unit.is_cavalry and rough) or field.ground.shuts_out(target, unit.arm):
        return
    hour = field.grid.hexsides_toward(origin, target)[0]
    if ahead := _abreast(field, unit, hour):
        field.displace(unit, ahead[:1], Gait.ADVANCE, "melee-advance", wing=ahead[1])
    else:
        field.displace(unit, [target] if origin == unit.at else [origin, target], Gait.ADVANCE, "melee-advance")
    reform(unit, formation_on(unit, unit.formation, rough))
    if unit.formation not in CORNER_FACING:
        unit.facing = hour
    for name in stood:
        take_leaders_along(field, unit, name)


def _abreast(field: Field, unit: Unit, hour: int) -> list[Hex]:
    """The two hexes ahead of a long line, if they are open and empty; otherwise none (premier-long-line)."""
    edges = [field.ground.edges(name, unit.arm).get(hour) for name in unit.hexes] if unit.wing else []
    free = [edge.to for edge in edges if edge and edge.cost and not (edge.rough or field.occupied(edge.to))]
    return free if len(free) == 2 and field.ground.joins(free[0], free[1], unit.arm) else []
