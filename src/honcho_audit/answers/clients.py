"""`audit clients`: what each client writes and reads."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..analysis import Audit, client_readers, drawer_sizes, require_rows, session_groups_of
from ..checks import client_contradicted, unread_drawer
from ..checks.client_files import file_findings, unread_by_files
from ..checks.running import run_checks
from ..checks.unread_setting import setting_findings
from ..findings import CheckResult
from ..honcho import DEFAULT_REFERENCE, Client
from ..present.sentences import gaps
from ..records import Record, ScreenOnly
from ..settings.model import Settings
from ..settings.server import Level, reasoning_levels
from ..settings.server_setup import ServerSetup
from ..states import Outcome
from .base import Answer


class ReadRow(Record):
    """A null peer is a user that no file names."""

    observer: str | None
    observed: str | None
    observations: int | None


class ClientRow(Record):
    name: str
    kind: str
    path: str
    heuristic: bool
    understood: bool
    """If false, it may store and recall anything."""
    partly_read: bool
    """If true, a hook may read more drawers than are listed."""
    unsettled: Sequence[str]
    """`store` or `recall`, if the files do not tell whether the client does that."""
    workspace: str | None
    writes_as: Sequence[str]
    reads: Sequence[ReadRow]
    cards: Sequence[ReadRow]
    """The drawers of which it fetches the card, and no observation."""
    reasoning_level: str | None
    chosen_level: str | None
    timeout_seconds: float | None
    hook_timeout_seconds: float | None
    http_timeout_seconds: float | None
    store: bool
    stores_late: bool
    """It stores nothing of a conversation before the model first uses a Honcho tool."""
    recall: bool
    notes: Sequence[str]


class ClientsAnswer(Answer):
    clients: Sequence[ClientRow]
    levels: Sequence[Level]
    left_out: str | None
    never_read: ScreenOnly[int]


def clients_answer(
    settings: Settings, server: ServerSetup, audit: Audit | None = None
) -> ClientsAnswer:
    clients, checks = settings.clients, list[CheckResult]()
    own = list(file_findings(clients, (settings.reference or DEFAULT_REFERENCE).rpartition("/")[2]))
    own += setting_findings(server)
    if audit:
        require_rows(audit)
        findings, checks = run_checks(audit, [unread_drawer.CHECK])
        findings += [*own, *client_contradicted.find(audit)]
    else:
        findings = [*unread_by_files(clients), *own]
    found = dict.fromkeys(f.check for f in findings if f.check not in {c.id for c in checks})
    return ClientsAnswer(
        [_row(client, audit) for client in clients],
        reasoning_levels(server.layers(_chat_process(server))) if server else [],
        None if audit else gaps.WITHOUT_A_DATABASE,
        sum(finding.count for finding in findings if finding.repair.ask),
        findings=findings,
        checks=[*checks, *(CheckResult(name, Outcome.FOUND) for name in found)],
        warnings=list(_server_gaps(server)),
    )


def _chat_process(server: ServerSetup) -> str:
    return "deriver" if server.services and not server.service_of("api") else "api"


def _server_gaps(server: ServerSetup) -> Iterator[str]:
    if _chat_process(server) != "api":
        yield gaps.no_api_service(server.services[0].environment.path)
    missing = (path for service in server.services for path in service.missing_env_files)
    yield from map(gaps.env_file_is_missing, dict.fromkeys(missing))


def _row(client: Client, audit: Audit | None) -> ClientRow:
    reads, users, sizes = client.named_reads(), list(client.users), Counter[object]()
    if audit:
        readers = (reader for reader in client_readers(audit) if reader.client == client.name)
        at_home = (reader for reader in readers if reader.workspace not in client.linked_workspaces)
        reads = [(reader.observer, reader.observed) for reader in at_home] or reads
        users = list(client.groups_by_user(session_groups_of(audit).all)) or users
        for drawer, size in drawer_sizes(audit).items():
            if client.workspace in (None, drawer.workspace):
                sizes[drawer[1:]] += size
    writers = [*client.writes_as, *users, client.agent] if client.stores else []
    return ClientRow(
        name=client.name,
        kind=client.kind,
        path=str(client.path),
        heuristic=client.heuristic,
        understood=client.understood,
        partly_read=client.partly_read,
        unsettled=client.unsettled,
        workspace=client.workspace,
        writes_as=list(filter(None, writers)),
        reads=[ReadRow(*read, sizes[read] if audit else None) for read in reads],
        cards=[ReadRow(*card, sizes[card] if audit else None) for card in client.named_cards()],
        reasoning_level=client.reasoning_level,
        chosen_level=client.chosen_level,
        timeout_seconds=client.timeout_seconds,
        hook_timeout_seconds=client.hook_timeout,
        http_timeout_seconds=client.http_timeout,
        store=client.stores,
        stores_late=bool(client.stores and client.promises and client.promises.saves_late),
        recall=bool(client.reads or client.cards or client.may_read_anything),
        notes=client.notes,
    )
