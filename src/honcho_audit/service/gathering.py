"""The files that `audit why` reads: those of --from, else the settings', else those it finds."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from time import time

from .. import own_time
from ..answers.why import Inquiry
from ..errors import UsageError
from ..files import note_inputs
from ..honcho import Client, Thresholds
from ..honcho.log import Log
from ..honcho.log_digest import Digest
from ..honcho.server_keys import holds_a_secret
from ..present.sentences import stages as sentences
from ..settings.files import read_text
from ..settings.merge import require_one_reader_of_stdin, source_in
from ..settings.model import DemoSource
from ..settings.server import first_value, read_thresholds
from ..settings.server_setup import ServerSetup
from ..sources.clients.loading import load_clients, usual_places
from ..sources.install import (
    LOG_STAGES,
    Install,
    UnreadFile,
    install_at,
    install_here,
    usual_transcripts,
)
from ..sources.log.client_log import client_complaints
from ..sources.log.entries import read_log
from ..sources.log.traces import is_a_traces_file, read_traces
from ..sources.stores.discovery import StoreFile, store_files
from ..states import MemoryStage
from .job import Job

LOG_MEGABYTES = 4
RECENT_TRANSCRIPTS = timedelta(days=14)
_SHORTEST_KEY = 6
_CLIENTS_KEY = re.compile(r"""(?i)(?:key|token|secret|password)["']?\s*[:=]\s*(["'])([^\s$]+?)\1""")
_OF_A_CLIENT = (MemoryStage.SETTINGS, MemoryStage.RECALL)


class Gathering:
    """Puts what it finds into the job's settings, where every check sees it."""

    def __init__(self, job: Job, places: Sequence[Path]) -> None:
        self._job = job
        job.reads_log = job.reads_clients = False
        self._asked_since = job.settings.since
        # The user's own files describe another database than the demo's.
        self._searches = not places and not isinstance(job.settings.source, DemoSource)
        self._places = places
        self._named = install_at(places)
        self._found = install_here() if self._searches else Install()
        job.warnings += self._named.passed_over
        note_inputs(*self._named.logs, *self._found.logs, *self._named.transcripts)
        self._server = self._adopt_server()
        require_one_reader_of_stdin([job.settings.source], self._named.logs)
        with own_time.bounded(job.settings.timeout):
            self._logs = self._adopt_logs()
        self._transcripts: list[Path] = []

    def _adopt_server(self) -> ServerSetup:
        settings = self._job.settings
        install = self._found if self._searches and not settings.servers else self._named
        files = {file.path.resolve(): file for file in (*settings.servers, *install.servers)}
        server = ServerSetup(list(files.values()), install.services)
        for value in server.every_value():
            if holds_a_secret(value.key):
                self._learn_secret(value.value)
            else:
                self._job.secrets.learn(value.value)
        layers = server.layers("deriver")
        found, given = read_thresholds(layers), settings.thresholds
        kept = {name: getattr(given, name) for name in given.origins}
        thresholds: Thresholds = replace(found, **kept, origins=found.origins | given.origins)
        settings = replace(settings, servers=tuple(server.files), thresholds=thresholds)
        if settings.source is None and install is self._named:
            schema = settings.schema or first_value(layers, "DB_SCHEMA")
            settings = replace(settings, source=source_in(install.servers), schema=schema)
        self._job.settings = settings
        return server

    def _learn_secret(self, value: str) -> None:
        """An error in the log may quote it, with nothing to say what it is."""
        if len(value) >= _SHORTEST_KEY:
            self._job.secrets.learn(f'password="{value}"')

    def adopt_clients(self, workspaces: Collection[str]) -> None:
        """Those of the database's workspaces, with their transcripts and logs."""
        clients = self._clients_of(workspaces)
        self._transcripts = self._transcripts_of(clients)
        self._logs += self._adopt_client_logs(clients)
        self._job.warnings += [sentences.of_no_use(path) for path in self._named_in_vain()]

    def _named_in_vain(self) -> Iterator[Path]:
        """In a folder such files are usual, but whoever names one expects it to count."""
        for path in dict.fromkeys(self._places):
            if path in self._named.transcripts and path not in self._transcripts:
                yield path
            elif path in self._named.clients:
                loaded = load_clients([path])
                if not loaded.clients and not loaded.problems:
                    yield path

    def inquiry(self, words: str, expect: list[str], reject: list[str]) -> Inquiry:
        server_files = [*self._server.files, *(s.environment for s in self._server.services)]
        settings = [*(f.path for f in server_files), *(c.path for c in self._job.settings.clients)]
        read = [*self._logs, *settings, *self._transcripts]
        return Inquiry(
            words=words,
            expect=expect,
            reject=reject,
            server=self._server,
            transcripts=self._transcripts,
            read=list(dict.fromkeys(read)),
            unread=self._named.unread,
            passed_over=self._found.unread,
            is_windowed=self._job.settings.since != self._asked_since,
        )

    def _adopt_logs(self) -> list[Path]:
        settings, log, read = self._job.settings, Log(digest=Digest()), []
        traces = [path for path in settings.log_paths if is_a_traces_file(path)]
        named = [*(path for path in settings.log_paths if path not in traces), *self._named.logs]
        install = self._named if named else self._found
        paths = {path.resolve(): path for path in named or self._found.logs}.values()
        # A rotated log goes before the one that followed it.
        for path in sorted(paths, key=_written_at):
            try:
                read_log(path, log, self._bytes_to_skip(path))
            except UsageError as error:
                install.unread.append(UnreadFile(path, str(error), LOG_STAGES))
            else:
                read.append(path)
        if read:
            self._job.settings = replace(settings, log=log, log_paths=tuple(read))
        return [*read, *self._adopt_traces([*traces, *self._named.traces])]

    def _adopt_traces(self, named: list[Path]) -> list[Path]:
        install, read = self._named if named else self._found, []
        for path in {path.resolve(): path for path in named or self._found.traces}.values():
            try:
                read_traces(path, self._job.settings.model_answers, self._bytes_to_skip(path))
            except UsageError as error:
                install.unread.append(UnreadFile(path, str(error), (MemoryStage.DERIVER,)))
            else:
                read.append(path)
        return read

    def _bytes_to_skip(self, path: Path) -> int:
        if excess := 0 if self._asked_since else _excess_bytes(path):
            self._job.warnings.append(sentences.end_of_the_log(path, LOG_MEGABYTES))
        return excess

    def _clients_of(self, workspaces: Collection[str]) -> list[Client]:
        settings = self._job.settings
        named = [*settings.client_paths, *self._named.clients]
        install = self._named if named or not self._searches else self._found
        paths = named or (usual_places() if self._searches else [])
        loaded = load_clients(paths)
        if not loaded.clients and not loaded.problems:
            loaded = load_clients(self._named.scripts)
            loaded.problems = []
            loaded.clients = [client for client in loaded.clients if client.reads or client.stores]
        for path in dict.fromkeys(client.path for client in loaded.clients):
            for _, key in _CLIENTS_KEY.findall(read_text(path)):
                self._learn_secret(key)
        for problem in loaded.problems:
            path = next((path for path in paths if str(path) in problem), Path("a client's file"))
            install.unread.append(UnreadFile(path, problem, _OF_A_CLIENT))
        here = {None, settings.workspace} if settings.workspace else {None, *workspaces}
        clients = [client for client in loaded.clients if client.workspace in here]
        others = [client for client in loaded.clients if client not in clients]
        if others and not clients and install is self._named:
            names = [f"{client.name} ({client.workspace})" for client in others]
            self._job.warnings.append(sentences.left_out(names))
        self._job.settings = replace(settings, clients=tuple(clients))
        return clients

    def _adopt_client_logs(self, clients: list[Client]) -> list[Path]:
        """Gives those that complain of Honcho."""
        paths = self._named.client_logs
        if self._searches:
            folders = dict.fromkeys(client.path.with_name("logs") for client in clients)
            paths = [path for folder in folders for path in sorted(folder.glob("*.log"))]
        found = {}
        for path in paths:
            try:
                found[path] = client_complaints(path, _excess_bytes(path))
            except UsageError as error:
                self._found.unread.append(UnreadFile(path, str(error), ()))
        # A client may write each warning to two logs.
        once = {(o.place.time or o.place, o.complaint): o for own in found.values() for o in own}
        self._job.settings = replace(self._job.settings, client_complaints=tuple(once.values()))
        return [path for path, own in found.items() if own]

    def _transcripts_of(self, clients: list[Client]) -> list[Path]:
        places = self._named.transcripts
        if not self._named.transcripts and self._searches:
            places = [place for place in self._job.settings.also if isinstance(place, Path)]
            savers = (client for client in clients if client.stores)
            places = places or [p for c in savers for p in usual_transcripts(c.kind, c.path)]
        files = [f for f in store_files(dict.fromkeys(places)) if _is_a_transcript(f)]
        paths = list(dict.fromkeys(file.path for file in files))
        if self._searches and not self._asked_since:
            start = time() - RECENT_TRANSCRIPTS.total_seconds()
            return [path for path in paths if _written_at(path) >= start]
        return paths


def _is_a_transcript(file: object) -> bool:
    """One that cannot be read counts if it lies where transcripts do, so that it is named."""
    if isinstance(file, StoreFile):
        return file.transcript is not None
    path: Path = getattr(file, "path", Path())
    is_in_place = not {"projects", "sessions", "agent"}.isdisjoint(path.parts[-5:-1])
    return path.is_file() and path.stat().st_size > 0 and (is_in_place or path.name == "state.db")


def _written_at(path: Path) -> float:
    return path.stat().st_mtime if path.is_file() else time()


def _excess_bytes(path: Path) -> int:
    if path.suffix == ".gz" or not path.is_file():
        return 0
    return max(path.stat().st_size - LOG_MEGABYTES * 2**20, 0)
