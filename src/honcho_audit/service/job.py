"""What a command works with: the settings, the source, and transactions on it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .. import own_time
from ..analysis import Audit, begin_audit, warnings_of
from ..analysis.secrets import let_a_secret_through
from ..answers.base import AnyAnswer
from ..answers.charts import with_charts
from ..checks.catalog import check_named
from ..errors import UsageError
from ..files import check_writable, note_inputs
from ..honcho import Client
from ..policy import Policy
from ..present.blocks import Screen, View
from ..present.sentences import gaps
from ..records import Record
from ..settings.merge import merge_settings
from ..settings.model import Settings
from ..states import Need
from ..text import visible
from ..text.known_secrets import KnownSecrets
from .outputs import Destination, RunFiles, destinations

if TYPE_CHECKING:
    from ..sources.opening import Database
    from ..sources.stores.discovery import StoreFile

Result = TypeVar("Result")


class Draft(Record, Generic[AnyAnswer]):
    """An answer that is not yet judged or masked, with the function that will word it."""

    answer: AnyAnswer
    screen: Callable[[AnyAnswer, View], Screen]
    parts: Mapping[str, "Draft[Any]"] = field(default_factory=dict)
    """Other answers to show before it, each under its command line."""


@dataclass
class Job:
    options: dict[str, Any]
    """Those that go to the settings. A command may change them until it first reads those."""
    files: RunFiles
    tell: Callable[[str], None]
    reads_log: bool = True
    """A command that has no use for a log must not wait for one that the settings file names."""
    reads_clients: bool = True
    prepare: Callable[[Audit], None] | None = None
    """Changes the settings by what the database holds, before the answer is computed."""
    other_databases: Sequence["StoreFile"] = ()
    client_problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    secrets: KnownSecrets = field(default_factory=KnownSecrets)
    """What one transaction or source shows to be secret is so in all."""

    @cached_property
    def settings(self) -> Settings:
        settings = merge_settings(self.options)
        if settings.log_paths and self.reads_log:
            with own_time.bounded(settings.timeout):
                settings = _with_logs(settings)
        if settings.client_paths and self.reads_clients:
            settings = replace(settings, clients=self.read_clients(settings.client_paths))
        note_inputs(*(path for path in settings.also if isinstance(path, Path)))
        self.files.configured_format = settings.format
        self.files.knows_inputs = not settings.also
        return settings

    def narrow_to(self, peer: str | None) -> None:
        """For a command whose argument is a peer."""
        if peer is not None:
            if self.options.get("peer") not in (None, peer):
                raise UsageError("PEER and -p name different peers.", "Give one of them.")
            self.options["peer"] = peer

    def flags_to_repeat(self, peer: str | None = None) -> list[str]:
        """Those of this command line that choose the rows and the review file."""
        given = self.options | ({"peer": None} if peer else {})
        names = ("workspace", "session", "peer", "since", "until", "review_file")
        flags = [f"--{name.replace('_', '-')}={given[name]}" for name in names if given.get(name)]
        return [*filter(None, [peer]), *flags]

    def read_clients(self, paths: Sequence[Path], *, named: bool = True) -> tuple[Client, ...]:
        from ..sources.clients.loading import load_clients

        loaded = load_clients(paths)
        self.client_problems += loaded.problems
        self.warnings += loaded.warnings
        if named:
            self.warnings += map(gaps.no_client_in, loaded.without_client)
        return tuple(loaded.clients)

    def add_other_databases(self) -> None:
        """Those of --also. Each connects only when it is searched."""
        settings = self.settings
        if sources := [place for place in settings.also if not isinstance(place, Path)]:
            from ..sources.stores.databases import database_stores

            self.other_databases = [
                store
                for source in dict.fromkeys(sources)
                for store in database_stores(source, settings.timeout, self._sql_listener)
            ]

    @cached_property
    def policy(self) -> Policy:
        for ignore in self.settings.ignores:
            check_named(ignore.check, "[[ignore]] in the settings file")
        return Policy(self.settings.ignores, self.settings.fail_on)

    @property
    def destinations(self) -> list[Destination]:
        return destinations(self.options, self.settings.format)

    def check_outputs(self) -> None:
        note_inputs(self.settings.baseline, self.settings.review_file)
        for target in self.destinations:
            for path in filter(None, (target.path, target.summary)):
                check_writable(path)

    @contextmanager
    def database(self, needs: Collection[Need] = ()) -> Iterator["Database"]:
        # A wrong --format or -o should fail before a long load, not after it.
        self.check_outputs()
        from ..sources.opening import open_database

        with open_database(self.settings.source, needs) as database:
            yield database

    def read(self, database: "Database", compute: Callable[[Audit], Result]) -> Result:
        """In a new transaction. It is the only place where a command gets an Audit."""
        with (
            database.snapshot(self.settings, self._sql_listener) as db,
            own_time.bounded(self.settings.timeout),
        ):
            audit = begin_audit(db, self.settings, self.secrets, self.other_databases)
            if self.prepare:
                self.prepare(audit)
                audit = begin_audit(db, self.settings, self.secrets, self.other_databases)
            result = compute(audit)
            # Searching every row for secrets first would cost more than most answers do. So only
            # the quoted words are looked up, and an answer that quoted a secret is made again.
            if let_a_secret_through(audit):
                result = compute(audit)
            return result

    def answer(self, database: "Database", compute: Callable[[Audit], AnyAnswer]) -> AnyAnswer:
        def complete(audit: Audit) -> AnyAnswer:
            answer = compute(audit)
            if not answer.about_text and any(d.format == "html" for d in self.destinations):
                answer = with_charts(audit, answer)
            return stamped(answer, audit)

        return self.read(database, complete)

    def draft(
        self,
        compute: Callable[[Audit], AnyAnswer],
        screen: Callable[[AnyAnswer, View], Screen],
        needs: Collection[Need] = (),
    ) -> Draft[AnyAnswer]:
        """All that most commands do: one answer from one transaction."""
        with self.database(needs) as database:
            return Draft(self.answer(database, compute), screen)

    @property
    def _sql_listener(self) -> Callable[[str], None] | None:
        if not self.settings.show_sql:
            return None
        return lambda statement: self.tell(visible(statement, keep="\n"))


def _with_logs(settings: Settings) -> Settings:
    from ..sources.log.entries import read_logs
    from ..sources.log.traces import is_a_traces_file, read_traces

    logs = []
    for path in settings.log_paths:
        if is_a_traces_file(path):
            read_traces(path, settings.model_answers)
        else:
            logs.append(path)
    return replace(settings, log=read_logs(logs)) if logs else settings


def stamped(answer: AnyAnswer, audit: Audit) -> AnyAnswer:
    source = " · ".join(filter(None, [audit.db.label, audit.scope.flags]))
    warnings = [*warnings_of(audit), *answer.warnings]
    return replace(answer, source=source, scope=audit.scope, warnings=warnings)
