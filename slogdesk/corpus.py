"""A project's parsed texts as arrays. Each text is matched once; learning and scoring are look-ups in these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from slogdesk.records import Pattern, Split

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]

UNJUDGED = -1
SPLIT_CODES = {split: code for code, split in enumerate(Split)}


class Phrases(NamedTuple):
    """One entry per noun phrase, in text order."""

    start: Ints
    end: Ints
    head_start: Ints
    head: Ints  # the head word in lower case, as an index into the vocabulary's words
    lemma: Ints  # likewise
    sentence: Ints  # counted within its text
    kind: Ints  # PhraseKind flags


class Occurrences(NamedTuple):
    """One entry per occurrence, sorted by phrase and then with AutoSlog's first choice first."""

    phrase: Ints
    pattern: Ints  # an index into the vocabulary's patterns
    trigger_start: Ints
    trigger_end: Ints
    word: Ints  # the trigger as written, as an index into the vocabulary's words
    negated: Ints


class TextIndex(NamedTuple):
    """What is stored of one text's analysis, beside its parse."""

    phrases: Phrases
    occurrences: Occurrences
    sentence_starts: Ints
    sentence_ends: Ints


class Vocabulary(NamedTuple):
    """The words and patterns that the arrays number. It only grows, so it may hold more than an index uses."""

    words: Sequence[str]
    word_ids: Mapping[str, int]
    patterns: Sequence[Pattern]
    pattern_ids: Mapping[Pattern, int]


@dataclass(frozen=True, eq=False)
class Index:
    """The phrases and occurrences of all parsed texts. A text's *row* is its position in `text_ids`."""

    vocabulary: Vocabulary
    text_ids: Ints  # ascending
    fingerprints: Sequence[bytes]
    phrases: Phrases
    occurrences: Occurrences  # with `phrase` counted across the corpus
    first_phrase: Ints  # per row, and one more for the end

    @cached_property
    def phrase_text(self) -> Ints:
        """The row of each phrase's text."""
        return np.repeat(np.arange(len(self.text_ids), dtype=np.int32), np.diff(self.first_phrase))

    @cached_property
    def phrase_sentence(self) -> Ints:
        """Each phrase's sentence, numbered across the corpus."""
        position = self.phrase_text.astype(np.int64) << 32 | self.phrases.sentence
        return np.asarray(np.cumsum(np.diff(position, prepend=-1) != 0) - 1)

    @cached_property
    def occurrence_text(self) -> Ints:
        """The row of each occurrence's text."""
        return self.phrase_text[self.occurrences.phrase]

    @cached_property
    def pattern_count(self) -> int:
        return int(self.occurrences.pattern.max(initial=-1)) + 1

    @cached_property
    def word_count(self) -> int:
        columns = (self.phrases.head, self.phrases.lemma, self.occurrences.word)
        return max(int(column.max(initial=-1)) for column in columns) + 1

    @cached_property
    def _by_pattern(self) -> tuple[Ints, Ints]:
        # The two spare bounds make an empty range at -1, the id of a pattern that never occurs.
        counts = np.bincount(self.occurrences.pattern, minlength=self.pattern_count)
        bounds = np.concatenate([[0], np.cumsum(counts), [0, 0]])
        return np.argsort(self.occurrences.pattern, kind="stable"), bounds

    def row_of(self, text_id: int) -> int | None:
        row = int(np.searchsorted(self.text_ids, text_id))
        return row if row < len(self.text_ids) and self.text_ids[row] == text_id else None

    def thing_of(self, phrases: Ints) -> Ints:
        """Number phrases so that those of one text with one head lemma agree: row × `word_count` + lemma."""
        return self.phrase_text[phrases].astype(np.int64) * self.word_count + self.phrases.lemma[phrases]

    def pattern_ids(self, patterns: Sequence[Pattern]) -> Ints:
        """Return -1 for a pattern that never occurs."""
        ids = np.array([self.vocabulary.pattern_ids.get(pattern, -1) for pattern in patterns], dtype=np.int64)
        return np.where(ids < self.pattern_count, ids, -1)

    def occurrence_counts(self, pattern_ids: Ints) -> Ints:
        _, bounds = self._by_pattern
        return np.asarray(np.maximum(bounds[pattern_ids + 1] - bounds[pattern_ids], 0))

    def occurrences_of(self, pattern_ids: Ints) -> tuple[Ints, Ints]:
        """Return pairs of a position in `pattern_ids` and an occurrence of that pattern, both ascending."""
        order, bounds = self._by_pattern
        owners, positions = expand_ranges(bounds[pattern_ids], bounds[pattern_ids + 1])
        return owners, order[positions]


class Marks(NamedTuple):
    """One entry for each phrase that a tag covers, or that mentions the same thing in the same text."""

    phrase: Ints
    tag: Ints  # the tag's id
    role: Ints  # an index into the corpus's roles
    event: Ints  # an index into the corpus's events, or -1
    teaches: Ints  # 1 where AutoSlog may learn from the phrase, 0 where it only agrees with the tag


@dataclass(frozen=True, eq=False)
class Corpus:
    """An index with what people have said of its texts. Test texts are in it too: learners must mask by `train`."""

    index: Index
    split: Ints  # per row, as in SPLIT_CODES
    relevant: Ints  # per row: 1, 0 or UNJUDGED
    done: Mask  # per row
    test_sets: Sequence[str | None]  # per row
    marks: Marks
    roles: Sequence[str]  # where the learners find a tie, the earlier role or event wins
    events: Sequence[str]

    @cached_property
    def train(self) -> Mask:
        return self._in(Split.TRAIN)

    @cached_property
    def test(self) -> Mask:
        return self._in(Split.TEST)

    @cached_property
    def unlabelled(self) -> Mask:
        return self._in(Split.UNLABELLED)

    @cached_property
    def learnable(self) -> Mask:
        """The training and the unlabelled texts."""
        return ~self.test

    @cached_property
    def training_marks(self) -> Marks:
        keep = self.train[self.index.phrase_text[self.marks.phrase]]
        return Marks(*(column[keep] for column in self.marks))

    def hiding(self, rows: Mask) -> Self:
        """Return the corpus with these texts out of every learner's reach, as a held-out fold must be."""
        return replace(self, split=np.where(rows, SPLIT_CODES[Split.TEST], self.split))

    def _in(self, split: Split) -> Mask:
        return np.asarray(self.split == SPLIT_CODES[split])


def expand_ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Return, for every number in each range, the range's position and the number."""
    lengths = np.maximum(stops - starts, 0)
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) + (starts - (np.cumsum(lengths) - lengths))[owners]


def distinct(numbers: Ints) -> Ints:
    """As np.unique, which hashes integers and is many times slower than this sort."""
    ordered = np.sort(numbers)
    new: Mask = np.concatenate([[True], ordered[1:] != ordered[:-1]])
    return ordered[new[: len(ordered)]]
