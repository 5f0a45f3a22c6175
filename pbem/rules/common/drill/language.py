"""The verbs of movement, formation, fire and assault, read into orders."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from pbem.board.facing import COMPASS
from pbem.board.hexes import Grid, Hex
from pbem.engine.names import Names
from pbem.engine.orders import UnitOrder
from pbem.engine.prose import listing
from pbem.engine.reader import expect_end
from pbem.engine.refusals import MALFORMED
from pbem.engine.standing import DEFAULT, Topic
from pbem.notation.text import fold, suggestion
from pbem.notation.words import Words
from pbem.rules.common.drill.orders import (
    Act,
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
from pbem.rules.common.hex.language import HexWords

_VERBS = ("move", "march", "follow", "face", "form", "limber", "unlimber", "enter", "halt", "fire", "assault", "charge")
VERBS = {verb: verb for verb in _VERBS} | {f"{verb}s": verb for verb in _VERBS}
VERBS |= {"marches": "march", "advance": "move", "facing": "face", "hold": "halt", "attack": "assault"}
SWITCH = {"on": "on", "always": "on", "yes": "on", "off": "off", "never": "off", "no": "off"}
FIRE_CHOICES = {"free": "free", "always": "free", "on": "free", "hold": "hold", "never": "hold", "off": "hold"}
FIRE_TOPIC = Topic(
    "fire",
    "fire free|hold|priority ARM...",
    "free",
    "Whether it fires in the enemy's turn, and which arms it prefers. `hold fire` works too.",
)
RETREAT_TOPIC = Topic(
    "retreat", "retreat toward HEX", "straight away from the threat", "Which of equally good paths it takes."
)
_ARMS = {"infantry": "infantry", "cavalry": "cavalry", "artillery": "artillery", "guns": "artillery"}
_POINTS = {"north": "n", "south": "s", "east": "e", "west": "w", "-": ""}
_ATTACKS = ("fire", "assault", "charge")


class Gathered(Struct):
    """The movement clauses of one line, so far."""

    acts: list[Act] = []
    march: March | None = None
    escort: str = ""
    texts: list[str] = []


class DrillLanguage:
    """A rule set fills in its own words, and may add verbs by overriding `manoeuvre` and `orders`."""

    verbs: Mapping[str, str] = VERBS
    formations: Mapping[str, str]
    states: Mapping[str, str]
    topics: Mapping[str, str]
    usages: Sequence[Topic]
    choices: Mapping[str, Mapping[str, str]]
    """For each standing order that is a plain choice, the accepted words and what they stand for."""
    has_local_plans = False

    def __init__(self, grid: Grid, places: Mapping[str, Hex], names: Names) -> None:
        self.grid = grid
        self.names = names
        self.hexes = HexWords(grid, places, names)
        self.location = self.hexes.location
        self.hexes_in = self.hexes.hexes_in

    def orders(self, clauses: Sequence[tuple[str, Words]], of_group: bool) -> list[UnitOrder]:
        attacks: list[UnitOrder] = []
        gathered = Gathered()
        for first, words in clauses:
            verb = first
            while True:
                if "if" in map(fold, words.rest()):
                    hint = 'Begin the line "if ...:", or give a standing order.'
                    raise MALFORMED(what="A condition comes first in a line.", hint=hint)
                self._clause(verb, words, gathered, attacks)
                if not self._at_verb(words):  # "then" may be left out
                    break
                words.accept("and")
                verb = self.verbs[fold(words.take())]
            expect_end(words)
        return [self._movement(gathered, of_group), *attacks] if gathered.texts else attacks

    def _at_verb(self, words: Words) -> bool:
        word = words.peek(words.peek() == "and")
        return word in self.verbs and not self.names.is_target(word)

    def _clause(self, verb: str, words: Words, gathered: Gathered, attacks: list[UnitOrder]) -> None:
        too_late = (Charge,) if verb == "charge" else (Assault,) if verb == "assault" else (Fire, Assault)
        if any(isinstance(order, too_late) for order in attacks):
            raise MALFORMED(what=f'"{verb}" is out of place.', hint="A unit moves, fires, then assaults, once each.")
        if verb in _ATTACKS:
            attacks.append(self._attack(verb, words))
        elif {"halt", "follow"} & {verb, *(text.split()[0] for text in gathered.texts)} and gathered.texts:
            raise MALFORMED(what='"halt" and "follow" go with no other move.', hint="")
        else:
            gathered.texts.append(self.manoeuvre(verb, words, gathered))

    def _target(self, words: Words, verb: str) -> Target:
        if not words:
            raise MALFORMED(what=f'"{verb}" needs a target.', hint="Name a hex or an enemy unit.")
        word = words.take()
        return Target(at=at) if (at := self.location(word)) else Target(unit=self.names.target(word).id)

    def _spelled(self, target: Target) -> str:
        return target.at or next(piece.name for piece in self.names.pieces if piece.id == target.unit)

    def _skip(self, words: Words, *fillers: str) -> bool:
        """Pass over a little word, unless an enemy unit is named so."""
        return not self.names.is_target(words.peek()) and words.accept(*fillers)

    def facing(self, words: Words) -> int:
        typed = word = fold(words.take())
        for long, short in _POINTS.items():
            word = word.replace(long, short)
        hour = COMPASS.get(word) or (int(typed) if typed.isascii() and typed.isdigit() and len(typed) < 3 else 0)
        if not 1 <= hour <= 12:
            what = f'"{typed}" is not a facing.' if typed else "The facing is missing."
            raise MALFORMED(what=what, hint="Give a clock hour, 12 being north, or one of N NE SE S SW NW.")
        words.accept("oclock")
        return hour

    def formation(self, words: Words) -> str:
        word = words.take()
        if fold(word) not in self.formations:
            what = f'"{word}" is not a formation.' if word else "The formation is missing."
            known = f"They are: {listing(dict.fromkeys(self.formations.values()))}."
            raise MALFORMED(what=what, hint=suggestion(word, self.formations) or known)
        words.accept("order", *["march"] * (fold(word) == "road" and words.peek(1) != "to"))
        return self.formations[fold(word)]

    def _attack(self, verb: str, words: Words) -> UnitOrder:
        self._skip(words, "at", "on")
        if verb == "charge":
            target = self._target(words, verb)
            via = [name for name, _ in self._path(words)] if words.accept("via") else []
            text = " ".join(["charge", self._spelled(target), *["via"] * bool(via), *via])
            return Charge(text=text, target=target, via=tuple(via))
        self._skip(words, "will")
        targets: list[Target] = []
        while words and not self._at_verb(words) and not (targets and verb == "assault"):
            words.accept("and")
            targets.append(self._target(words, verb))
        text = " ".join([verb, *map(self._spelled, targets)])
        if verb == "fire":
            return Fire(text=text, targets=tuple(targets))
        return Assault(text=text, target=targets[0] if targets else None)

    def manoeuvre(self, verb: str, words: Words, so_far: Gathered) -> str:
        """Read one clause of a move into `so_far`, and return it in standard spelling."""
        acts = so_far.acts
        match verb:
            case "halt":
                return verb
            case "enter":
                if so_far.texts:
                    raise MALFORMED(what='"enter" comes first in a line.', hint="")
                words.accept("at")
                acts.append(enter := Enter(at=self.hexes.hex(words) if words and not self._at_verb(words) else None))
                return f"enter {enter.at or ''}".strip()
            case "follow":
                return self._follow(words, so_far)
            case "move" | "march":
                return self._follow(words, so_far) if words.accept("with") else self._going(verb, words, so_far)
            case "face":
                toward = words.accept("toward", "towards") or self.location(words.peek())
                acts.append(face := Face(toward=self.hexes.hex(words)) if toward else Face(facing=self.facing(words)))
                return f"face {face.toward or face.facing}"
        fixed = {"limber": "limbered", "unlimber": "unlimbered"}
        formation = fixed.get(verb) or self.formation(words)
        words.accept("facing")
        facing = self.facing(words) if words and not self._at_verb(words) else None
        acts.append(Form(formation=formation, facing=facing))
        return (verb if verb in fixed else f"form {formation}") + (f" {facing}" if facing else "")

    def _follow(self, words: Words, so_far: Gathered) -> str:
        if not words or so_far.texts:
            raise MALFORMED(what="A leader follows one unit, and does nothing else.", hint="Write: LEADER follow UNIT")
        escort = self.names.either(words.take(), friendly=True)
        so_far.escort = escort.id
        return f"follow {escort.name}"

    def _path(self, words: Words) -> list[tuple[Hex, bool]]:
        word = words.peek(words.peek() == "to")
        if not self.location(word) and (self.names.is_subject(word) or self.names.is_target(word)):
            hint = 'Name the hex. A leader can keep with a unit: "LEADER follow UNIT".'
            raise MALFORMED(what="A move goes to a hex, not to a unit.", hint=hint)
        return self.hexes.path(words, "in", "and", *self.verbs)

    def _going(self, verb: str, words: Words, so_far: Gathered) -> str:
        steps = [Go(to=name, routed=routed) for name, routed in self._path(words)]
        formation = self.formation(words) if words.accept("in") else None
        if so_far.march:
            raise MALFORMED(what="A march cannot be followed by another move.", hint="List its hexes: march A B C")
        if verb == "march":
            if not all(isinstance(act, Form | Enter) for act in so_far.acts):
                raise MALFORMED(what='Only "enter" or a change of formation may come before a march.', hint="")
            earlier = (act.formation for act in reversed(so_far.acts) if isinstance(act, Form))
            so_far.march = March(goals=tuple(step.to for step in steps), formation=formation or next(earlier, None))
            so_far.acts[:] = [act for act in so_far.acts if isinstance(act, Enter)]
        else:
            so_far.acts += [*([Form(formation=formation)] if formation else []), *steps]
        path = " ".join(f"to {step.to}" if step.routed else step.to for step in steps)
        return f"{verb} {path}" + (f" in {formation}" if formation else "")

    def _movement(self, gathered: Gathered, of_group: bool) -> UnitOrder:
        text, march = " then ".join(gathered.texts), gathered.march
        acts = _with_facings_merged(gathered.acts)
        steps = [index for index, act in enumerate(acts) if isinstance(act, Go)]
        if gathered.escort:
            return Follow(text=text, escort=gathered.escort)
        if not march and not (of_group and steps):
            return Move(text=text, acts=tuple(acts))
        if not all(isinstance(act, Go | Form | Face | Enter) for act in acts):
            raise MALFORMED(what="A march can end only with a formation and a facing.", hint="")
        enter = next((act.at for act in acts if isinstance(act, Enter)), None)
        if not march:
            setting_out = [act.formation for act in acts[: steps[0]] if isinstance(act, Form)]
            goals = tuple(act.to for act in acts if isinstance(act, Go))
            march = March(goals=goals, formation=setting_out[-1] if setting_out else None)
        for act in acts[steps[-1] :] if steps else acts:
            if isinstance(act, Form):
                march = replace(march, deploy=act.formation, facing=act.facing)
            elif isinstance(act, Face):
                march = replace(march, facing=act.facing or self.grid.bearing(march.goals[-1], act.toward or ""))
        return MarchOrder(text=text, march=march, enter=enter, lasting=bool(gathered.march))

    def standing(self, words: Words) -> tuple[str, str]:
        first = fold(words.take())
        topic = self.topics[first]
        usage = "Write: standing UNIT " + next(known.usage for known in self.usages if known.name == topic)
        if first == "hold":
            words.accept("fire")
            return topic, "hold"
        words.accept("charge")
        if words.accept(DEFAULT):
            return topic, DEFAULT
        if topic == "retreat":
            words.accept("toward", "towards", "to")
            return topic, f"toward {self.hexes.hex(words)}"
        if topic == "fire" and words.accept("at") and words.accept("will"):
            return topic, "free"
        if topic == "fire" and (words.accept("priority") or words.peek() in _ARMS):
            arms = []
            while words.peek() in _ARMS:
                arms.append(_ARMS[fold(words.take())])
                words.accept("then", "and")
            if not arms:
                raise MALFORMED(what="A priority lists infantry, cavalry or artillery.", hint=usage)
            return topic, " ".join(["priority", *dict.fromkeys(arms)])
        word = words.take()
        if fold(word) not in self.choices[topic]:
            what = f'"{word}" is no choice for {topic}.' if word else "The choice is missing."
            raise MALFORMED(what=what, hint=usage)
        return topic, self.choices[topic][fold(word)]


def priority_of(wish: str | None) -> list[str]:
    """The arms that a stored standing order for fire prefers."""
    words = (wish or "").split()
    return words[1:] if words[:1] == ["priority"] else []


def _with_facings_merged(acts: Sequence[Act]) -> list[Act]:
    """`form line then face 1` is one deed, so that it gets whatever turn comes with the change."""
    merged: list[Act] = []
    for act in acts:
        last = merged[-1] if merged else None
        if isinstance(act, Face) and act.facing and isinstance(last, Form) and last.facing is None:
            merged[-1] = replace(last, facing=act.facing)
        else:
            merged.append(act)
    return merged
