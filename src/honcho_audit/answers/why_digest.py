"""The install in brief, so that a reader can see a fault that no balance knows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

from ..analysis import Audit, quoter_of, readers_of
from ..analysis.ledger.accounts import Account
from ..analysis.ledger.logged import logged_entries
from ..balances.quoting import complaint_lines, message_lines, observation_lines, waiting_units
from ..honcho import server_keys
from ..honcho.log_digest import HttpCall
from ..present.sentences import digest as sentences
from ..records import Record, grouped
from ..settings.server_setup import PROCESSES, GivenValue, ServerSetup, host_of
from ..text import MASK, mask_stored

MOST_LINES = 30
_ADDRESS = re.compile("UR[LI]$|ENDPOINT$|HOST$")


class InstallDigest(Record):
    """Each list has the most telling lines first, and at most 30."""

    log: Sequence[str]
    """Warnings and errors, by wording."""
    settings: Sequence[str]
    requests: Sequence[str]
    model_calls: Sequence[str]
    sessions: Sequence[str]
    queue: Sequence[str]
    """The work that waits, oldest first."""
    drawers: Sequence[str]
    newest: Sequence[str]


def digest_of(audit: Audit, server: ServerSetup, accounts: list[Account]) -> InstallDigest:
    busiest = sorted(accounts, key=lambda account: -len(account.messages))[:MOST_LINES]
    whole, log = quoter_of(audit).whole, logged_entries(audit)
    newest = [
        *(message_lines(audit, account.spoken[-2:]) for account in busiest[:1]),
        *(observation_lines(audit, [o.id for o in a.observations[-6:][::2]]) for a in busiest[:1]),
    ]
    return InstallDigest(
        log=[
            *complaint_lines(audit, [*log.complaints, *log.client_complaints], MOST_LINES - 5),
            *complaint_lines(audit, log.beside, 5),
        ],
        settings=[whole(line) for line in _settings(audit, server, busiest)][:MOST_LINES],
        requests=[whole(line) for line in _requests(audit)][:MOST_LINES],
        model_calls=list(_model_calls(audit)),
        sessions=[line for account in busiest for line in _sessions(account)][:MOST_LINES],
        queue=[whole(line) for line in waiting_units(audit, None, MOST_LINES)],
        drawers=[line for account in busiest for line in _drawers(account)][:MOST_LINES],
        newest=[line for lines in newest for line in lines],
    )


def _shown(given: GivenValue) -> str | None:
    """None for a value that is Honcho's default, or not Honcho's at all."""
    key, value = given.key, given.value
    is_ours = server_keys.is_read(key) or key.startswith((*server_keys.SECTIONS, "["))
    if value.lower() == server_keys.USUAL_VALUES.get(key) or not (
        is_ours or server_keys.probably_meant(key)
    ):
        return None
    if server_keys.is_read(key) and key.endswith(("__MODEL", "__TRANSPORT", "__BASE_URL")):
        return None
    if server_keys.holds_a_secret(key):
        value = MASK
    elif _ADDRESS.search(key):
        value = host_of(value)
    return (
        f"{key}={mask_stored(value)[:80]}{'' if server_keys.is_read(key) else sentences.NOT_KNOWN}"
    )


def _settings(audit: Audit, server: ServerSetup, accounts: list[Account]) -> Iterator[str]:
    for client in audit.settings.clients:
        promises = client.promises
        values = dict(promises.settings) if promises else {}
        if promises and promises.address:
            values["address"] = host_of(promises.address)
        yield sentences.client(client, values)
    if server:
        parts = [*server.model_parts(), server.embedder()]
        alike = grouped(parts, lambda part: (part.transport, part.model, part.address))
        for (transport, model, address), users in alike.items():
            yield sentences.models(transport, model, address, [part.name for part in users])
    for path, values_here in grouped(server.every_value(), lambda given: given.path).items():
        in_force = (g for g in values_here if not server.services or _is_in_force(server, g))
        if shown := list(filter(None, map(_shown, in_force))):
            yield f"{path.name}: {' '.join(shown)}"
    for account in accounts:
        stored = ((g.workspace_configuration, g.session_configuration) for g in account.groups)
        for configuration in dict.fromkeys(str(c) for pair in stored for c in pair if c):
            yield sentences.stored_configuration(account.workspace, configuration[:300])


def _is_in_force(server: ServerSetup, given: GivenValue) -> bool:
    winners = [server.given(given.key, process) for process in PROCESSES]
    return given in winners or not any(winners)


def _route(call: HttpCall) -> str:
    path = re.sub(
        r"(/sessions|/conclusions|/messages)/(?!list|query|upload)[^/]+", r"\1/*", call.path
    )
    options = "&".join(f"{k}={v}" if v else k for k, v in call.options.items())
    return f"{call.method} {path}{options and '?'}{options} {call.status}"


def _requests(audit: Audit) -> Iterator[str]:
    log = logged_entries(audit)
    counts = Counter((call.succeeded, _route(call)) for call in log.calls)
    for (_, route), count in sorted(counts.items(), key=lambda pair: (pair[0][0], -pair[1])):
        yield f"{count:,}× {route}"
    if log.other_workspaces:
        yield sentences.other_workspaces(log.other_workspaces)


def _model_calls(audit: Audit) -> Iterator[str]:
    for kind, work in grouped(logged_entries(audit).work, lambda entry: entry.kind).items():
        spreads = {}
        for name in dict.fromkeys(name for entry in work for name in entry.metrics):
            values = [entry.metrics[name] for entry in work if name in entry.metrics]
            if name.endswith(("_count", "_calls", "put_tokens", "_size")) or "total_" in name:
                spreads[name] = (min(values), round(median(values)), max(values))
        yield sentences.model_calls(kind, len(work), spreads)


def _sessions(account: Account) -> Iterator[str]:
    newest = sorted(account.by_session.items(), key=lambda pair: -pair[1][-1].id)
    for name, messages in newest[:MOST_LINES]:
        group = account.group_of.get(name)
        said = Counter(message.peer for message in messages)
        fates = Counter(message.fate for message in messages)
        times = (messages[0].created_at, messages[-1].created_at)
        yield sentences.session(account.workspace, name, group, said, fates, times)


def _drawers(account: Account) -> Iterator[str]:
    readers = readers_of(account.audit)
    names = {*account.drawers, *readers.in_workspace(account.workspace)}
    sizes = {name: account.drawers[name].size if name in account.drawers else 0 for name in names}
    origins = Counter((row.drawer, row.origin) for row in account.observations)
    for name in sorted(names, key=lambda name: (-sizes[name], name))[:MOST_LINES]:
        contents = account.drawers.get(name)
        yield sentences.drawer(
            name,
            sizes[name],
            {origin: origins[name, origin] for origin in ("api", "dream", "copy")},
            is_read=name in readers.drawers,
            was_dreamt=bool(contents and contents.was_dreamt),
        )
