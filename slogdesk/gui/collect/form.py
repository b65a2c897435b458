"""The first page of the Collect dialog: what to search for, what else to fetch, and what to keep."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from slogdesk.gui.file_dialogs import choose_files, choose_folder
from slogdesk.gui.widgets import button, column, label, named, panel, row
from slogdesk.web.plan import MOST_RESULTS, MOST_WORDS, Plan
from slogdesk.web.queries import cross


class Lines(QPlainTextEdit):
    """A list that is typed an entry to a line."""

    def __init__(self, name: str, example: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setPlaceholderText(example)
        self.setTabChangesFocus(True)

    def entries(self) -> list[str]:
        return [line.strip() for line in self.toPlainText().split("\n") if line.strip()]

    def add(self, entries: Iterable[str | Path]) -> None:
        self.setPlainText("\n".join(dict.fromkeys([*self.entries(), *map(str, entries)])))


class PlanForm(QTabWidget):
    def __init__(self, propose: Callable[[], object]) -> None:
        super().__init__()
        named(self, "What to collect")
        named(self.tabBar(), "Parts of the form")
        default = Plan()
        self.names = Lines("Names", "One a line, such as organisations")
        self.action_words = Lines("Actions", "One a line, such as kidnapped or blew up")
        self.queries = Lines("Other queries", "One a line, sent as typed")
        self.sources = Lines("Addresses, files and folders", "https://example.org/feed")
        self.site = _line("Only this site", "Any site")
        self.searxng = _line("SearXNG server", "None: public engines, through ddgs")
        self.allowed_hosts = _line("Private hosts to allow", "None")
        self.results = _number("Pages from each query", default.results_per_query, MOST_RESULTS)
        self.most_texts = _number("Stop after this many texts", default.most_texts, 1_000_000)
        self.fewest_words = _number("Fewest words in a page", default.fewest_words, MOST_WORDS)
        self.most_words = _number("Most words in a page", default.most_words, MOST_WORDS)
        self.delay = named(
            QDoubleSpinBox(decimals=1, maximum=600, value=default.delay), "Seconds between requests to a host"
        )
        self.keep_transcripts = named(QCheckBox("Keep transcripts"), "Keep transcripts")
        self.again = named(QCheckBox("Fetch the pages that earlier runs dropped, too"), "Fetch dropped pages again")
        self.propose = button("Propose from accepted concept nodes", propose)

        self.queries.setMaximumHeight(4 * self.fontMetrics().lineSpacing())
        search = column(
            row(*(column(label(each.accessibleName(), "heading"), each) for each in (self.names, self.action_words))),
            row(label("Each name is searched for with each action.", "muted"), None, self.propose),
            label("Other queries", "heading"),
            self.queries,
            _form(self.site, self.searxng),
        )
        sources = column(
            label(
                "One a line: the address of a page, feed or sitemap, a file of addresses, or saved pages.",
                "muted",
                wrap=True,
            ),
            self.sources,
            row(button("Add files…", self._add_files), button("Add a folder…", self._add_folder), None),
        )
        numbers = (self.results, self.most_texts, self.fewest_words, self.most_words, self.delay)
        limits = column(_form(*numbers, self.allowed_hosts), self.keep_transcripts, self.again, None)
        for title, layout in (("Search", search), ("Addresses and saved pages", sources), ("Limits", limits)):
            layout.setContentsMargins(0, 10, 0, 0)
            self.addTab(panel(layout), title)

    def options(self) -> Plan:
        """All but the sources, which may be files that take time to read."""
        return Plan(
            queries=(*cross(self.names.entries(), self.action_words.entries()), *self.queries.entries()),
            site=self.site.text().strip() or None,
            searxng=self.searxng.text().strip() or None,
            allowed_hosts=tuple(self.allowed_hosts.text().replace(",", " ").split()),
            results_per_query=self.results.value(),
            most_texts=self.most_texts.value(),
            fewest_words=self.fewest_words.value(),
            most_words=self.most_words.value(),
            keep_transcripts=self.keep_transcripts.isChecked(),
            delay=self.delay.value(),
            again=self.again.isChecked(),
        )

    def state(self) -> dict[str, Any]:
        return {widget.accessibleName(): widget.property(name) for widget, name in self._remembered()}

    def restore(self, state: dict[str, Any]) -> None:
        for widget, name in self._remembered():
            if widget.accessibleName() in state:
                widget.setProperty(name, state[widget.accessibleName()])

    def _remembered(self) -> list[tuple[QWidget, str]]:
        """Leave to reach a private host is given anew each time, since a project file may come from someone else."""
        numbers = (self.results, self.most_texts, self.fewest_words, self.most_words, self.delay)
        return [
            *((each, "plainText") for each in (self.names, self.action_words, self.queries, self.sources)),
            *((each, "text") for each in (self.site, self.searxng)),
            *((each, "value") for each in numbers),
            (self.keep_transcripts, "checked"),
        ]

    def _add_files(self) -> None:
        self.sources.add(choose_files(self, "Lists of addresses, feeds, sitemaps or saved pages"))

    def _add_folder(self) -> None:
        self.sources.add(filter(None, [choose_folder(self, "A folder of saved pages")]))


def _line(name: str, if_empty: str) -> QLineEdit:
    return named(QLineEdit(placeholderText=if_empty), name)


def _number(name: str, value: int, most: int) -> QSpinBox:
    box = named(QSpinBox(), name)
    box.setRange(1, most)
    box.setValue(value)
    return box


def _form(*fields: QWidget) -> QFormLayout:
    form = QFormLayout()
    for field in fields:
        form.addRow(label(field.accessibleName()), field)
    return form
