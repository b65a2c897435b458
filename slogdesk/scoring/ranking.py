"""A text's `score`, which ranks it by the signatures that fire in it."""

import math
from collections.abc import Iterable

import numpy as np

from slogdesk.corpus import Floats
from slogdesk.scoring.signatures import Counts

PRIOR_TEXTS = 4.0
DECAY = 0.6
DIGITS = 4


def signature_weights(counts: Counts, base_rate: float) -> tuple[float, Floats]:
    """Return the bias, and how far each signature moves the log odds of relevance."""
    bias = math.log(base_rate / (1 - base_rate))
    smoothed = (counts.relevant_texts + PRIOR_TEXTS * base_rate) / (counts.texts + PRIOR_TEXTS)
    return round(bias, DIGITS), np.round(np.log(smoothed / (1 - smoothed)) - bias, DIGITS)


def text_score(bias: float, fired: Iterable[tuple[str, float]]) -> float:
    """Combine the (family, weight) of each signature that fired."""
    strongest: dict[str, float] = {}
    for family, weight in fired:
        strongest[family] = max(weight, strongest.get(family, -math.inf))
    total = bias + sum(weight * DECAY**rank for rank, weight in enumerate(sorted(strongest.values(), reverse=True)))
    return (1 + math.tanh(total / 2)) / 2
