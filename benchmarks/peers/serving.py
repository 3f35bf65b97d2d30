"""The other end of benchmarks/peer.py."""

import json
import sys

import numpy as np

given = dict(np.load(sys.argv[1]))


def serve(*functions):
    by_name = {function.__name__: function for function in functions}
    for name, *arguments in map(json.loads, sys.stdin):
        print("reply", json.dumps(by_name[name](*arguments)), flush=True)
