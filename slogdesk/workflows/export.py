"""Makes a project's dictionary. Test texts have no say in it, so the same training work gives the same bytes."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from slogdesk.errors import UserError
from slogdesk.extraction.dictionary import (
    Augmentation,
    Classifier,
    Dictionary,
    Measured,
    SignatureEntry,
    TripleEntry,
    describe,
    in_order,
)
from slogdesk.formats.atomic import atomic_text
from slogdesk.learning.fillers import lexicon_of
from slogdesk.parsing.model import model_stamp
from slogdesk.progress import Progress, silent
from slogdesk.project.project import Project
from slogdesk.project.wording import counted
from slogdesk.records import ConceptNode, Method, Split, Verdict
from slogdesk.scoring.grid import GRID, Point, Thresholds, require_share
from slogdesk.scoring.ranking import signature_weights
from slogdesk.workflows.evaluation.design import event_named
from slogdesk.workflows.evaluation.evaluator import RARE_CLASS, Evaluator, Scores, parse_judged
from slogdesk.workflows.evaluation.signatures import signature_rows
from slogdesk.workflows.weighted import train_weighted

DIGITS = 4


class Export(NamedTuple):
    dictionary: Dictionary
    messages: list[str]


def export_dictionary(
    project: Project,
    path: Path,
    *,
    method: Method = Method.PATTERNS,
    precision: float | None = None,
    event: str | None = None,
    augmented: bool | None = None,
    progress: Progress = silent,
) -> Export:
    # Opened first, so that a target that cannot be written is refused before the work.
    with atomic_text(path) as file:
        export = build_dictionary(
            project, method=method, precision=precision, event=event, augmented=augmented, progress=progress
        )
        file.write(export.dictionary.to_json())
    return export


def build_dictionary(
    project: Project,
    *,
    method: Method = Method.PATTERNS,
    precision: float | None = None,
    event: str | None = None,
    augmented: bool | None = None,
    progress: Progress = silent,
) -> Export:
    if precision is not None:
        require_share(precision)
    if method is Method.WEIGHTED and event is not None:
        raise UserError("The weighted method detects relevance, not one event type. Use the patterns method for that.")
    event = event_named(project, event)
    parse_judged(project, [Split.TRAIN], progress=progress)
    if method is Method.WEIGHTED:
        return _weighted_dictionary(project, precision, progress)
    return pattern_dictionary(Evaluator(project, event=event, augmented=augmented, progress=progress), precision)


def pattern_dictionary(evaluator: Evaluator, precision: float | None = None) -> Export:
    scores, nodes, model = evaluator.scores(), in_order(evaluator.accepted_nodes()), evaluator.project.model
    word_lists = evaluator.relearning.lexicon(evaluator.design.folds).word_lists
    dictionary = describe(nodes, word_lists, model, model_stamp(model))
    messages = [f"The dictionary has {counted(len(dictionary.nodes), 'concept node')}."]
    if not dictionary.nodes:
        messages = ["The dictionary is empty, since no concept node is accepted. Learn and review first."]
    if evaluator.missing_class:
        return Export(dictionary, [*messages, f"It only extracts. {evaluator.missing_class}"])
    thresholds, why = pick_thresholds(scores, precision)
    measured = None
    if grid := scores.cross_validated:
        measured = _measured(grid.at(thresholds), grid.relevant + grid.irrelevant, scores.folds)
    update = {"classifier": _classifier(evaluator, nodes, thresholds), "scores": measured}
    return Export(dictionary.model_copy(update=update), [*messages, why, *({RARE_CLASS} & set(scores.notes))])


def _weighted_dictionary(project: Project, precision: float | None, progress: Progress) -> Export:
    trained = train_weighted(project, progress=progress)
    model, messages = trained.model, list(trained.notes)
    if precision is not None:
        model, message = trained.at_precision(precision)
        messages.append(message)
    measured = None
    if model.relevance:
        judged = [
            (text.relevant, weighed.score or 0.0) for text, weighed in trained.held_out if text.relevant is not None
        ]
        flagged = [relevant for relevant, score in judged if score >= model.relevance.threshold]
        point = Point(sum(flagged), len(flagged) - sum(flagged), sum(relevant for relevant, _ in judged))
        measured = _measured(point, len(judged), None)
        messages.append(f"Out of fold, relevance has {point.describe()}.")
    accepted = [node for node in project.concept_nodes().values() if node.verdict is Verdict.ACCEPTED]
    word_lists = lexicon_of(project.corpus(), project.knowledge()).word_lists
    dictionary = describe(accepted, word_lists, project.model, model_stamp(project.model))
    update = {
        "method": Method.WEIGHTED,
        "roles": tuple(sorted(model.roles)),
        "events": tuple(sorted({event for role in model.roles.values() for event in role.events if event})),
        "scores": measured,
        "weighted": model,
    }
    return Export(dictionary.model_copy(update=update), messages)


def pick_thresholds(scores: Scores, precision: float | None) -> tuple[Thresholds, str]:
    """Return the thresholds to ship, and the reason. Test scores play no part."""
    grid, thresholds = scores.cross_validated, scores.chosen or GRID[0]
    if grid is None:
        goal = "" if precision is None else ", and the precision asked for cannot be checked"
        return thresholds, f"The thresholds, {thresholds}, are untested{goal}. {scores.problem}"
    if precision is not None:
        point, _, message = grid.for_precision(precision)
        return (point and point.thresholds) or thresholds, f"Under cross-validation, {message}"
    why = "the thresholds chosen in the project" if scores.chosen_by_user else "the thresholds of the best F"
    return thresholds, f"Under cross-validation, at {why}, {grid.at(thresholds).describe()}."


def _measured(point: Point, texts: int, folds: int | None) -> Measured:
    return Measured(
        texts=texts,
        folds=folds,
        base_rate=round(point.relevant / texts, DIGITS),
        recall=round(point.recall, DIGITS),
        precision=None if point.precision is None else round(point.precision, DIGITS),
    )


def _classifier(evaluator: Evaluator, nodes: list[ConceptNode], thresholds: Thresholds) -> Classifier:
    design = evaluator.design
    positions = {node.id: position for position, node in enumerate(nodes)}
    rows = [row for row in signature_rows(evaluator, nodes) if not row.excluded]
    numbers = np.array([row.number for row in rows], np.int64)
    bias, weights = signature_weights(evaluator.signatures, numbers, design.labels, design.counted)
    signatures = tuple(
        SignatureEntry(
            word=row.word,
            pattern=row.pattern,
            node=positions[row.node_id],
            negated=row.negated,
            relevant=row.relevant,
            frequency=row.frequency,
            probability=round(row.probability, DIGITS),
            texts=row.texts,
            weight=weight,
        )
        for row, weight in zip(rows, weights.tolist(), strict=True)
    )
    augmented = None
    if evaluator.augmented:
        passing = evaluator.triples(nodes, design.folds, evaluator.augmented).passing
        triples = tuple(
            TripleEntry(**triple._asdict(), relevant=relevant, frequency=frequency)
            for triple, (relevant, frequency) in sorted(passing.items(), key=repr)
        )
        augmented = Augmentation(**evaluator.augmented._asdict(), triples=triples)
    return Classifier(
        **thresholds._asdict(), event=evaluator.event, bias=bias, signatures=signatures, augmented=augmented
    )
