"""What a screen is made of. Every format draws these."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Literal, TypeAlias, TypeVar

from ..records import Record
from ..text import Quote, second, visible

Tone: TypeAlias = Literal["plain", "good", "warn", "bad", "quiet"]
Row = TypeVar("Row")
BAR_WIDTH = 10


class Bar(Record):
    fraction: float


Cell: TypeAlias = str | int | Bar | None


class Column(Record):
    title: str
    right: bool = False
    detail: bool = False
    """Moves to a second line when the terminal is too narrow for it."""


class Block(Record):
    """A part of a screen."""


class Table(Block):
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]


def table(
    titles: Iterable[str], rows: Iterable[Sequence[Cell]], details: Iterable[str] = ()
) -> Table:
    """A column that holds numbers is aligned to the right, as is one whose title ends in `>`."""
    cells = list(rows)
    numeric = {at for row in cells for at, cell in enumerate(row) if isinstance(cell, int)}
    columns = [
        Column(t.rstrip(">"), at in numeric or t.endswith(">")) for at, t in enumerate(titles)
    ]
    return Table([*columns, *(Column(title, detail=True) for title in details)], cells)


class Heading(Block):
    text: str


class Paragraph(Block):
    text: str
    label: str = ""
    tone: Tone = "plain"
    starts_a_group: bool = False
    """A terminal leaves a line before it, also after another with a label."""


class Quoted(Block):
    """A line of the log or of stored text."""

    text: str


class Sheet(Block):
    """Lines that mark their own stored text. They are never wrapped, so that their size holds."""

    lines: Sequence[str]


class FlowStep(Record):
    name: str
    count: int | None
    lost: int
    """On the way here."""
    tone: Tone


class FlowChart(Block):
    """A picture, which only a page draws."""

    steps: Sequence[FlowStep]


def aside(text: str, label: str = "") -> Paragraph:
    return Paragraph(text, label, "quiet")


class Code(Block):
    """Lines to paste into a shell, so never wrapped."""

    text: str
    folds: bool = False
    """A narrow terminal may continue its lines with backslashes."""


class Event(Block):
    """One row of a timeline."""

    time: datetime | None
    what: str
    who: str
    row_id: str = ""
    quote: Quote | None = None
    notes: Sequence[str] = ()
    tone: Tone = "plain"

    @property
    def when(self) -> str:
        return second(self.time) if self.time else ""


class Lead(Block):
    """Rows that belong together, and the commands that follow them up."""

    events: Sequence[Event]
    commands: Sequence[str]
    side_by_side: bool = False


class FindingBlock(Block):
    severity: str
    tone: Tone
    title: str
    message: str
    quotes: Sequence[str]
    details: Sequence[tuple[str, str, bool]]
    """Each has a label, a text, and whether that is a command to paste."""
    brief: bool = False
    """A terminal shows only the title and the message."""


class Screen(Record):
    headline: str
    tone: Tone = "plain"
    blocks: Sequence[Block] = ()
    csv_columns: Sequence[str] = ()
    csv_rows: Sequence[object] = ()
    """Parts of the answer, or dicts. Without columns, CSV lists the findings."""
    script_lines: Sequence[str] = ()
    """Kept apart, so that masking cannot take one line for the value that another announces."""
    provenance: str = ""
    """A screen with a line of its own on what was read also places its warnings and its end."""
    ends_itself: bool = False
    """Its last line is a command, after which a terminal adds no count of findings."""

    @property
    def script(self) -> str:
        """A file's text, which a terminal prints in place of all else."""
        return "".join(f"{line}\n" for line in self.script_lines)


class View(Record):
    """What the user asked to see."""

    limit_or: Callable[[int], int | None]
    full: bool
    verbose: bool

    @property
    def has_a_limit(self) -> bool:
        """Whether --limit was given."""
        return self.limit_or(-1) != -1

    def first(
        self, rows: Sequence[Row], usual: int, what: str
    ) -> tuple[Sequence[Row], list[Block]]:
        """The rows that fit the screen, and a note if that is not all."""
        shown = rows[: self.limit_or(usual)]
        return shown, cut_note(len(shown), len(rows), what)


def cut_note(shown: int, total: int, what: str) -> list[Block]:
    note = aside(f"Showing {shown:,} of {total:,} {what}; --limit 0 shows all.")
    return [note] if shown < total else []


def cell_text(cell: Cell) -> str:
    if isinstance(cell, Bar):
        eighths = max(round(cell.fraction * BAR_WIDTH * 8), cell.fraction > 0)
        return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()
    return f"{cell:,}" if isinstance(cell, int) else visible(cell or "")
