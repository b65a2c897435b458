"""Which concept nodes a dictionary would hold, had it been learned without each fold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from slogdesk.corpus import Corpus, Mask
from slogdesk.extraction.lexicon import Lexicon
from slogdesk.learning.fillers import Knowledge, lexicon_of
from slogdesk.learning.teaching import relearn
from slogdesk.progress import Progress
from slogdesk.records import ConceptNode, Learner, Verdict
from slogdesk.scoring.live import Design


class Relearning:
    """Nothing here depends on a verdict's value, so it is worked out once and serves every verdict that follows."""

    def __init__(
        self, corpus: Corpus, design: Design, nodes: Sequence[ConceptNode], knowledge: Knowledge, progress: Progress
    ) -> None:
        self._index, self._folds = corpus.index, design.folds
        self._places = {node.id: place for place, node in enumerate(nodes)}
        self._runs = []
        for fold in range(design.folds):
            progress("Cross-validating", fold, design.folds)
            hidden = corpus.train & ((design.parts == fold) | ~design.teaching)
            self._runs.append(relearn(corpus.hiding(hidden), nodes, knowledge))
        self._lexicon = lexicon_of(corpus, knowledge)
        taught = np.column_stack([run.taught for run in self._runs])
        self._advised = taught & np.column_stack([run.advised for run in self._runs])
        # By pattern, so that a node keeps what taught it when a person gives it another role.
        learned = np.array([node.learner is not Learner.TYPED for node in nodes], bool)
        patterns = self._index.pattern_ids([node.pattern for node in nodes])[learned]
        self._proposed = np.zeros(self._index.pattern_count + 1, bool)
        self._proposed[patterns] = True
        self._taught = np.zeros((self._index.pattern_count + 1, design.folds), bool)
        which, fold_of = np.nonzero(taught[learned])
        self._taught[patterns[which], fold_of] = True

    def knows(self, node: ConceptNode) -> bool:
        if node.id in self._places or (node.learner is Learner.TYPED and not node.automatic):
            return True
        proposed = bool(self._proposed[self._index.pattern_ids([node.pattern])[0]])
        return proposed and node.author is not None and not node.automatic

    def columns(self, nodes: Sequence[ConceptNode]) -> Mask:
        """Tell for each node whether it is in the dictionary of each fold, and last in the real one."""
        accepted = np.array([node.verdict is Verdict.ACCEPTED for node in nodes], bool)[:, None]
        typed = np.array([node.learner is Learner.TYPED for node in nodes], bool)[:, None]
        kept = accepted & (typed | self._taught[self._index.pattern_ids([node.pattern for node in nodes])])
        automatic = [place for place, node in enumerate(nodes) if node.automatic]
        kept[automatic] = self._advised[[self._places[nodes[place].id] for place in automatic]]
        return np.hstack([kept, accepted])

    def lexicon(self, column: int) -> Lexicon:
        return self._runs[column].lexicon if column < self._folds else self._lexicon

    def as_learned(self, node: ConceptNode, column: int, own_constraint: bool) -> ConceptNode:
        """Give a node the role and constraint that it would have in a fold, apart from what a person chose."""
        place = self._places.get(node.id)
        if column == self._folds or place is None or node.learner is Learner.TYPED:
            return node
        run = self._runs[column]
        role = node.role
        if node.automatic:
            role = (role or node.suggested_role) if run.extracts[place] else None
        return replace(node, role=role, classes=node.classes if own_constraint else run.classes[place])
