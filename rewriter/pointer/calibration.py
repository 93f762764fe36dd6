"""Map the network's probabilities to the chance that a result is right."""

import math
from typing import NamedTuple


class Curve(NamedTuple):
    """A logistic curve over the log odds. The default leaves a probability as it is."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, probability: float) -> float:
        return 1 / (1 + math.exp(-self.slope * log_odds(probability) - self.intercept))


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(probability / (1 - probability))
