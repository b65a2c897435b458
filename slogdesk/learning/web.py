"""Web learning: the patterns of unlabelled texts that keep company with the seeds, and suit a role."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from slogdesk.corpus import Corpus, Floats, Ints, distinct
from slogdesk.extraction.lexicon import Lexicon
from slogdesk.learning.affinity import affinities
from slogdesk.records import ConceptNode, Learner

# The slides' cut-off, and about the number of occurrences in the 5,618 articles that it was set for.
SLIDES_AFFINITY = 3.0
SLIDES_OCCURRENCES = 1_000_000
LOWEST_AFFINITY = 0.9


def affinity_cutoff(occurrences: int) -> float:
    """The slides' 3.0 needs nine fillers of one class, which few patterns have in a small corpus."""
    return min(
        max(SLIDES_AFFINITY + math.log10(max(occurrences, 1) / SLIDES_OCCURRENCES), LOWEST_AFFINITY), SLIDES_AFFINITY
    )


def web_nodes(
    corpus: Corpus,
    lexicon: Lexicon,
    role_classes: Mapping[str, tuple[str, ...]],
    seeds: Sequence[ConceptNode],
    cutoff: float | None = None,
) -> list[ConceptNode]:
    """Return the candidates that pass the semantic affinity filter, by falling PMI."""
    index = corpus.index
    found = np.flatnonzero(corpus.unlabelled[index.occurrence_text])
    cutoff = affinity_cutoff(len(found)) if cutoff is None else cutoff
    patterns, pmi = _pmi(corpus, found, index.pattern_ids([seed.pattern for seed in seeds]), 2**cutoff)
    roles, strengths = affinities(corpus, lexicon, role_classes, patterns, corpus.unlabelled)
    events = _commonest_events(seeds)
    nodes = [
        ConceptNode(
            index.vocabulary.patterns[patterns[place]],
            role := corpus.roles[roles[place]],
            events.get(role),
            learner=Learner.WEB,
            scores={"pmi": round(float(pmi[place]), 4), "affinity": round(float(strengths[place]), 4)},
        )
        for place in np.flatnonzero((roles >= 0) & (strengths > cutoff))
    ]
    return sorted(nodes, key=lambda node: (-node.scores["pmi"], node.pattern))


def _pmi(corpus: Corpus, found: Ints, seeds: Ints, floor: float) -> tuple[Ints, Floats]:
    """Return the patterns that share sentences with a seed more than chance would have it, and their PMI."""
    index = corpus.index
    phrases, patterns = index.occurrences.phrase[found], index.occurrences.pattern[found]
    sentences = np.cumsum(np.diff(index.phrase_sentence[phrases], prepend=-1) != 0) - 1
    total = int(sentences.max(initial=0)) + 1
    is_seed = np.zeros(index.pattern_count + 1, dtype=bool)
    is_seed[seeds] = True
    seeded = np.zeros(total, dtype=bool)
    seeded[sentences[is_seed[patterns]]] = True
    pair_patterns, pair_sentences = np.divmod(distinct(patterns.astype(np.int64) * total + sentences), total)
    alone = np.bincount(pair_patterns, minlength=len(is_seed))
    together = np.bincount(pair_patterns[seeded[pair_sentences]], minlength=len(is_seed))
    # PMI favours rare patterns, hence the floor.
    candidates = np.flatnonzero((alone >= floor) & (together * total > alone * seeded.sum()) & ~is_seed)
    return candidates, np.log2(together[candidates] * total / (alone[candidates] * seeded.sum()))


def _commonest_events(seeds: Sequence[ConceptNode]) -> dict[str | None, str | None]:
    counts = Counter((seed.role, seed.event) for seed in seeds if seed.event)
    return dict(sorted(counts, key=lambda pair: (counts[pair], pair[1])))
