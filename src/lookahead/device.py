"""Where networks are trained."""

import torch

from lookahead.errors import InputError


def pick_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("params.yaml, device: PyTorch finds no CUDA device here. Use auto or cpu.")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")
