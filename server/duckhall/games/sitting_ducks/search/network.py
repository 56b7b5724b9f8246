"""The value network: each seat's chance to win. scripts/train_search.py makes its weights.

The same two hidden layers score every seat, and a softmax compares the scores. So it suits any table size.
The weights of the last layer are a function of the stakes, so what it learns of the line holds at any score.
"""

from functools import cache
from pathlib import Path

import numpy as np

from .features import Floats, Inputs

type Weights = dict[str, Floats]

WEIGHTS = Path(__file__).with_name("weights.npz")


@cache
def trained() -> Weights:
    with np.load(WEIGHTS) as stored:
        return {name: layer.astype(np.float32) for name, layer in stored.items()}


def chances(weights: Weights, inputs: Inputs) -> Floats:
    """By afterstate and seat."""
    return forward(weights, inputs)[-1]


def forward(weights: Weights, inputs: Inputs) -> tuple[Floats, Floats, Floats, Floats]:
    """Both hidden layers and the last weights, by afterstate and seat, and then the chances."""
    count, seats, _ = inputs.own.shape
    first = (inputs.own.reshape(count * seats, -1) @ weights["own"]).reshape(count, seats, -1)
    first += (inputs.shared @ weights["shared"])[:, None]
    first = np.maximum(first, 0, out=first).reshape(count * seats, -1)
    second = np.maximum(first @ weights["second"] + weights["bias"], 0)
    last = inputs.stakes.reshape(count * seats, -1) @ weights["stakes"]
    strength = np.exp(np.vecdot(second, last).reshape(count, seats) + inputs.prior)
    return first, second, last, strength / strength.sum(1, keepdims=True)
