"""Going through many texts a page at a time, so that neither a query nor memory has to hold them all."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def pages(items: Iterable[Item], size: int = 200) -> Iterator[list[Item]]:
    remaining = iter(items)
    while page := list(islice(remaining, size)):
        yield page
