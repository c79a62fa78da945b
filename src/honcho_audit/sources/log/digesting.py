"""Turns one process's lines into the entries of a digest. It knows no message by its wording."""

import re
from collections import deque
from dataclasses import dataclass, field
from datetime import datetime

from ...honcho.log import LoggedRequest, ModelCall
from ...honcho.log_digest import (
    MOST_ENTRIES,
    MOST_WORDINGS,
    Complaint,
    Digest,
    HttpCall,
    LogPlace,
    ModelWork,
    Occurrence,
)
from ...states import CallKind, MemoryStage, WorkKind
from .lines import Line

_OWN = re.compile(r"\d{4}-\d\d-\d\d [\d:,]+ - (?P<logger>[\w.]+) - (?P<level>[A-Z]+) - ?")
# Uvicorn, Alembic, Postgres and Python's own warnings.
_FOREIGN = re.compile(
    r"(?:(?P<postgres>[\d:. -]{19,24}\w* \[\d+\] )| *)"
    r"(?P<level>INFO|DEBUG|LOG|WARN\w*|ERROR|CRITICAL|FATAL|PANIC)"
    r"(?::| +(?=\[)|  ) *|\S+\.py:\d+: (?=\w*Warning: )"
)
_POSTGRES, _ENDED = "postgres", "the container"
_DIED = re.compile(r"(?:\S+ )?exited with code [1-9]|Killed$|Segmentation fault|.*oom-kill")
_TRACEBACK = re.compile(r"[ +]*(?:Exception Group )?Traceback \(most recent call last\)")
_FRAME = re.compile(r'File "(?:[^"]*/)?src/([\w/]+)\.py", line \d+, in (\S+)')
_EXCEPTION = re.compile(r"(?:[a-z_][\w.]*\.)?([A-Z]\w+(?:: .*)?)$")
_REFUSING = re.compile(r"[A-Z]\w+(?:Exception|Error): ")
_STARTS = {"Starting deriver queue processor": "deriver", "Started server process": "api"}
_STOPPING = re.compile("(?i)exit|shut|stop")
_UNIT = re.compile(r"\b(?:representation|summary|dream:\w+|webhook|deletion):([\w-]+)[\w:.-]*")
_PLACE = re.compile(r"(?<=\b(?:in|or) )([\w-]+)/[\w./-]+(?=[ !:,]|$)")
_VARYING = re.compile(r"0x[0-9a-f]+|[\w-]{21}\b|\b[0-9a-f-]{12,}\b|(?<!code: )\b\d+|(?<=[a-z])\d+")
_STAGES = (
    (r"deriver/enqueue|reconciler/(?:scheduler|queue)|deriver/__main__", MemoryStage.QUEUE),
    (r"deriver/deriver|json_parser|representation batch", MemoryStage.DERIVER),
    (r"dreamer|summarizer|unit (?:dream|summary):", MemoryStage.DREAM),
    (r"dialectic|routers/peers|utils/search|get_session_context| search", MemoryStage.RECALL),
    (r"reconciler|vector_store|crud/document|routers/conclusions", MemoryStage.DRAWER),
    (r"routers/(?:messages|sessions)|crud/message", MemoryStage.CAPTURE),
    (r"src/config|src/security|src/startup|^config ", MemoryStage.SETTINGS),
)
_WORK = {
    "dialectic_chat_": (WorkKind.CHAT, MemoryStage.RECALL),
    "minimal_deriver_": (WorkKind.DERIVER, MemoryStage.DERIVER),
    "summary_": (WorkKind.SUMMARY, MemoryStage.DREAM),
    "dreamer_": (WorkKind.DREAM, MemoryStage.DREAM),
}
_LONGEST_KEY, _MOST_FURTHER_LINES, _MOST_FRAMES = 240, 3, 60


@dataclass
class _Open:
    """A complaint whose traceback may still follow."""

    place: LogPlace
    is_error: bool
    logger: str
    lines: list[str]
    frames: list[str] = field(default_factory=list)
    reason: list[str] = field(default_factory=list)
    has_traceback: bool = False
    reason_is_whole: bool = False

    def add(self, text: str) -> None:
        if _TRACEBACK.match(text) or (self.reason and not text):
            self.has_traceback, self.reason_is_whole = True, bool(self.reason)
        elif frame := _FRAME.search(text):
            self.frames = [*self.frames, f"{frame[1]} {frame[2]}"][:_MOST_FRAMES]
        elif not self.has_traceback:
            self.lines = [*self.lines, text.strip()][: 1 + _MOST_FURTHER_LINES]
        elif self.reason and not self.reason_is_whole and not text.startswith("[SQL"):
            self.reason = [*self.reason, text.strip()][: 1 + _MOST_FURTHER_LINES]
        elif self.reason:
            self.reason_is_whole = True
        elif exception := _EXCEPTION.match(text):
            self.reason = [exception[1]]


@dataclass
class Digester:
    digest: Digest
    file: str
    saw_honchos_code: bool = False
    _time: datetime | None = None
    _open: _Open | None = None
    _refusal: _Open | None = None
    """Why the API refuses the request whose own line is still to come."""
    _unplaced: list[Occurrence] = field(default_factory=list)
    _unsigned: deque[Occurrence] = field(default_factory=lambda: deque(maxlen=MOST_ENTRIES))
    _chat: ModelWork | None = None
    _sessions: dict[str | None, str] = field(default_factory=dict)

    def _place(self, line: Line) -> LogPlace:
        self._time = line.time or self._time
        if self._time:
            self.digest.last_time = max(self._time, self.digest.last_time or self._time)
        return LogPlace(self.file, line.number, self._time)

    def request(
        self, method: str, path: str, status: int, known: LoggedRequest | None, line: Line
    ) -> None:
        self._close()
        reason = ""
        if status >= 400 and self._refusal:
            reason, self._refusal = self._refusal.lines[0], None
        call = HttpCall(self._place(line), method, path, status, CallKind.OTHER, reason=reason)
        if known:
            call = self._described(call, known)
        if call.kind is CallKind.CHAT and self._chat:
            self._chat.workspace, self._chat = call.workspace, None
        self.digest.requests.append(call)

    def _described(self, call: HttpCall, known: LoggedRequest) -> HttpCall:
        steps = known.in_workspace
        workspace = known.steps[1] if steps or (call.method != "POST" and known.steps[1:]) else None
        names_session = len(steps) > 1 and steps[0] == "sessions" and steps[1] != "list"
        if names_session and workspace:
            self._sessions[workspace] = steps[1]
        return call._replace(
            kind=_kind_of(call.method, steps),
            workspace=workspace,
            session=self._sessions.get(workspace),
            names_session=names_session,
            asks=known.asks,
            options=known.options,
        )

    def work(self, call: ModelCall, line: Line) -> None:
        self._close()
        for prefix, (kind, stage) in _WORK.items():
            if call.name.startswith(prefix):
                work = ModelWork(self._place(line), kind, call.name, call.metrics)
                if kind is WorkKind.SUMMARY:
                    work.workspace = call.name.removeprefix(prefix).rpartition("_")[0]
                if kind is WorkKind.CHAT:
                    self._chat = work
                self.digest.work.append(work)
                self._settle(stage)

    def other(self, line: Line) -> None:
        text = line.text
        if start := _OWN.match(text) or _FOREIGN.match(text):
            self._close()
            parts = start.groupdict()
            logger = parts.get("logger") or (_POSTGRES if parts.get("postgres") else "")
            self._entry(self._place(line), start["level"] or "WARNING", logger, text[start.end() :])
        elif _DIED.match(text):
            self._close()
            self.digest.deriver_is_up = None
            # `docker compose stop` may end a process that way too.
            self._open = _Open(self._place(line), False, _ENDED, [text])
        elif self._open:
            self._open.add(text)
        elif _TRACEBACK.match(text):
            self._open = _Open(self._place(line), True, "", [], has_traceback=True)
        if self._open and self._open.frames:
            self.saw_honchos_code = True

    def _entry(self, place: LogPlace, level: str, logger: str, text: str) -> None:
        if level in ("INFO", "DEBUG", "LOG"):
            started = (name for words, name in _STARTS.items() if text.startswith(words))
            self.digest.starts.extend((name, place) for name in started)
            if logger == "__main__":
                self.digest.deriver_is_up = not _STOPPING.search(text)
        else:
            self._open = _Open(place, not level.startswith("WARN"), logger, [text])

    def _close(self) -> None:
        entry, self._open = self._open, None
        if entry and entry.logger == "src.main" and _REFUSING.match(entry.lines[0]):
            # One that no refused request has claimed is a complaint like any other.
            entry.is_error = False
            entry, self._refusal = self._refusal, entry
        if entry:
            self._record(entry)

    def _record(self, entry: _Open) -> None:
        text, reason = " ".join(filter(None, entry.lines)), " ".join(entry.reason)
        earlier = self.digest.occurrences[-1].complaint if self.digest.occurrences else None
        # Uvicorn repeats what the API has just logged.
        if earlier and earlier.logger == "src.main" and not entry.logger:
            is_a_repeat = reason and wording_of_entry(reason) == wording_of_entry(earlier.reason)
            if is_a_repeat:
                return
        complaint = Complaint(entry.is_error, entry.logger, text, reason)
        key: object = (
            entry.is_error,
            entry.logger,
            wording_of_entry(text),
            wording_of_entry(reason),
        )
        if key not in self.digest.complaints and len(self.digest.complaints) >= MOST_WORDINGS:
            key = (entry.is_error, entry.logger)
        complaint = self.digest.complaints.setdefault(key, complaint)
        named = _UNIT.search(text, 0, 1000) or _PLACE.search(text, 0, 1000)
        stage = _stage_of(entry, text)
        workspace = named[1] if named and entry.logger.startswith("src.d") else None
        occurrence = Occurrence(entry.place, complaint, workspace, stage, entry.logger != _POSTGRES)
        if not entry.logger:
            self._unsigned.append(occurrence)
        self.digest.occurrences.append(occurrence)
        if stage:
            self._settle(stage)
        else:
            self._unplaced = [*self._unplaced[-50:], occurrence]

    def _settle(self, stage: MemoryStage) -> None:
        for occurrence in self._unplaced:
            occurrence.stage = stage
        self._unplaced = []

    def finish(self, *, is_honcho: bool) -> None:
        """`is_honcho` says whether this process wrote any line that only Honcho writes."""
        self._close()
        if self._refusal:
            self._record(self._refusal)
        for occurrence in self._unsigned:
            occurrence.is_honchos = is_honcho or self.saw_honchos_code


def _kind_of(method: str, steps: list[str]) -> CallKind:
    match method, steps:
        case "DELETE", _:
            return CallKind.DELETE
        case "POST", ["sessions", _, "messages"]:
            return CallKind.POST
        case "POST" | "PUT", ["sessions", _, "peers"]:
            return CallKind.JOIN
        case "POST", ["sessions"]:
            return CallKind.OPEN
        case "POST", [*_, "chat"]:
            return CallKind.CHAT
        case _, ["peers" | "sessions", _, "context" | "representation"]:
            return CallKind.CONTEXT
        case _, [*_, "search" | "query" | "summaries"]:
            return CallKind.LOOK_UP
        case "GET", [*_, "card"]:
            return CallKind.LOOK_UP
    return CallKind.OTHER


def wording_of_entry(text: str) -> str:
    plain = _PLACE.sub("…", _UNIT.sub("…", text[: 2 * _LONGEST_KEY]))
    return _VARYING.sub("0", plain)[:_LONGEST_KEY]


def _stage_of(entry: _Open, text: str) -> MemoryStage | None:
    """By its logger, or else by the outermost code in its traceback that belongs to a stage."""
    logger = entry.logger.replace(".", "/")
    if logger == "src/deriver/queue_manager":
        logger = f"{logger} {text[:80]}"
    for place in (logger, *entry.frames):
        for pattern, stage in _STAGES:
            if re.search(pattern, place):
                return stage
    if "queue_manager" in logger or entry.logger == "__main__":
        return MemoryStage.QUEUE
    is_shared = entry.logger.startswith(("src.llm", "src.embedding", "src.utils", "src.crud"))
    return None if is_shared else MemoryStage.SETTINGS
