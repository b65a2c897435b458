"""Turns a filler into an extraction: its event type, its pattern and its main reasons."""

from collections.abc import Iterable, Mapping

from slogdesk.extraction.weighted.deciding import Filler, Verdicts
from slogdesk.extraction.weighted.features import ALWAYS, event_features, mention_features
from slogdesk.extraction.weighted.model import RoleWeights
from slogdesk.extraction.weighted.reading import Reading
from slogdesk.patterns.wording import show
from slogdesk.records import Extraction

SCORE_DIGITS = 6
_CONFIDENCE_DIGITS = 4
_REASONS = 3


def describe(reading: Reading, filler: Filler, weights: RoleWeights, verdicts: Verdicts) -> Extraction:
    mention, role = reading.mentions[filler.mention], filler.role
    start, end = reading.parse.starts[filler.first], reading.parse.ends[filler.last]
    pattern, trigger = f"<{role}>", (start, end)
    if occurrences := verdicts.occurrences(mention):
        best = max(occurrences, key=lambda one: weights.mention.get(f"pattern: {show(one.pattern, 'x')}", 0.0))
        pattern, trigger = show(best.pattern, role), (best.trigger_start, best.trigger_end)
    event = next(iter(weights.events), None)
    if len(weights.events) > 1:
        features = dict.fromkeys(event_features(reading, mention))
        event = max(weights.events, key=lambda name: sum(weights.events[name].get(one, 0.0) for one in features))
    strongest = _strongest(mention_features(reading, mention), weights.mention, role)
    reasons = [
        f"{name} ({weight:+.2f})" for name, weight in strongest if name.partition(": ")[2] not in verdicts.rejected
    ]
    confidence = round(filler.confidence, _CONFIDENCE_DIGITS)
    return Extraction(
        role, event, reading.content[start:end], start, end, pattern, trigger, confidence, tuple(reasons[:_REASONS])
    )


def _strongest(features: Iterable[str], weights: Mapping[str, float], role: str) -> list[tuple[str, float]]:
    known = {one.replace("<x>", f"<{role}>"): weights.get(one, 0.0) for one in features if one != ALWAYS}
    return sorted((item for item in known.items() if item[1] > 0), key=lambda item: -item[1])
