"""The article in a web page, without its menus, advertisements and comments."""

from typing import NamedTuple


class Article(NamedTuple):
    text: str  # empty if the page has no article
    title: str | None = None
    date: str | None = None  # as YYYY-MM-DD


def article(page: str | bytes, *, with_metadata: bool = True) -> Article:
    """Finding the title and the date takes about as long again as finding the text."""
    import trafilatura
    from trafilatura.settings import Document

    found = trafilatura.bare_extraction(page, include_comments=False, with_metadata=with_metadata)
    return Article(found.text or "", found.title, found.date) if isinstance(found, Document) else Article("")


def article_text(page: str | bytes) -> str:
    return article(page, with_metadata=False).text
