"""What each version of The Great Redoubt rules differently from the one before."""

from pbem.rules.common.drill.corrections import MARCH_TARGET

CORRECTIONS = (MARCH_TARGET,)
