"""Light and dark colours, and the size of text."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from slogdesk.gui.preferences import preferences
from slogdesk.paths import resource

SIZE_STEPS = range(-2, 9)


class Scheme(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


@dataclass(frozen=True, slots=True)
class Colours:
    """Good and bad are blue-green and orange, which colour-blind users can tell apart."""

    window: str
    base: str  # behind tables, texts and plots
    hover: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selection: str
    good: str
    bad: str
    warning: str


LIGHT = Colours(
    *("#f3f4f6", "#ffffff", "#e7e9ee", "#d3d7de", "#1c2128", "#5b6470"),
    *("#1f62c4", "#ffffff", "#d3e3fb", "#00755a", "#b84a00", "#866100"),
)
DARK = Colours(
    *("#22252b", "#191b20", "#30343c", "#3d424c", "#e5e8ed", "#9ca4b0"),
    *("#78aefc", "#0f1722", "#2a4268", "#4fcfa8", "#ff9a57", "#e6c15a"),
)


class Theme(QObject):
    changed = Signal()

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._application = application
        self._system_size = application.font().pointSizeF()
        self._applied: tuple[Colours, int] | None = None
        self.colours = LIGHT
        application.setStyle("Fusion")
        application.styleHints().colorSchemeChanged.connect(self.apply)
        self.apply()

    @property
    def dark(self) -> bool:
        return self.colours is DARK

    @property
    def scheme(self) -> Scheme:
        stored = preferences().value("scheme")
        return next((scheme for scheme in Scheme if scheme == stored), Scheme.SYSTEM)

    @property
    def size_step(self) -> int:
        """Points above the system's size of text."""
        stored = str(preferences().value("text_size"))
        return next((step for step in SIZE_STEPS if str(step) == stored), 0)

    def set_scheme(self, scheme: Scheme) -> None:
        preferences().setValue("scheme", scheme.value)
        self.apply()

    def set_size_step(self, step: int) -> None:
        if step in SIZE_STEPS:
            preferences().setValue("text_size", step)
            self.apply()

    def tint(self, colour: str, strength: float = 0.34) -> QColor:
        """Return a role's colour, faded enough to stand behind text."""
        base, full = QColor(self.colours.base), QColor(colour)
        channels = ((base.red(), full.red()), (base.green(), full.green()), (base.blue(), full.blue()))
        return QColor(*(round(low + (high - low) * strength) for low, high in channels))

    def apply(self) -> None:
        application = self._application
        system_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_dark if self.scheme is Scheme.SYSTEM else self.scheme is Scheme.DARK
        self.colours = DARK if dark else LIGHT
        if self._applied == (self.colours, self.size_step):
            return
        self._applied = self.colours, self.size_step
        font = application.font()
        font.setPointSizeF(self._system_size + self.size_step)
        # Widgets under a style sheet keep their old font and palette until it is set afresh.
        application.setStyleSheet("")
        application.setFont(font)
        application.setPalette(_palette(self.colours))
        sizes = {name: f"{font.pointSizeF() * scale:.1f}pt" for name, scale in _FONT_SCALES.items()}
        sheet = Template(resource("window.qss").read_text(encoding="utf-8"))
        application.setStyleSheet(sheet.substitute(asdict(self.colours) | sizes, icons=resource("icons").as_posix()))
        self.changed.emit()


_FONT_SCALES = {"title_size": 1.35, "banner_size": 2.4, "reading_size": 1.25}


@cache
def theme() -> Theme:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return Theme(application)


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.window), QColor(colours.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for colour, roles in (
        (colours.base, (role.Base, role.ToolTipBase)),
        (colours.window, (role.AlternateBase,)),
        (colours.text, texts),
        (colours.muted, (role.PlaceholderText,)),
        (colours.selection, (role.Highlight,)),
        (colours.accent, (role.Link, role.Accent)),
        (colours.border, (role.Mid,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.muted))
    return palette
