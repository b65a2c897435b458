"""Proposes the words to search for, from a project's accepted concept nodes and their commonest fillers."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from slogdesk.corpus import Corpus, Ints
from slogdesk.errors import UserError
from slogdesk.project.project import Project
from slogdesk.records import PhraseKind, Verdict

_NAMES = 5
_ACTIONS = 16
_ARTICLES = ("the", "a", "an")
_LONGEST_NAME = 4


class SearchWords(NamedTuple):
    names: list[str]
    actions: list[str]


def propose_search_words(project: Project) -> SearchWords:
    """Only training texts are read. Those judged irrelevant count against a word, so that "said" is not proposed."""
    corpus = project.corpus()
    index = corpus.index
    accepted = [node.pattern for node in project.concept_nodes().values() if node.verdict is Verdict.ACCEPTED]
    _, found = index.occurrences_of(np.unique(index.pattern_ids(accepted)))
    found = found[corpus.train[index.occurrence_text[found]] & (index.occurrences.negated[found] == 0)]
    if not len(found):
        raise UserError("No accepted concept node fires in a training text. Learn and accept some first.")
    triggers = [index.vocabulary.words[word] for word in index.occurrences.word[found].tolist()]
    actions = _best(corpus, triggers, index.occurrence_text[found], _ACTIONS)

    phrases = np.unique(index.occurrences.phrase[found])
    kinds = index.phrases.kind[phrases]
    phrases = phrases[kinds & (PhraseKind.PRONOUN | PhraseKind.NUMBER) == 0]
    rows = index.phrase_text[phrases]
    contents = project.texts.contents(np.unique(index.text_ids[rows]).tolist())
    spans = zip(*(column.tolist() for column in (index.text_ids[rows], *_spans(corpus, phrases))), strict=True)
    fillers = [_search_phrase(contents.get(text_id, "")[start:end]) for text_id, start, end in spans]
    return SearchWords(_best(corpus, fillers, rows, _NAMES), actions)


def _spans(corpus: Corpus, phrases: Ints) -> tuple[Ints, Ints]:
    return corpus.index.phrases.start[phrases], corpus.index.phrases.end[phrases]


def _search_phrase(filler: str) -> str:
    words = filler.lower().split()
    words = words[1:] if words and words[0] in _ARTICLES else words
    return " ".join(words) if len(words) <= _LONGEST_NAME else ""


def _best(corpus: Corpus, words: list[str], rows: Ints, count: int) -> list[str]:
    """Rank by the texts that hold the word, weighed by the square of the share of them that is not irrelevant."""
    pairs = {(word, row) for word, row in zip(words, rows.tolist(), strict=True) if word}
    everywhere = Counter(word for word, _ in pairs)
    wanted = Counter(word for word, row in pairs if corpus.relevant[row] != 0)
    return sorted(wanted, key=lambda word: (-(wanted[word] ** 3) / everywhere[word] ** 2, word))[:count]
