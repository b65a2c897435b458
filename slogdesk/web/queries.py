"""Makes search queries out of two word lists."""

from collections.abc import Iterable, Sequence
from itertools import product

from slogdesk.errors import UserError

MOST_QUERIES = 2000


def cross(names: Sequence[str], actions: Sequence[str]) -> list[str]:
    """A query for each name with each action. If one list is empty, a query for each entry of the other."""
    lists = [phrases for phrases in (_phrases(names), _phrases(actions)) if phrases]
    if len(lists) == 2:
        check_count(len(lists[0]) * len(lists[1]))
    return [" ".join(pair) for pair in product(*lists) if pair]


def check_count(queries: int) -> None:
    if queries > MOST_QUERIES:
        raise UserError(f"That makes {queries:,} queries, and a run sends at most {MOST_QUERIES:,}. Shorten the lists.")


def _phrases(entries: Iterable[str]) -> list[str]:
    """Each entry in quotes, without what a search engine would read as a command: SearXNG obeys !word and :word."""
    cleaned = (" ".join(word.lstrip("!:<") for word in entry.replace('"', " ").split()).strip() for entry in entries)
    unique: dict[str, str] = {}
    for phrase in filter(None, cleaned):
        unique.setdefault(phrase.casefold(), f'"{phrase}"')
    return list(unique.values())
