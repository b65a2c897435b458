"""Logistic regression on sparse named features and on pooled evidence."""

import json
import os
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from slogdesk.corpus import Floats, Ints
from slogdesk.extraction.weighted.batch import Rows
from slogdesk.extraction.weighted.evidence import chance
from slogdesk.extraction.weighted.features import ALWAYS

K = json.loads(os.environ.get("K", "{}"))
DIGITS = 3
_NEGLIGIBLE = 0.005
_BIAS_SCALE = 3.0
_NEWTON_STEPS = 30
# liblinear keeps one random generator for the process, so two fits at once would not be repeatable.
_LIBLINEAR = threading.Lock()


class Crossed(NamedTuple):
    """The mean of the folds' weights scores new texts on the same scale as the log-odds that were made out of fold."""

    weights: Floats
    odds: Floats


class Names:
    """Numbers features as they are met. "always" is number 0."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count(1).__next__, {ALWAYS: 0})

    def __call__(self, features: Iterable[str]) -> Iterable[int]:
        return map(self._numbers.__getitem__, features)

    def table(self, rows: Rows, texts: Ints) -> "Table":
        """Keep the features that more than one text has. `texts` says which text each row is of."""
        names = list(self._numbers)
        owners = np.repeat(texts.astype(np.int32), np.diff(rows.bounds))
        some_owner = np.zeros(len(names), dtype=np.int32)
        some_owner[rows.features] = owners
        shared = np.zeros(len(names), dtype=bool)
        shared[0] = shared[rows.features[owners != some_owner[rows.features]]] = True
        ones = np.ones(len(rows.features), dtype=np.float32)
        matrix = sparse.csr_array((ones, rows.features, rows.bounds), shape=(len(texts), len(names)))
        kept = np.flatnonzero(shared)
        return Table([names[number] for number in kept.tolist()], matrix[:, kept])


class Table:
    """A matrix whose columns have names."""

    def __init__(self, names: Sequence[str], matrix: sparse.csr_array) -> None:
        self.names = names
        self.matrix = matrix

    def shared_out(self, shares: Floats) -> "Table":
        """Scale each row but for its bias."""
        matrix = self.matrix.copy()
        matrix.data = np.where(matrix.indices == 0, 1, np.repeat(shares, np.diff(matrix.indptr)))
        return Table(self.names, matrix)

    def named(self, weights: Floats) -> dict[str, float]:
        """The weights that matter, strongest first."""
        kept = np.flatnonzero(np.abs(weights) >= _NEGLIGIBLE)
        kept = kept[np.argsort(-weights[kept].round(DIGITS), kind="stable")]
        return {self.names[n]: round(w, DIGITS) for n, w in zip(kept.tolist(), weights[kept].tolist(), strict=True)}


def fit_sparse(
    matrix: sparse.csr_array, wanted: Ints, weights: Floats, strength: float, contrast: float = 0.0
) -> Floats:
    """Return a weight for each column; the first is the bias.

    With `contrast`, features that lean clearly to one side are held back less (Wang and Manning 2012).
    """
    yes, no = float(weights[wanted > 0].sum()), float(weights[wanted == 0].sum())
    if not (yes and no):
        return np.eye(1, matrix.shape[1])[0] * np.log((yes + 0.01) / (no + 1))
    scale = np.ones(matrix.shape[1])
    if contrast:
        present = sparse.csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)
        among_yes, among_no = (weights * wanted) @ present, (weights * (1 - wanted)) @ present
        s = K.get("sm", 1.0)
        prior = yes / (yes + no)
        ratio = np.log((among_yes + s) / (among_no * prior / (1 - prior) + s))
        scale = (np.abs(ratio) + K.get("base", 0.2)) ** contrast
    scale[0] = _BIAS_SCALE
    scaled = sparse.csr_array((matrix.data * scale[matrix.indices], matrix.indices, matrix.indptr), shape=matrix.shape)
    learner = LogisticRegression(
        C=strength, solver="liblinear", fit_intercept=False, tol=K.get("tol", 1e-2), random_state=0
    )
    with _LIBLINEAR:
        learner.fit(scaled, wanted, sample_weight=weights)
    return np.asarray(learner.coef_[0] * scale)


def fit_crossed(
    matrix: sparse.csr_array, wanted: Ints, weights: Floats, folds: Ints, strength: float, contrast: float = 0.0
) -> Crossed:
    """Rows of no weight are scored but not learned from."""
    odds = np.zeros(len(wanted), dtype=np.float32)
    rows = np.flatnonzero(weights)
    fits = []
    for fold in np.unique(folds).tolist() or [0]:
        part = rows[folds[rows] != fold]
        fits.append(fit_sparse(matrix[part], wanted[part], weights[part], strength, contrast))
        odds[folds == fold] = (matrix @ fits[-1].astype(np.float32))[folds == fold]
    return Crossed(np.mean(fits, axis=0), odds)


def fit_dense(evidence: Floats, wanted: Ints, weights: Floats, prior: Floats, firmness: float) -> Floats:
    """Return weights that stay near `prior` until the examples outweigh it, so a few examples do no harm."""

    def loss(trial: Floats) -> float:
        odds = evidence @ trial
        return float(weights @ (np.logaddexp(0, odds) - wanted * odds) + firmness / 2 * ((trial - prior) ** 2).sum())

    fitted, least = prior, loss(prior)
    for _ in range(_NEWTON_STEPS):
        likely = chance(evidence @ fitted)
        slope = (weights * (likely - wanted)) @ evidence + firmness * (fitted - prior)
        curvature = (evidence.T * (weights * likely * (1 - likely))) @ evidence + firmness * np.eye(len(prior))
        step = np.linalg.solve(curvature, slope)
        if step @ slope < 1e-3:
            break
        while (trial := loss(fitted - step)) > least:
            step /= 2
        fitted, least = fitted - step, trial
    return fitted
