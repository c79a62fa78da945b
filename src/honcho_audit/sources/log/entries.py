"""Requests and model calls, from a log's lines. Either may run over several."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ...errors import UsageError
from ...honcho import Drawer
from ...honcho.log import Log, LoggedRequest, ModelCall
from ...honcho.log_digest import Digest
from .digesting import Digester
from .lines import Line, lines_of, name_of

_LOGGER = r"(?:\d{4}-\d\d-\d\d [\d:,]+ - [\w.]+ - [A-Z]+ - )"
_HONCHO_LINE = re.compile(r"\d{4}-\d\d-\d\d [\d:,]+ - src\.[\w.]+ - [A-Z]+ - ")
_REQUEST_START = re.compile(rf'(?:{_LOGGER}| *INFO:? +)\S+ - ("[A-Z]+(?: .*)?)$')
# Matched without any spaces: `fastapi run` folds a line at 80 columns, even inside a name.
_REQUEST = re.compile(r'"([A-Z]+)(/[^"?]*)(?:\?([^"]*))?HTTP/[\d.]{1,4}"(\d{3})')
_ROUTE = re.compile(r"/(v\d+)/((?:workspaces|keys)(?:/.*)?)$")
_STATUS = re.compile(r'"\d{3}')
_MOST_FOLDS = 400
_COMPACT = re.compile(rf"{_LOGGER}PERFORMANCE (\S+) \| (.*)")
_METRIC = re.compile(r"(\w+)=(\d{1,9})(?:ms)?(?= \||$)")
# Up to 3.0.10 a symbol opens the title.
_PANEL_TOP = re.compile(r"[╭+][─-]+ (?:\S+ )?PERFORMANCE - (\S+)")
_PANEL_METRIC = re.compile(r"([A-Z][A-Za-z ]*?) +(\d{1,9}) +(?:ms|tokens|count|id)")
_PANEL_CONTEXT = re.compile(
    r"context:\nworkspace: (\S+)\nsession:[^:]*\nobserver: (\S+)\nobserved: (\S+)\nreasoning_level:"
)
# Enough for the metrics and the context. What follows is conversation.
_PANEL_ROWS = 40
_TELLING_LINES = 3000


@dataclass
class _Writer:
    """One process's unfinished entry."""

    log: Log
    digester: Digester | None
    request: list[str] = field(default_factory=list)
    top: tuple[str, Line] | None = None
    rows: list[str] = field(default_factory=list)
    is_honcho: bool = False

    @property
    def crashed(self) -> bool:
        """A server that cannot start writes nothing but a traceback."""
        return bool(self.digester and self.digester.saw_honchos_code)

    def read(self, line: Line) -> None:
        text = line.text
        if text.startswith(("│", "|")):
            if self.top and len(self.rows) < _PANEL_ROWS:
                self.rows.append(text[1:-1].strip())
        elif text.startswith(("╭", "╰", "+-")):
            self.close_panel()
            self.top = (top[1], line) if (top := _PANEL_TOP.match(text)) else None
        elif start := _REQUEST_START.match(text):
            self.request = []
            self._continue_request(start[1], line)
        elif compact := _COMPACT.match(text):
            metrics = {name: int(value) for name, value in _METRIC.findall(compact[2])}
            self._add(ModelCall(compact[1], line.time, metrics), line)
        elif 0 < len(self.request) < _MOST_FOLDS and not _HONCHO_LINE.match(text):
            self._continue_request(text, line)
        else:
            self.is_honcho = self.is_honcho or bool(_HONCHO_LINE.match(text))
            if self.digester:
                self.digester.other(line)

    def _continue_request(self, text: str, line: Line) -> None:
        self.request.append(text.replace(" ", ""))
        # Only the quote before the status can end it, so nothing is joined until that comes.
        if not _STATUS.search("".join(self.request[-2:])):
            return
        whole, self.request = _REQUEST.match("".join(self.request)), []
        if not whole:
            return
        request, status = None, int(whole[4])
        if route := _ROUTE.search(whole[2]):
            self.is_honcho = True
            steps = route[2].removesuffix("/").split("/")
            request = LoggedRequest(whole[1], route[1], steps, whole[3] or "")
            if status >= 400:
                self.log.add_refusal(request, status, line.time, whole[2])
            else:
                self.log.add_request(request, status)
        if self.digester:
            self.digester.request(whole[1], whole[2], status, request, line)

    def close_panel(self) -> None:
        if self.top:
            name, line = self.top
            end = next(
                (at for at, row in enumerate(self.rows) if row.endswith(":")), len(self.rows)
            )
            found = filter(None, map(_PANEL_METRIC.fullmatch, self.rows[:end]))
            metrics = {row[1].lower().replace(" ", "_"): int(row[2]) for row in found}
            context = _PANEL_CONTEXT.match("\n".join(self.rows[end:]))
            self._add(
                ModelCall(name, line.time, metrics, context and Drawer(*context.groups())), line
            )
        self.top, self.rows = None, []

    def _add(self, call: ModelCall, line: Line) -> None:
        if self.digester:
            self.digester.work(call, line)
        self.is_honcho = True
        self.log.add_call(call)


def read_logs(paths: Iterable[Path]) -> Log:
    log = Log()
    for path in {path.resolve(): path for path in paths}.values():
        read_log(path, log)
    return log


def read_log(path: Path, log: Log, skipped_bytes: int = 0) -> None:
    writers: dict[object, _Writer] = {}
    for line in lines_of(path, skipped_bytes):
        if (name := line.writer) not in writers:
            writers[name] = _Writer(log, Digester(log.digest, path.name) if log.digest else None)
        writers[name].read(line)
    for writer in writers.values():
        writer.close_panel()
        if writer.digester:
            writer.digester.finish(is_honcho=writer.is_honcho)
    if not any(writer.is_honcho or writer.crashed for writer in writers.values()):
        raise UsageError(
            f"{name_of(path)} has no line that Honcho wrote to its log.",
            "Give what `docker compose logs api deriver` or journalctl prints, as plain or "
            "gzipped text. If another tool put something before each line, cut that off."
            + " Reasoning traces are read from a file, not a pipe."
            * (not path.is_file()),
        )


def is_honchos_log(path: Path) -> bool:
    """By its first lines."""
    writer = _Writer(Log(), Digester(Digest(), ""))
    for line in islice(lines_of(path), _TELLING_LINES):
        writer.read(line)
        if writer.is_honcho or writer.crashed:
            return True
    return False
