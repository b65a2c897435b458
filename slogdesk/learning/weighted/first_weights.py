"""The first weights, which score each mention, sentence and text on its own."""

import numpy as np

from slogdesk.corpus import UNJUDGED
from slogdesk.extraction.weighted.evidence import chance
from slogdesk.learning.weighted.fitting import Crossed, K, fit_crossed, fit_sparse
from slogdesk.learning.weighted.lessons import Lessons

_PILOT_STRENGTH = 0.05


def fit_mentions(lessons: Lessons, role: int) -> Crossed:
    """Most phrases are plainly not fillers. A quick pilot finds those, and a weighted few stand for them all."""
    matrix, wanted, weights = lessons.mentions.matrix, lessons.taught[:, role], lessons.weights[:, role]
    random = np.random.default_rng(0)
    fillers = int(wanted.sum())
    drawn = np.flatnonzero(
        (weights > 0) & ((wanted > 0) | (random.random(len(wanted)) * len(wanted) < 3 * fillers + 2000))
    )
    pilot = fit_sparse(matrix[drawn], wanted[drawn], np.ones(len(drawn)), _PILOT_STRENGTH).astype(np.float32)
    least = min(1.0, 0.02 + K.get("least", 1000) / max(len(wanted), 1))
    kept = np.where(wanted > 0, 1, np.clip(3 * chance(matrix @ pilot), least, 1))
    weights = np.where(random.random(len(wanted)) < kept, weights / kept, 0)
    folds = lessons.folds[lessons.batch.layout.text]
    return fit_crossed(
        matrix, wanted, weights, folds, K.get("C", 0.2) * (1 + K.get("few", 30) / (fillers + 1)), K.get("nb", 0.5)
    )


def fit_sentences(lessons: Lessons, role: int) -> Crossed:
    texts = lessons.batch.sentence_text
    wanted = np.zeros(len(texts), dtype=np.int8)
    wanted[lessons.batch.layout.sentence[lessons.taught[:, role] > 0]] = 1
    kept = min(1.0, (3 * int(wanted.sum()) + 1000) / max(len(wanted), 1))
    drawn = lessons.done[texts] & (np.random.default_rng(0).random(len(wanted)) < kept)
    weights = np.where(wanted > 0, 1, drawn / kept)
    return fit_crossed(lessons.sentences.matrix, wanted, weights, lessons.folds[texts], K.get("sC", 2), K.get("snb", 1))


def fit_texts(lessons: Lessons) -> Crossed:
    judged = (lessons.relevant != UNJUDGED).astype(float)
    wanted = np.maximum(lessons.relevant, 0)
    return fit_crossed(lessons.whole_texts.matrix, wanted, judged, lessons.folds, K.get("tC", 20), K.get("tnb", 1))
