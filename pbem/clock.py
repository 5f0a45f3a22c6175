"""The one place that asks the time. Moments are seconds since 1970."""

import time


def now() -> float:
    return time.time()
