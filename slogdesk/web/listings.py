"""Reads the addresses out of a feed, a sitemap or a plain list."""

import re
from typing import NamedTuple
from urllib.parse import urljoin

from lxml import etree

# The sitemap protocol's own limits.
LISTING_BYTES = 50 * 1024 * 1024
MOST_ENTRIES = 50_000

_RSS_LINKS = ("{*}channel/{*}item", "{*}item")
_ADDRESS_LINE = re.compile(r"https?://\S+", re.IGNORECASE)


class Listing(NamedTuple):
    addresses: list[str]
    # The entries of a sitemap index are sitemaps, and not pages.
    of_listings: bool = False


def read_listing(data: bytes, base: str = "") -> Listing | None:
    """None if the data is no RSS or Atom feed, sitemap, sitemap index or sitemap in plain text."""
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if data[:4].lower() == b"http":
        lines = data.decode("utf-8", "replace").split()
        return Listing(lines[:MOST_ENTRIES]) if all(map(_ADDRESS_LINE.fullmatch, lines)) else None
    root = _parse_xml(data)
    if root is None:
        return None
    kind = root.tag.rpartition("}")[2]
    if kind in ("urlset", "sitemapindex"):
        links = [entry.text for entry in root.iterfind("*/{*}loc")]
    elif kind in ("rss", "RDF"):
        links = [_rss_link(item) for path in _RSS_LINKS for item in root.iterfind(path)]
    elif kind == "feed":
        links = [_atom_link(entry) for entry in root.iterfind("{*}entry")]
    else:
        return None
    addresses = [_absolute(base, link.strip()) for link in links[:MOST_ENTRIES] if link and link.strip()]
    return Listing(addresses, of_listings=kind == "sitemapindex")


def _parse_xml(data: bytes) -> etree._Element | None:
    # Feeds are often not well formed. Their entities stay unexpanded, since one can name a file or an address.
    parser = etree.XMLParser(recover=True, resolve_entities=False, load_dtd=False, no_network=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        return None


def _rss_link(item: etree._Element) -> str | None:
    guids = (guid for guid in item.iterfind("{*}guid") if guid.get("isPermaLink") != "false")
    return next((link.text for link in (*item.iterfind("{*}link"), *guids) if link.text), None)


def _atom_link(entry: etree._Element) -> str | None:
    links = (link for link in entry.iterfind("{*}link") if link.get("rel", "alternate") == "alternate")
    return next((_absolute(link.base or "", link.get("href", "")) for link in links), None)


def _absolute(base: str, link: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        return link  # It is reported when its turn comes to be fetched.
