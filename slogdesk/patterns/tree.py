"""A parse as a tree that can be walked downwards."""

from slogdesk.records import Parse

NOUN_TAGS = frozenset(["NN", "NNS", "NNP", "NNPS"])
NAME_TAGS = frozenset(["NNP", "NNPS"])
VERB_TAGS = frozenset(["VB", "VBD", "VBG", "VBN", "VBP", "VBZ"])
ADJECTIVE_TAGS = frozenset(["JJ", "JJR", "JJS"])


class Tree:
    """Holds its own copy of the parse's labels, so that they can be repaired."""

    __slots__ = ("children", "deps", "ends", "heads", "lemmas", "starts", "tags", "words")

    def __init__(self, parse: Parse) -> None:
        self.starts, self.ends, self.words = parse.starts, parse.ends, parse.words
        self.lemmas, self.tags, self.deps, self.heads = parse.lemmas[:], parse.tags[:], parse.deps[:], parse.heads[:]
        children: list[list[int]] = [[] for _ in parse.heads]
        for token, head in enumerate(parse.heads):
            if token != head:
                children[head].append(token)
        self.children = children

    def child(self, token: int, *deps: str) -> int | None:
        for child in self.children[token]:
            if self.deps[child] in deps:
                return child
        return None
