"""Nearest neighbours by faiss, which runs in a process of its own.

The macOS wheels of faiss and torch each carry a copy of OpenMP, and a process that starts both
aborts or crashes. The usual switch, KMP_DUPLICATE_LIB_OK, only silences the abort. So faiss is
imported nowhere but in `_serve`, a child that never imports torch and ends when its parent does.
"""

import atexit
import subprocess
import sys
from functools import cache
from threading import Lock
from typing import Any

import numpy as np
import safetensors.numpy

from lookahead.arrays import Floats, Ints, Weights

HEADER_BYTES = 8


def nearest(points: Floats, queries: Floats, k: int) -> Ints:
    """The rows of `points` nearest to each query, nearest first, (queries, min(k, points)).

    Both are float32. The index is kept until another array of points is given.
    """
    k = min(k, len(points))  # faiss would pad a longer answer with -1, which indexes the last row.
    with _ONE_AT_A_TIME:
        searcher = _searcher()
        try:
            return searcher.search(points, queries, k)
        except BaseException:
            # After an interruption, a late reply would pass for the answer to the next question.
            searcher.child.kill()
            _searcher.cache_clear()
            raise


class _Searcher:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self.child = subprocess.Popen([sys.executable, "-Pm", __name__], stdin=pipe, stdout=pipe)
        self.indexed: Floats | None = None
        atexit.register(self.child.communicate)

    def search(self, points: Floats, queries: Floats, k: int) -> Ints:
        request: Weights = {"queries": queries, "k": np.array([k])}
        _send(self.child.stdin, request | ({} if points is self.indexed else {"points": points}))
        self.indexed = points
        if not (reply := _receive(self.child.stdout)):
            raise RuntimeError(f"The faiss process ended with status {self.child.wait()}.")
        return reply["rows"]


_searcher = cache(_Searcher)
_ONE_AT_A_TIME = Lock()


def _serve() -> None:
    import faiss

    # Matrix products for every batch: by default, few queries take a path four times slower.
    faiss.cvar.distance_compute_blas_threshold = 0
    while request := _receive(sys.stdin.buffer):
        if "points" in request:
            index = faiss.IndexFlatL2(request["points"].shape[1])
            index.add(request["points"])
        _, rows = index.search(request["queries"], request["k"].item())
        _send(sys.stdout.buffer, {"rows": rows.astype(np.int32)})


def _send(pipe: Any, arrays: Weights) -> None:
    packed = safetensors.numpy.save({name: np.ascontiguousarray(a) for name, a in arrays.items()})
    pipe.writelines([len(packed).to_bytes(HEADER_BYTES), packed])
    pipe.flush()


def _receive(pipe: Any) -> Weights:
    """The next message, or nothing once the other end has closed."""
    size = int.from_bytes(pipe.read(HEADER_BYTES))
    return safetensors.numpy.load(pipe.read(size)) if size else {}


if __name__ == "__main__":
    _serve()
