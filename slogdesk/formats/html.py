"""The article in a web page, without its menus, advertisements and comments."""


def article_text(page: str | bytes) -> str:
    """Return "" for a page with no article."""
    import trafilatura
    from trafilatura.settings import Extractor

    options = Extractor(comments=False, precision=True)
    # Below its usual minimum, trafilatura gives up on finding the article and returns the whole page, menus and all.
    options.min_extracted_size = 1
    return (trafilatura.extract(page, options=options) or "").strip()
