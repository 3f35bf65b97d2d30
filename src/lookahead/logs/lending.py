"""Python objects that Arrow's threads hold.

Arrow reads ahead and cleans up on threads of its own. If one of them asks for the interpreter while
Python is ending, the process aborts. So Python waits for Arrow to let go of what it was lent.
"""

import atexit
import time
from typing import Any
from weakref import WeakSet

LONGEST_WAIT = 1.0  # Seconds. A traceback may be the last holder, and never lets go.

_LENT: WeakSet[Any] = WeakSet()


def lent[T](thing: T) -> T:
    _LENT.add(thing)
    return thing


@atexit.register
def _wait_for_arrow() -> None:
    deadline = time.monotonic() + LONGEST_WAIT
    while _LENT and time.monotonic() < deadline:
        time.sleep(0.01)
