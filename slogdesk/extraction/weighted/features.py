"""The named features of a mention, a sentence and a text. A dictionary stores these names, and reasons quote them."""

from itertools import pairwise

from slogdesk.extraction.weighted.reading import Mention, Reading
from slogdesk.extraction.weighted.words import kinds, spelling
from slogdesk.patterns.templates import TEMPLATE_BY_NAME, family_of
from slogdesk.patterns.wording import show

ALWAYS = "always"
_CONTENT = ("NN", "VB")
_WINDOW = 5
_CLAUSE = 25
_PASSAGE = 80
_STEPS_UP = 3
_DEPENDENTS = 8
_INSIDE = frozenset(["det", "punct", "compound", "amod", "cc"])


def mention_features(reading: Reading, mention: Mention) -> list[str]:
    return [ALWAYS, *_own_features(reading, mention), *_grammar(reading, mention), *_neighbours(reading, mention)]


def _own_features(reading: Reading, mention: Mention) -> list[str]:
    parse, lower, head = reading.parse, reading.lower, mention.head
    lemma = parse.lemmas[head]
    features = [f"head: {lower[head]}", f"lemma: {lemma}", f"tag: {parse.tags[head]}", *spelling(parse.words[head])]
    if mention.name:
        features.append(f"name of {min(len(mention.name), 4)} words")
        features += [f"name of a: {kind}" for kind in kinds(lemma, "n")[-4:]]
    else:
        features += [f"is a: {kind}" for kind in kinds(lemma, "n")]
    for token in range(max(mention.first, head - _WINDOW), head):
        features += [f"modifier: {lower[token]}", f"modifier tag: {parse.tags[token]}"]
        features += [f"modifier is a: {kind}" for kind in kinds(parse.lemmas[token], "n")[-4:-2]]
    return features


def _grammar(reading: Reading, mention: Mention) -> list[str]:
    parse = reading.parse
    lemmas, deps, heads = parse.lemmas, parse.deps, parse.heads
    features = []
    sort = "name" if mention.name else "noun"
    for occurrence in mention.occurrences:
        pattern = occurrence.pattern
        if occurrence.negated:
            features.append("negated")
            continue
        shown = show(pattern, "x")
        features += [f"pattern: {shown}", f"{sort} in: {shown}", f"template: {pattern.template}"]
        slot = pattern.words[-1] if pattern.template.endswith("preposition") else _part_played(pattern.template)
        trigger = family_of(pattern)
        features.append(f"{slot} of: {trigger}")
        part = "n" if "noun" in pattern.template else "v"
        features += [f"{slot} of a: {kind}" for kind in kinds(trigger, part)[:3]]
    token = mention.head
    features.append(f"{sort} as: {deps[token]}")
    for step in range(_STEPS_UP):
        governor = heads[token]
        if governor == token:
            break
        link = deps[token]
        if link == "pobj":
            link, governor = lemmas[governor], heads[governor]
        features += [f"{'under ' if step else ''}{link} to: {lemmas[governor]}", f"under: {lemmas[governor]}"]
        if not step:
            features += [
                f"beside: {deps[c]} {lemmas[c]}"
                for c in reading.children[governor][:_DEPENDENTS]
                if c != token and deps[c] not in _INSIDE
            ]
        token = governor
    for child in reading.children[mention.head][-_DEPENDENTS:]:
        if deps[child] not in _INSIDE:
            features += [f"has: {deps[child]}", f"has {deps[child]}: {lemmas[child]}"]
            if deps[child] == "prep":
                features += [f"has {lemmas[child]}: {lemmas[below]}" for below in reading.children[child][:1]]
    return features


def _part_played(template_name: str) -> str:
    """The subject of a passive verb plays the part of the active verb's object."""
    return "object" if template_name == "subject passive-verb" else TEMPLATE_BY_NAME[template_name].slot


def _neighbours(reading: Reading, mention: Mention) -> list[str]:
    lower, lemmas, first, head = reading.lower, reading.parse.lemmas, mention.first, mention.head
    start, stop = reading.bounds[mention.sentence : mention.sentence + 2]
    before = ["^", "^", *lower[max(start, first - 2) : first]]
    after = [*lower[head + 1 : min(stop, head + 3)], "$", "$"]
    return [
        f"after: {before[-1]}",
        f"after: {before[-2]} {before[-1]}",
        f"before: {after[0]}",
        f"before: {after[0]} {after[1]}",
        f"before shape: {reading.shapes[head + 1] if head + 1 < stop else '$'}",
        *[f"soon after: {lemma}" for lemma in lemmas[max(start, first - _WINDOW) : first]],
        *[f"soon before: {lemma}" for lemma in lemmas[head + 1 : min(stop, head + 1 + _WINDOW)]],
    ]


def sentence_features(reading: Reading) -> list[list[str]]:
    """One list for each sentence. A text's features are those of its sentences."""
    lemmas = reading.parse.lemmas
    sentences = []
    for start, stop in pairwise(reading.bounds):
        words = lemmas[start:stop]
        sentences.append(
            [ALWAYS, *[f"word: {word}" for word in words], *[f"words: {a} {b}" for a, b in pairwise(words)]]
        )
    for mention in reading.mentions:
        sentences[mention.sentence] += [
            f"pattern: {'not ' * occurrence.negated}{show(occurrence.pattern, 'x')}"
            for occurrence in mention.occurrences
        ]
    return sentences


def event_features(reading: Reading, mention: Mention) -> list[str]:
    lemmas, tags = reading.parse.lemmas, reading.parse.tags
    start, stop = reading.bounds[mention.sentence : mention.sentence + 2]
    near = range(max(start, mention.head - _CLAUSE), min(stop, mention.head + _CLAUSE))
    around = range(max(0, mention.head - _PASSAGE), min(len(lemmas), mention.head + _PASSAGE))
    return [
        ALWAYS,
        f"head: {lemmas[mention.head]}",
        *[f"trigger: {family_of(occurrence.pattern)}" for occurrence in mention.occurrences],
        *[f"in the sentence: {lemmas[token]}" for token in near if tags[token].startswith(_CONTENT)],
        *[f"nearby: {lemmas[token]}" for token in around if tags[token].startswith(_CONTENT)],
    ]
