"""Finds the base noun phrases of a parse."""

from bisect import bisect_right

from slogdesk.patterns.tree import NAME_TAGS, NOUN_TAGS, Tree
from slogdesk.records import Phrase, PhraseKind

_ARGUMENTS = frozenset(["nsubj", "nsubjpass", "dobj", "pobj", "attr", "appos", "dative", "poss"])
_INSIDE = frozenset(["det", "predet", "amod", "compound", "nummod", "nmod", "poss", "quantmod"])


def find_phrases(tree: Tree, sentence_starts: list[int]) -> list[Phrase]:
    tags, deps, children = tree.tags, tree.deps, tree.children
    phrases = []
    for head, tag in enumerate(tags):
        dep = deps[head]
        if tag not in NOUN_TAGS and (dep not in _ARGUMENTS or tag in ("WDT", "WP", "WP$", "PRP$")):
            continue
        kind = PhraseKind.NAME if tag in NAME_TAGS else 2 if tag == "PRP" else 4 if tag == "CD" else 0
        if dep in ("compound", "nmod"):
            if deps[tree.heads[head]] == "compound" or (tag in NAME_TAGS and tags[tree.heads[head]] in NAME_TAGS):
                continue
            kind |= 8
        first = head
        while inside := [c for c in children[first] if c < first and deps[c] in _INSIDE]:
            first = inside[0]
        sentence = bisect_right(sentence_starts, head) - 1
        phrases.append(
            Phrase(tree.starts[first], tree.ends[head], first, head, head, tree.lemmas[head], sentence, int(kind))
        )
    return sorted(phrases)
