"""One walk through a script and the files that it uses, with what was found so far."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ....errors import UsageError
from ....settings.files import read_text
from .api.calls import Call
from .api.routes import hides_a_route, request_calls
from .languages import front_end, language_of
from .machine import Machine, Step
from .values import HOLE, NOTHING, Container, Value, just, list_of, under, unknown

MOST_FILES = 60
MOST_NESTED_FILES = 8
MOST_SCRIPT_CHARACTERS = 400_000
MENTION = re.compile(r"(?i)honcho|v\d/workspaces")
# Bundlers head each package's code with its path, up to the next such comment.
_BUNDLED_PACKAGE = re.compile(r"(?m)^// \S*node_modules/\S+\n(?:(?!// \S+\.\w+$).*\n)*+")


@dataclass
class ScriptFile:
    """The text of a file, or of a program inside one."""

    name: str
    language: str
    text: str
    is_library: bool
    """Imported or sourced, so the script may well leave parts of it unused."""
    visited: set[int] = field(default_factory=set)
    """The lines that some path leads to, from 0."""


class Start(NamedTuple):
    """A file that a command executes."""

    path: Path
    language: str | None = None
    arguments: list[Value] | None = None
    """None if they are not known."""
    variables: dict[str, Value] | None = None
    timeout: float | None = None


@dataclass(kw_only=True)
class Walk(Machine):
    path: Path
    calls: list[Call] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    """Why there may be more calls than were found."""
    sources: list[ScriptFile] = field(default_factory=list)
    mentions_honcho: bool = False
    starts: list[Start] | None = None
    """If a list, executed files are collected there instead of being followed."""
    callbacks: dict[object, Step] = field(default_factory=dict)
    unresolved: set[object] = field(default_factory=set)
    """The names or places of functions that may be called in a way that was not followed."""
    files: Container = field(default_factory=Container)
    """What the script writes, by path."""
    modules: dict[Path, Value] = field(default_factory=dict)
    exported: set[str] = field(default_factory=set)
    following: tuple[Path, ...] = ()
    time_limit: float | None = None
    """That of the `timeout` command around this point."""
    delay: Value = NOTHING
    """That of the timer whose callback is being followed."""

    def record(self, call: Call, timeout: float | None) -> None:
        call.timeout = min(filter(None, (timeout, self.time_limit)), default=None)
        self.calls.append(call)

    def request(
        self, url: Value, method: str, sent: Sequence[Value], timeout: float | None
    ) -> None:
        for call in request_calls(under(self.guard, url) or url, method, sent):
            self.record(call, timeout)
        if hides_a_route(url, method):
            self.gaps.append("The address of a request is computed.")

    def call_back(self, place: object, step: Step) -> None:
        """It may run at any time, so it is followed now, and again when the script has ended."""
        context = {"scope": self.scope, "environment": self.environment, "path": self.path}

        def follow() -> Value:
            with self.process(**context):
                self.maybe(step)
            return NOTHING

        self.callbacks[place] = follow
        follow()

    def follow(self, language: str | None, text: str, is_library: bool = False) -> None:
        """In the present scope."""
        self.mentions_honcho |= bool(MENTION.search(text))
        if language == "javascript":
            text = _BUNDLED_PACKAGE.sub(lambda package: "\n" * package[0].count("\n"), text)
        if language is None:
            self.gaps.append(f"{self.path.name} is not shell, Python, JavaScript or TypeScript.")
        elif len(text) > MOST_SCRIPT_CHARACTERS:
            self.gaps.append(f"{self.path.name} has over {MOST_SCRIPT_CHARACTERS:,} characters.")
        else:
            self.sources.append(ScriptFile(self.path.name, language, text, is_library))
            front_end(language)(self, self.sources[-1])

    def launch(
        self, language: str | None, text: str, arguments: Value, variables: dict[str, Value]
    ) -> None:
        """As a process of its own."""
        scope = Container({"0": just(str(self.path.absolute())), "@": arguments})
        if language == "shell":
            scope.fields |= variables | {"BASH_SOURCE": list_of([scope.fields["0"]])}
        environment = Container(dict(variables), "environment")
        with self.process(scope=scope, environment=environment, exported=set(variables)):
            self.follow(language, text)

    def read(self, path: Path) -> str | None:
        if len(self.following) > MOST_NESTED_FILES or path in self.following or HOLE in str(path):
            return None
        try:
            return read_text(path) if path.is_file() else None
        except (UsageError, OSError, ValueError):
            return None

    def module(self, candidates: Sequence[Path]) -> Value | None:
        """The names that the first readable file defines."""
        for path in (Path(os.path.normpath(candidate)) for candidate in candidates):
            if path in self.modules:
                return self.modules[path]
            if (text := self.read(path)) is None:
                continue
            if len(self.modules) >= MOST_FILES:
                self.gaps.append(f"It imports over {MOST_FILES} files.")
                return unknown()
            scope = Container(kind="module")
            self.modules[path] = just(scope)
            # A module is loaded once, whichever branch comes to it first.
            with self.unconditionally(), self.process(scope=scope, path=path):
                self.follow(language_of(path, text), text, is_library=True)
            return self.modules[path]
        return None

    def not_followed(self, name: str) -> Value:
        shown = name.rpartition("/")[2].replace(HOLE, "…")
        self.gaps.append(f"It uses {shown if shown.strip('…') else 'a file'}, which was not read.")
        return unknown()
