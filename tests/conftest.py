import os

from lookahead.stages.__main__ import THREAD_LIMITS

# pytest's workers already fill the cores, and tiny matrices only lose by sharing one.
os.environ.update({f"{library}_NUM_THREADS": "1" for library in THREAD_LIMITS})
