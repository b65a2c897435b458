"""Many readings as arrays, so that training and applying score them in the same way."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from slogdesk.corpus import Floats, Ints
from slogdesk.extraction.weighted.features import ALWAYS, mention_features, sentence_features
from slogdesk.extraction.weighted.reading import Reading

Numbering = Callable[[Iterable[str]], Iterable[int]]
_LINKS = ("appos", "conj")


class Rows(NamedTuple):
    """The numbered features of each mention, sentence or text, in compressed sparse rows."""

    features: Ints
    bounds: Ints

    def sums(self, weights: Floats) -> Floats:
        """No row is empty, because each has the feature "always"."""
        return np.add.reduceat(weights[self.features], self.bounds[:-1]) if len(self.features) else weights[:0]

    def shares(self) -> Floats:
        """What each feature of a sentence or text counts for, so that a long one is no surer than a short one."""
        return np.diff(self.bounds).astype(np.float32) ** -0.5


class RowBuilder:
    def __init__(self, number: Numbering) -> None:
        self._number = number
        self._features, self._bounds = array("i"), array("i", [0])

    def add(self, features: Iterable[str]) -> None:
        self._features.extend(self._number(dict.fromkeys(features)))
        self._bounds.append(len(self._features))

    def rows(self) -> Rows:
        return Rows(np.asarray(self._features), np.asarray(self._bounds))


class Layout(NamedTuple):
    """One entry per mention. Mentions, sentences and texts are counted across the batch."""

    text: Ints
    sentence: Ints
    entity: Ints  # the first mention of the same thing
    word: Ints  # the first mention with the same head word
    apposed: Ints  # the mention that it stands in apposition to, else itself
    conjoined: Ints  # likewise, for "and"
    position: Ints  # its sentence, counted within its text
    name_length: Ints


class Batch(NamedTuple):
    readings: list[Reading]
    layout: Layout
    first_mention: Ints  # per text, and one more for the end
    sentence_text: Ints
    mentions: Rows
    sentences: Rows
    texts: Rows


def build_batch(readings: Iterable[Reading], number_mention: Numbering, number_passage: Numbering) -> Batch:
    mentions, sentences, texts = RowBuilder(number_mention), RowBuilder(number_passage), RowBuilder(number_passage)
    kept: list[Reading] = []
    layout, first_mention = array("i"), [0]
    sentence_text: list[int] = []
    for row, reading in enumerate(readings):
        base = first_mention[-1]
        words: dict[str, int] = {}
        for number, mention in enumerate(reading.mentions):
            mentions.add(mention_features(reading, mention))
            word = words.setdefault(reading.lower[mention.head], number)
            links = [base + _linked(reading, number, link) for link in _LINKS]
            sentence, entity = len(sentence_text) + mention.sentence, base + reading.entities[number]
            layout.extend([row, sentence, entity, base + word, *links, mention.sentence, len(mention.name)])
        passages: Sequence[list[str]] = sentence_features(reading)
        for features in passages:
            sentences.add(features)
        texts.add([ALWAYS, *(feature for features in passages for feature in features)])
        sentence_text += [row] * len(passages)
        first_mention.append(base + len(reading.mentions))
        kept.append(reading)
    columns = Layout(*np.asarray(layout).reshape(-1, len(Layout._fields)).T)
    rows = (mentions.rows(), sentences.rows(), texts.rows())
    return Batch(kept, columns, np.array(first_mention), np.array(sentence_text, dtype=np.int32), *rows)


def _linked(reading: Reading, number: int, link: str) -> int:
    token = reading.mentions[number].head
    while reading.parse.deps[token] == link and reading.parse.heads[token] < token:
        token = reading.parse.heads[token]
    return reading.mention_at.get(token, number)
