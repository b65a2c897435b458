"""The table of concept nodes in review order, and automatic review."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from slogdesk.corpus import Floats, Ints, Mask
from slogdesk.learning.fillers import passing
from slogdesk.learning.firings import Fills, fills_of, frequencies
from slogdesk.learning.queue import gains, review_order
from slogdesk.learning.teaching import Relearned, key_of, relearn
from slogdesk.patterns.templates import trigger_of
from slogdesk.patterns.wording import show
from slogdesk.project.project import Project
from slogdesk.project.wording import counted
from slogdesk.records import ConceptNode, Learner, Verdict
from slogdesk.workflows.teams.conflicts import disputed_nodes

# The pending nodes that hold this share of the gain that is left are worth reviewing.
_WORTHWHILE_SHARE = 0.9


class RoleScore(NamedTuple):
    """Extraction of one role from the training texts. These taught the nodes, so new texts will score lower."""

    precision: float | None
    recall: float
    f: float


class Effect(NamedTuple):
    role: str | None
    without: RoleScore
    with_it: RoleScore


class ReviewProgress(NamedTuple):
    """Macro F on the training texts: now, and if the pending nodes that the tags favour were accepted too."""

    f_now: float
    f_reachable: float
    worth_reviewing: int


@dataclass(frozen=True, eq=False)
class ReviewTable:
    """Every array has an entry per node, in review order. None depends on a verdict."""

    nodes: list[ConceptNode]
    ids: Ints
    frequency: Ints  # occurrences in the training and unlabelled texts
    agreeing: Ints  # things it extracts that are tagged with its role
    judged: Ints  # things it extracts that the tags can judge
    gain: Floats
    advised: Mask  # whether automatic review would accept it
    fills: Fills
    roles: Sequence[str]

    @cached_property
    def precision(self) -> Floats:
        """NaN where the tags say nothing."""
        return np.asarray(self.agreeing / np.where(self.judged > 0, self.judged, np.nan))

    def records(self) -> list[dict[str, Any]]:
        """The nodes as `patterns --json` lists them."""
        return [
            {
                "id": node.id,
                "pattern": show(node.pattern, node.role),
                "trigger": trigger_of(node.pattern),
                "role": node.role,
                "event": node.event,
                "verdict": node.verdict,
                "learner": node.learner,
                "frequency": frequency,
                "precision": round(agreeing / judged, 4) if judged else None,
                "template": node.pattern.template,
                "classes": node.classes,
                "automatic": node.automatic,
                "author": node.author,
                "note": node.note,
                "suggested_role": node.suggested_role,
                **node.scores,
            }
            for node, frequency, agreeing, judged in zip(
                self.nodes, self.frequency.tolist(), self.agreeing.tolist(), self.judged.tolist(), strict=True
            )
        ]

    def progress(self, accepted: Mask, pending: Mask) -> ReviewProgress:
        """`accepted` holds only nodes that have a role."""
        now = self._macro_f(accepted)
        reachable = max(self._macro_f(accepted | (pending & self.advised)), now)
        left = np.cumsum(self.gain[pending & (self.gain > 0)])
        worth = int(np.searchsorted(left, _WORTHWHILE_SHARE * left[-1])) + 1 if len(left) and reachable > now else 0
        return ReviewProgress(now, reachable, worth)

    def effect(self, node: ConceptNode, accepted: Mask) -> Effect:
        """What accepting the node does to its role. The role is None if the tags cannot tell."""
        this = self.ids == node.id
        role = node.role or node.suggested_role
        if role is None or role not in self.roles or not self.fills.tagged[number := self.roles.index(role)]:
            return Effect(None, RoleScore(None, 0, 0), RoleScore(None, 0, 0))
        return Effect(role, self._scores(accepted & ~this)[number], self._scores(accepted | this)[number])

    def _scores(self, accepted: Mask) -> list[RoleScore]:
        fills = self.fills
        firing = np.flatnonzero(accepted[fills.node])
        one_each = np.full(int(fills.thing.max(initial=0)) + 1, -1)
        one_each[fills.thing[firing]] = firing
        given = one_each[one_each >= 0]
        counts = (np.bincount(fills.role[given], weights, len(self.roles)) for weights in (fills.right[given], None))
        return [
            RoleScore(right / total if total else None, right / max(tagged, 1), 2 * right / max(total + tagged, 1))
            for right, total, tagged in zip(*(part.tolist() for part in (*counts, fills.tagged)), strict=True)
        ]

    def _macro_f(self, accepted: Mask) -> float:
        scores = [score.f for score, tagged in zip(self._scores(accepted), self.fills.tagged, strict=True) if tagged]
        return sum(scores) / max(len(scores), 1)


def review_table(project: Project) -> ReviewTable:
    return _review(project)[0]


def auto_review(project: Project, limit: int | None = None, learner: Learner | None = None) -> tuple[int, int]:
    """Judge the pending nodes, or the first `limit` of them. Return how many were accepted and how many rejected."""
    return save_review(project, plan_review(project, limit, learner))


def plan_review(project: Project, limit: int | None, learner: Learner | None) -> list[tuple[ConceptNode, ConceptNode]]:
    """Return each pending node beside its automatic judgement. A person's constraint and role are kept."""
    table, opinion = _review(project)
    keys = {key_of(node) for node in table.nodes}
    disputed = disputed_nodes(project)
    plan = []
    for place, node in enumerate(table.nodes):
        if node.verdict is not Verdict.PENDING or learner not in (None, node.learner) or node.id in disputed:
            continue
        verdict = Verdict.ACCEPTED if opinion.advised[place] else Verdict.REJECTED
        judged = replace(node, verdict=verdict, automatic=True, author=None)
        if node.suggested_role and opinion.extracts[place] and (node.pattern, node.suggested_role) not in keys:
            judged = replace(judged, role=node.suggested_role, suggested_role=None)
        if judged.role and not node.author:
            judged = replace(judged, classes=opinion.classes[place])
        plan.append((node, judged))
    return plan[:limit]


def save_review(project: Project, plan: Sequence[tuple[ConceptNode, ConceptNode]]) -> tuple[int, int]:
    with project.step(f"Review {counted(len(plan), 'concept node')} automatically"):
        # A person may have got to some of them meanwhile.
        current = project.nodes.get(node.id for node, _ in plan)
        plan = [(node, judged) for node, judged in plan if current.get(node.id) == node]
        given_roles = [node.id for node, judged in plan if judged.role != node.role]
        project.nodes.remove_proposals(given_roles)
        project.nodes.remove_verdicts(given_roles)
        project.nodes.judge([judged for _, judged in plan])
    accepted = sum(judged.verdict is Verdict.ACCEPTED for _, judged in plan)
    return accepted, len(plan) - accepted


def _review(project: Project) -> tuple[ReviewTable, Relearned]:
    with project.database.snapshot():
        corpus, knowledge, nodes = project.corpus(), project.knowledge(), list(project.concept_nodes().values())
    opinion = relearn(corpus, nodes, knowledge)
    fills = fills_of(corpus, nodes)
    fills = fills.take(passing(corpus, opinion.lexicon, [node.classes for node in nodes], fills.node, fills.phrase))
    frequency = frequencies(corpus, nodes, corpus.learnable)
    gain = gains(fills, opinion.advised & opinion.extracts, opinion.precision)
    order = review_order(nodes, gain, opinion.advised, opinion.precision, frequency)
    fills = fills._replace(node=np.argsort(order).astype(np.int32)[fills.node])
    table = ReviewTable(
        nodes=[nodes[place] for place in order.tolist()],
        ids=np.array([node.id for node in nodes], dtype=np.int64)[order],
        frequency=frequency[order],
        agreeing=np.bincount(fills.node[fills.right], minlength=len(nodes)),
        judged=np.bincount(fills.node, minlength=len(nodes)),
        gain=gain[order],
        advised=opinion.advised[order],
        fills=fills,
        roles=corpus.roles,
    )
    return table, opinion.take(order)
