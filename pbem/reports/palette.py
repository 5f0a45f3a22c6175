"""The colours of sides and ground, for pictures and the terminal alike."""

from collections.abc import Sequence
from zlib import crc32

from msgspec import Struct

PAPER = "#faf7ec"
WHITE = "#ffffff"
INK = "#1d1b17"
FAINT = "#6b6555"
WATER = "#3d86c6"
EARTH = "#7a4a21"
GOLD = "#f2c230"
ALARM = "#e8590c"
REFUSED = "#d0021b"
THREAT = "#e03131"
REACH = "#ffe14a"

_HEIGHT = "#b98a4e"
_UNIFORMS = {"french": "#1f3f94", "russian": "#17622f", "prussian": "#25252d"}
_OTHER_FIRST_SIDE, _OTHER_SECOND_SIDE = "#5b2a86", "#b3202a"
_GROUND = {
    "clear": "#f3eed9",
    "woods": "#a9cb8e",
    "forest": "#a9cb8e",
    "crops": "#efe0a0",
    "marsh": "#bfdcd5",
    "farm": "#dfc3a5",
    "village": "#d9bfb2",
    "town": "#d9bfb2",
    "redoubt": "#d2b98c",
}
_OTHER_GROUND = ("#d9c8e6", "#c5d5ec", "#f0c9c9", "#cfe3b4", "#d4d4cc", "#f3cfa0", "#b9e0e6")


class Livery(Struct, frozen=True):
    """The first side's counters are dark and square, the second's pale with cut corners: colour alone is not enough."""

    colour: str
    pale: bool

    @property
    def fill(self) -> str:
        return WHITE if self.pale else self.colour

    @property
    def ink(self) -> str:
        return self.colour if self.pale else WHITE


def livery(side: str, sides: Sequence[str]) -> Livery:
    pale = side != sides[0]
    return Livery(_UNIFORMS.get(side, _OTHER_SECOND_SIDE if pale else _OTHER_FIRST_SIDE), pale)


def ground_colour(kind: str) -> str:
    """A kind that a scenario makes up keeps its colour from one picture to the next."""
    return _GROUND.get(kind) or _OTHER_GROUND[crc32(kind.encode()) % len(_OTHER_GROUND)]


def mix(base: str, tint: str, share: float) -> str:
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(tint[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def hex_colour(kind: str, height: int) -> str:
    return mix(ground_colour(kind), _HEIGHT, min(0.2 * height, 0.7))
