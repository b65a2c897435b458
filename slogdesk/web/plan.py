"""What a collection is to do, and what can become of each page."""

from dataclasses import dataclass
from enum import StrEnum

# The most that a user may ask for.
MOST_RESULTS = 200
MOST_WORDS = 200_000


@dataclass(frozen=True, slots=True)
class Plan:
    """All that a run will send out or read. The user sees it before anything leaves the machine."""

    queries: tuple[str, ...] = ()
    # Pages, feeds and sitemaps that the user named, and files of saved pages.
    addresses: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    # Entries of feeds and sitemaps read from files. Their authors chose these hosts, and the user did not.
    listed: tuple[str, ...] = ()
    site: str | None = None
    # None searches through ddgs.
    searxng: str | None = None
    allowed_hosts: tuple[str, ...] = ()
    results_per_query: int = 20
    most_texts: int = 1000
    fewest_words: int = 100
    most_words: int = 5000
    keep_transcripts: bool = False
    delay: float = 1.0
    timeout: float = 30.0
    # Visit the pages that an earlier run dropped, too.
    again: bool = False

    def full_queries(self) -> list[str]:
        """The queries exactly as they are sent."""
        return [f"site:{self.site} {query}" if self.site else query for query in self.queries]

    def describe(self) -> list[str]:
        """A line for each thing that the run will send or read."""
        engine = f"SearXNG at {self.searxng}" if self.searxng else "public search engines, through ddgs"
        parts = {
            f"Queries to send to {engine}, for up to {self.results_per_query} pages each": self.full_queries(),
            "Addresses to fetch, with the pages that any feed or sitemap lists": [*self.addresses, *self.listed],
            "Hosts that may be on a private network": self.allowed_hosts,
        }
        lines = []
        for heading, entries in parts.items():
            if entries:
                lines += [f"{heading} ({len(entries):,}):", *(f"  {entry}" for entry in entries)]
        if self.files:
            lines.append(f"Saved pages to read on this machine: {len(self.files):,}")
        return lines

    @property
    def goes_online(self) -> bool:
        return bool(self.queries or self.addresses or self.listed)


class Outcome(StrEnum):
    """What became of an address, in the words of the report."""

    KEPT = "kept"
    NOT_ENGLISH = "not in English"
    TRANSCRIPT = "transcript"
    DUPLICATE = "near-duplicate"
    TEST_COPY = "copy of a test text"
    TOO_SHORT = "too short"
    TOO_LONG = "too long"
    NOT_A_PAGE = "not a web page"
    MISSING = "missing"
    OFF_SITE = "on another site"
    DISALLOWED = "disallowed by robots.txt"
    PRIVATE = "private address"
    POSTPONED = "site asked to wait"
    FAILED = "failed"
    SEEN = "seen in an earlier run"


UNREACHED = (Outcome.FAILED, Outcome.MISSING, Outcome.PRIVATE, Outcome.POSTPONED)


class Dropped(Exception):
    """Ends the work on one address, never the run."""

    def __init__(self, outcome: Outcome, reason: str = "") -> None:
        super().__init__(reason or outcome.value)
        self.outcome = outcome
        self.reason = reason
