"""The article in a web page, without its menus, advertisements and comments."""


def article_text(page: str | bytes) -> str:
    """Return "" for a page with no article. Bytes are decoded as the page declares."""
    import trafilatura

    return trafilatura.extract(page, include_comments=False) or ""
