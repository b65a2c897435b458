"""Web addresses: which can be fetched, and which are the same."""

import re

import httpx

from slogdesk.web.plan import Dropped, Outcome

_LONGEST = 4000
_TRACKER = re.compile(rb"(utm_\w+|fbclid|gclid|mc_cid|mc_eid)=")
_HOST = re.compile(rb"[\w.:-]+")


def parse_address(address: str | httpx.URL) -> httpx.URL:
    """The address as it is fetched, without its fragment and its tracking parameters."""
    if len(str(address)) > _LONGEST:
        raise Dropped(Outcome.NOT_A_PAGE, f"the address is over {_LONGEST:,} characters long")
    try:
        url = httpx.URL(address)
        valid = url.host and _HOST.fullmatch(url.raw_host) and 0 < (url.port or 1) < 65536
    except (httpx.InvalidURL, ValueError):
        valid = False
    if not valid or url.scheme not in ("http", "https"):
        raise Dropped(Outcome.NOT_A_PAGE, "not a valid http or https address")
    if url.userinfo:
        raise Dropped(Outcome.NOT_A_PAGE, "the address holds a user name or password")
    query = b"&".join(part for part in url.query.split(b"&") if not _TRACKER.match(part))
    path = url.raw_path.partition(b"?")[0]
    return url.copy_with(raw_path=path + b"?" + query if query else path, fragment=None)


def is_on_site(url: httpx.URL, site: str) -> bool:
    return f".{url.host}".endswith(f".{site}")
