"""Scores as they are written beside the plots."""

import math

from PySide6.QtWidgets import QLabel, QSizePolicy

from slogdesk.gui.widgets import LabelKind, label
from slogdesk.scoring.grid import Point


def number(value: float | None, form: str) -> str:
    return "–" if value is None or math.isnan(value) else format(value, form)


def summary(point: Point) -> str:
    if not (interval := point.precision_interval):
        return "No text is flagged"
    return f"Recall {point.recall:.0%}, precision {point.precision:.0%} ({100 * interval[0]:.0f}–{interval[1]:.0%})"


def line(kind: LabelKind = "") -> QLabel:
    """A label that is cut short sooner than it would move what is around it."""
    made = label(kind=kind)
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return made
