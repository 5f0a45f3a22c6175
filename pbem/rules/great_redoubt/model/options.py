"""The optional rules."""

from pbem.engine.rulebook import Option

UMPIRED = "umpired"
LEADER_CASUALTIES = "leader-casualties"
COMMAND_CONTROL = "command-control"
WING_COMMANDS = "wing-commands"
FREE_SETUP = "free-setup"
FLANK_ATTACK = "flank-attack"
TIMED = "timed"

OPTIONS = (
    Option(UMPIRED, True, "Dice, hits, points and much else are secret."),
    Option(LEADER_CASUALTIES, True, "Leaders can fall, and four of them can return."),
    Option(COMMAND_CONTROL, False, "Units far from their leaders may not obey, and dispatches ride by courier."),
    Option(WING_COMMANDS, False, "Eugene leads the French north of the Kalatsha, and Davout the flanking force."),
    Option(FREE_SETUP, False, "Each side places its own units."),
    Option(FLANK_ATTACK, False, "The French may send Davout around the southern flank."),
    Option(TIMED, False, "Each move has a time limit."),
)
