"""Semantic affinity: how strongly a pattern tends to extract the fillers of each role."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from slogdesk.corpus import Corpus, Floats, Ints, Mask
from slogdesk.extraction.lexicon import Lexicon, tagged_class
from slogdesk.learning.fillers import class_sets, is_pronoun


class Affinities(NamedTuple):
    """One entry per pattern."""

    role: Ints  # the role with the greatest affinity, or -1 if that for *other* is as great
    affinity: Floats


def affinities(
    corpus: Corpus, lexicon: Lexicon, role_classes: Mapping[str, tuple[str, ...]], patterns: Ints, texts: Mask
) -> Affinities:
    """A category's affinity is its share of the pattern's fillers times the log of their number."""
    index = corpus.index
    owners, found = index.occurrences_of(patterns)
    phrases = index.occurrences.phrase[found]
    keep = texts[index.phrase_text[phrases]] & ~is_pronoun(index, phrases)
    which, sets = class_sets(corpus, lexicon, phrases[keep])
    shares = np.array([_categories(classes, corpus, role_classes) for classes in sets], dtype=float)
    shares = shares.reshape(len(sets), len(corpus.roles) + 1)
    counts = np.stack([np.bincount(owners[keep], share[which], len(patterns)) for share in shares.T], axis=1)
    scores = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) * np.log2(np.maximum(counts, 1))
    # *Other* comes first, so it wins a tie.
    return Affinities(scores.argmax(axis=1) - 1, scores.max(axis=1))


def _categories(classes: frozenset[str], corpus: Corpus, role_classes: Mapping[str, tuple[str, ...]]) -> list[float]:
    """Share one filler out between *other* and the roles. A role's own words decide before its broader classes."""
    fits = [tagged_class(role) in classes for role in corpus.roles]
    if not any(fits):
        fits = [not classes.isdisjoint(role_classes[role]) for role in corpus.roles]
    if not any(fits):
        return [bool(classes), *fits]
    return [0, *(fit / sum(fits) for fit in fits)]
