"""One look at one database."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

from ..errors import EmptyScopeError, UsageError, suggest
from ..settings.model import LiveSource, Settings
from ..settings.scope import Scope
from ..text import Quoter
from ..text.known_secrets import KnownSecrets

if TYPE_CHECKING:
    from ..sources.database.snapshot import Snapshot
    from ..sources.stores.discovery import StoreFile

Loaded = TypeVar("Loaded")

LARGE_ROWS, LARGE_BYTES = 100_000, 50 * 10**6


@dataclass(frozen=True, eq=False)
class Audit:
    db: "Snapshot"
    scope: Scope
    settings: Settings
    secrets: KnownSecrets
    other_databases: Sequence["StoreFile"] = ()
    """Those named by --also. Each connects only when it is read."""


def begin_audit(
    db: "Snapshot",
    settings: Settings,
    secrets: KnownSecrets,
    other_databases: Sequence["StoreFile"] = (),
) -> Audit:
    as_of = _find_as_of(db, settings)
    window = (settings.since, settings.until)
    since, until = (as_of - end if isinstance(end, timedelta) else end for end in window)
    if since and until and since > until:
        raise UsageError("--since is later than --until.", "Swap them.")
    scope = Scope(
        as_of=as_of,
        workspace=settings.workspace,
        session=settings.session,
        peer=settings.peer,
        since=since,
        until=until,
    )
    db.values |= asdict(scope)
    audit = Audit(db, scope, settings, secrets, other_databases)
    require(audit, "workspace", scope.workspace)
    require(audit, "session", scope.session, scope.workspace)
    require(audit, "peer", scope.peer, scope.workspace)
    return audit


def _find_as_of(db: "Snapshot", settings: Settings) -> datetime:
    wanted = settings.as_of
    if isinstance(wanted, datetime):
        return wanted
    latest = wanted == "latest" or not isinstance(settings.source, LiveSource)
    now: datetime = db.value("as_of", latest=latest)
    return (now - wanted if isinstance(wanted, timedelta) else now).astimezone(UTC)


def require(audit: Audit, kind: str, name: str | None, workspace: str | None = None) -> None:
    """A mistyped name must not pass for a clean result."""
    if name is not None and not workspaces_with(audit, kind, name, workspace):
        known = workspaces_with(audit, kind, None, workspace)
        place = f" in workspace {workspace}" if workspace else ""
        raise EmptyScopeError(f"There is no {kind} named {name}{place}.", suggest(name, known))


def workspaces_with(audit: Audit, kind: str, name: str | None, workspace: str | None) -> list[str]:
    return audit.db.column("names", **{f"of_{kind}": True}, name=name, workspace=workspace)


def require_rows(audit: Audit, **scope: Any) -> None:
    if not audit.db.value("any_row", **scope):
        raise EmptyScopeError(
            "There is nothing to audit: no message or observation is in scope.",
            "Check that this is Honcho's database, or widen -w, -s, -p, --since and --until.",
        )


def require_something_to_search(audit: Audit) -> None:
    """When saving is broken, only the other stores have anything in the window."""
    require_rows(audit, **({"since": None, "until": None} if audit.settings.also else {}))


_loaded: WeakKeyDictionary[Audit, dict[object, Any]] = WeakKeyDictionary()


def once(load: Callable[[Audit], Loaded]) -> Callable[[Audit], Loaded]:
    """For what several checks share. The result may have `warnings`, for warnings_of()."""

    @wraps(load)
    def remembered(audit: Audit) -> Any:
        results = _loaded.setdefault(audit, {})
        if remembered not in results:
            results[remembered] = load(audit)
        return results[remembered]

    return remembered


def is_loaded(audit: Audit, shared: Callable[[Audit], object]) -> bool:
    return shared in _loaded.get(audit, {})


def warnings_of(audit: Audit) -> list[str]:
    """The doubts about the database, and about all that was loaded from it."""
    results = [audit.db, *_loaded.get(audit, {}).values()]
    return [warning for result in results for warning in getattr(result, "warnings", ())]


@once
def quoter_of(audit: Audit) -> Quoter:
    return Quoter(audit.settings.reveal, audit.settings.full, audit.secrets)


@once
def is_large(audit: Audit) -> bool:
    """Whether a second pass over all the text would be felt."""
    return bool(audit.db.value("is_large", rows=LARGE_ROWS, bytes=LARGE_BYTES))


@once
def is_large_as_a_whole(audit: Audit) -> bool:
    """Whatever -w says."""
    return bool(audit.db.value("is_large", rows=LARGE_ROWS, bytes=LARGE_BYTES, workspace=None))
