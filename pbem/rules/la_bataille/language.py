"""The verbs and standing orders of La Bataille, read into orders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from pbem.board.facing import COMPASS
from pbem.board.hexes import Grid, Hex
from pbem.engine.names import Names
from pbem.engine.orders import UnitOrder
from pbem.engine.prose import listing
from pbem.engine.reading import expect_end
from pbem.engine.refusals import MALFORMED, UNKNOWN_NAME
from pbem.engine.standing import DEFAULT, Topic
from pbem.notation.text import fold, suggestion
from pbem.notation.words import Words, looks_like_hex
from pbem.rules.la_bataille.orders import Act, Assault, Charge, Enter, Face, Fire, Form, Go, MarchOrder, Move, Target
from pbem.rules.la_bataille.units import Arm, Formation, March

TOPICS = (
    Topic(
        "square",
        "square always|charged|never",
        "always",
        "Whether infantry in the open tries for a carré when it sees a charge: at any, only as its target, or never.",
    ),
    Topic(
        "fire",
        "fire free|hold|priority ARM...",
        "free",
        "Whether it takes defensive and opportunity fire, and which arms it prefers. `hold fire` works too.",
    ),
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

_FORMATIONS = {formation.value: formation for formation in Formation} | {
    "square": Formation.CARRE,
    "skirmishers": Formation.SKIRMISH,
    "skirmishing": Formation.SKIRMISH,
}
_ARMS = {"infantry": Arm.INFANTRY, "cavalry": Arm.CAVALRY, "artillery": Arm.ARTILLERY, "guns": Arm.ARTILLERY}
_SWITCH = {"on": "on", "always": "on", "yes": "on", "off": "off", "never": "off", "no": "off"}
_CHOICES = {
    "square": {"always": "always", "on": "always", "charged": "charged", "never": "never", "off": "never"},
    "fire": {"free": "free", "always": "free", "on": "free", "hold": "hold", "never": "hold", "off": "hold"},
    "reaction": _SWITCH,
    "opportunity": _SWITCH,
    "retire": _SWITCH,
}
_VERBS = ("move", "march", "face", "form", "limber", "unlimber", "enter", "halt", "fire", "assault", "charge")


@dataclass
class _Manoeuvre:
    """The movement clauses of one line, as they are gathered."""

    acts: list[Act] = field(default_factory=list)
    march: March | None = None
    texts: list[str] = field(default_factory=list)


class Language:
    verbs: Mapping[str, str] = {verb: verb for verb in _VERBS} | {f"{verb}s": verb for verb in _VERBS}
    verbs = {**verbs, "marches": "march", "hold": "halt", "attack": "assault"}
    states: Mapping[str, str] = {**_FORMATIONS, "disordered": "disordered", "routed": "routed"}
    topics: Mapping[str, str] = {topic.name: topic.name for topic in TOPICS} | {"carre": "square", "hold": "fire"}

    has_local_plans = False

    def __init__(self, grid: Grid, places: Mapping[str, Hex], names: Names) -> None:
        self.grid = grid
        self.names = names
        self._places = {fold(name).replace(" ", "-"): at for name, at in places.items()}

    def place(self, word: str) -> Hex | None:
        if not looks_like_hex(word):
            named = self.names.is_subject(word) or self.names.is_target(word)
            return None if named else self._places.get(fold(word))
        if word not in self.grid:
            hint = f"Did you mean 0{word}?" if f"0{word}" in self.grid else f"It runs from {self.grid.extent}."
            raise UNKNOWN_NAME(what=f"There is no hex {word} on the map.", hint=hint)
        return word

    def _hex(self, words: Words) -> Hex:
        word = words.take()
        found = self.place(word) or self._places.get(fold(word))
        if not found:
            what = f'"{word}" is not a hex.' if word else "A hex is missing."
            raise MALFORMED(what=what, hint=suggestion(word, self._places) or "Hexes are written like 0712.")
        return found

    def _target(self, words: Words, verb: str) -> Target:
        if not words:
            raise MALFORMED(what=f'"{verb}" needs a target.', hint="Name a hex or an enemy unit.")
        word = words.take()
        return Target(at=at) if (at := self.place(word)) else Target(unit=self.names.target(word).id)

    def _spelled(self, target: Target) -> str:
        return target.at or next(piece.name for piece in self.names.pieces if piece.id == target.unit)

    def _skip(self, words: Words, *fillers: str) -> bool:
        """Pass over a little word, unless an enemy unit is named so."""
        return not self.names.is_target(words.peek()) and words.accept(*fillers)

    def _facing(self, words: Words) -> int:
        word = fold(words.take())
        hour = COMPASS.get(word) or (int(word) if word.isascii() and word.isdigit() and len(word) < 3 else 0)
        if not 1 <= hour <= 12:
            what = f'"{word}" is not a facing.' if word else "The facing is missing."
            raise MALFORMED(what=what, hint="Give a clock hour, 12 being north, or one of N NE SE S SW NW.")
        words.accept("oclock")
        return hour

    def _formation(self, words: Words) -> Formation:
        word = words.take()
        if fold(word) not in _FORMATIONS:
            what = f'"{word}" is not a formation.' if word else "The formation is missing."
            raise MALFORMED(what=what, hint=suggestion(word, _FORMATIONS) or f"They are: {listing(Formation)}.")
        words.accept("march", "order")
        return _FORMATIONS[fold(word)]

    def orders(self, clauses: Sequence[tuple[str, Words]], of_group: bool) -> list[UnitOrder]:
        orders: list[UnitOrder] = []
        manoeuvre = _Manoeuvre()
        for verb, words in clauses:
            if verb in ("fire", "assault", "charge"):
                if verb != "charge" and any(order.text.startswith((verb, "assault")) for order in orders):
                    raise MALFORMED(what=f'"{verb}" is out of place.', hint="A unit moves, fires, then assaults.")
                orders.append(self._attack(verb, words))
            elif any(not isinstance(order, Charge) for order in orders):
                raise MALFORMED(what=f'"{verb}" is out of place.', hint="A unit moves, fires, then assaults.")
            else:
                self._manoeuvre(verb, words, manoeuvre)
            expect_end(words)
        if sum(isinstance(order, Charge) for order in orders) > 1:
            raise MALFORMED(what="A unit charges only once.", hint="")
        return [self._movement(manoeuvre, of_group), *orders] if manoeuvre.texts else orders

    def _attack(self, verb: str, words: Words) -> UnitOrder:
        self._skip(words, "at", "on")
        if verb == "charge":
            target = self._target(words, verb)
            via = []
            if words.accept("via"):
                via.append(self._hex(words))
                while words:
                    via.append(self._hex(words))
            text = " ".join(["charge", self._spelled(target), *["via"] * bool(via), *via])
            return Charge(text=text, target=target, via=tuple(via))
        self._skip(words, "will")
        targets: list[Target] = []
        while words and not (targets and verb == "assault"):
            targets.append(self._target(words, verb))
            words.accept("and")
        text = " ".join([verb, *map(self._spelled, targets)])
        if verb == "fire":
            return Fire(text=text, targets=tuple(targets))
        return Assault(text=text, target=targets[0] if targets else None)

    def _manoeuvre(self, verb: str, words: Words, so_far: _Manoeuvre) -> None:
        acts = so_far.acts
        if "halt" in so_far.texts or (verb in ("enter", "halt") and so_far.texts):
            raise MALFORMED(what='"enter" comes first in a line, and "halt" stands alone.', hint="")
        text: str
        match verb:
            case "halt":
                text = verb
            case "enter":
                words.accept("at")
                acts.append(enter := Enter(at=self._hex(words)))
                text = f"enter {enter.at}"
            case "move" | "march":
                text = self._path(verb, words, so_far)
            case "face":
                toward = words.accept("toward", "towards") or looks_like_hex(words.peek())
                acts.append(face := Face(toward=self._hex(words)) if toward else Face(facing=self._facing(words)))
                text = f"face {face.toward or face.facing}"
            case _:
                fixed = {"limber": Formation.LIMBERED, "unlimber": Formation.UNLIMBERED}
                formation = fixed.get(verb) or self._formation(words)
                facing = self._facing(words) if words.accept("facing", "face") or words else None
                acts.append(Form(formation=formation, facing=facing))
                text = (verb if verb in fixed else f"form {formation}") + (f" {facing}" if facing else "")
        so_far.texts.append(text)

    def _path(self, verb: str, words: Words, so_far: _Manoeuvre) -> str:
        steps: list[Go] = []
        via: int | None = None
        while not steps or (words and words.peek() != "in"):
            if steps and words.accept("via"):
                via = len(steps)
            routed = words.accept("to", "toward", "towards")
            steps.append(Go(to=self._hex(words), routed=routed))
        steps = steps[via:] + steps[:via] if via else steps
        formation = self._formation(words) if words.accept("in") else None
        if so_far.march:
            raise MALFORMED(what="A march cannot be followed by another move.", hint="List its hexes: march A B C")
        if verb == "march":
            if any(isinstance(act, Go | Face) for act in so_far.acts):
                raise MALFORMED(what='Only "enter" or a change of formation may come before a march.', hint="")
            formations = [act.formation for act in so_far.acts if isinstance(act, Form)]
            so_far.march = March(
                goals=tuple(step.to for step in steps), formation=formation or next(reversed(formations), None)
            )
            so_far.acts[:] = [act for act in so_far.acts if isinstance(act, Enter)]
        else:
            so_far.acts += [*([Form(formation=formation)] if formation else []), *steps]
        path = " ".join(f"to {step.to}" if step.routed else step.to for step in steps)
        return f"{verb} {path}" + (f" in {formation}" if formation else "")

    def _movement(self, gathered: _Manoeuvre, of_group: bool) -> UnitOrder:
        text, march = " then ".join(gathered.texts), gathered.march
        acts = _with_facings_merged(gathered.acts)
        steps = [index for index, act in enumerate(acts) if isinstance(act, Go)]
        if not march and not (of_group and steps):
            return Move(text=text, acts=tuple(acts))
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
        usage = "Write: standing UNIT " + next(known.usage for known in TOPICS if known.name == topic)
        if first == "hold":
            words.accept("fire")
            return topic, "hold"
        words.accept("charge")
        if words.accept(DEFAULT):
            return topic, DEFAULT
        if topic == "retreat":
            words.accept("toward", "towards", "to")
            return topic, f"toward {self._hex(words)}"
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
        if fold(word) not in _CHOICES[topic]:
            raise MALFORMED(
                what=f'"{word}" is no choice for {topic}.' if word else "The choice is missing.", hint=usage
            )
        return topic, _CHOICES[topic][fold(word)]


def _with_facings_merged(acts: Sequence[Act]) -> list[Act]:
    """`form line then face 1` is one deed, so that it gets the 30 degrees that come with the change."""
    merged: list[Act] = []
    for act in acts:
        last = merged[-1] if merged else None
        if isinstance(act, Face) and act.facing and isinstance(last, Form) and last.facing is None:
            merged[-1] = replace(last, facing=act.facing)
        else:
            merged.append(act)
    return merged
