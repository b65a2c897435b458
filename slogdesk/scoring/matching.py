"""When two wordings name the same filler."""

import re

_PERSONAL = ("i", "me", "we", "us", "you", "he", "him", "she", "her", "it", "they", "them")
PRONOUNS = frozenset([*_PERSONAL, "who", "whom", "which", "that", "this", "these", "those"])
_ARTICLES = frozenset(["a", "an", "the"])
_WORD = re.compile(r"\w+(?:-\w+)*")
_PREPOSITIONS = "of|in|at|from|for|with|on|to|near"
_PAST_THE_HEAD = re.compile(rf" (?:{_PREPOSITIONS}|who|which|that) |, | [\[(]")


def head_key(wording: str) -> str:
    """The head noun: the last word before any preposition, relative clause, comma or bracket."""
    words = _WORD.findall(_PAST_THE_HEAD.split(" ".join(wording.lower().split()), maxsplit=1)[0])
    return words[-1] if words else ""


def exact_key(wording: str) -> str:
    """The whole phrase, without case, punctuation or articles."""
    return " ".join(word for word in _WORD.findall(wording.lower()) if word not in _ARTICLES)
