from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...answers.config import ConfigAnswer, RouteRow
from ...honcho import MEMBER_SETTINGS, Seat, SeatHolders, Setup
from ...records import grouped
from ...text import counted, listed, named
from ..blocks import Block, Heading, Paragraph, Screen, View, aside, table
from ..findings import finding_blocks, in_plain_words, no_fault, worst_tone
from .config_repairs import repair_blocks

SCREEN_SETUPS = 6
SCREEN_WORKSPACES = 6


class _CsvRoute(NamedTuple):
    workspace: str
    session: str
    speaker: str
    observers: Sequence[str]
    reasoning: bool
    observe_me: bool
    observe_others: bool


def screen(answer: ConfigAnswer, view: View) -> Screen:
    troubled = {finding.workspace for finding in answer.findings}
    workspaces = sorted(answer.setups, key=lambda name: name not in troubled)
    shown, note = view.first(workspaces, SCREEN_WORKSPACES, "workspaces")
    blocks = list(finding_blocks(answer, view, brief=True))
    for workspace in shown:
        setups, more = view.first(answer.setups[workspace], SCREEN_SETUPS, "kinds of session")
        blocks += [*(block for setup in setups for block in _setup_blocks(workspace, setup)), *more]
    return Screen(
        _headline(answer),
        worst_tone(answer.findings),
        [*blocks, *note, *repair_blocks(answer, view), *_notes(answer)],
        _CsvRoute._fields,
        list(map(_csv_route, answer.routes)),
    )


def _csv_route(row: RouteRow) -> _CsvRoute:
    flags = {name: setting.effective for name, setting in row.settings.items()}
    return _CsvRoute(row.workspace, row.session, row.speaker, row.observers, **flags)


def _headline(answer: ConfigAnswer) -> str:
    if agents := sorted(answer.lacking):
        verb = "lacks" if len(agents) == 1 else "lack"
        return f"{listed(agents)} {verb} observe_others, which {answer.lacking[agents[0]]} has."
    sessions = counted(sum(len(s.sessions) for ss in answer.setups.values() for s in ss), "session")
    if answer.findings:
        return in_plain_words(answer.findings)
    doubt = "" if answer.compared else " Nothing was compared with a reference."
    return f"{no_fault(answer)} in the settings of {sessions}.{doubt}"


def _setup_blocks(workspace: str, setup: Setup) -> Iterator[Block]:
    yield Heading(f"workspace {workspace} · {named('session', setup.sessions)}")
    if not setup.reasoning.effective:
        where = "DERIVER_ENABLED" if setup.reasoning.layer == "default" else setup.reasoning.layer
        yield Paragraph(f"Reasoning is off ({where}), so nothing is derived.")
    if rows := sorted(map(_cells, setup.seats), key=lambda cells: cells[1:]):
        yield table(("peer", "role", *MEMBER_SETTINGS, ""), rows, ["who observes it"])


def _role(seat: Seat) -> str:
    role = seat.role
    if seat.is_scope or not role or role.kind == "undecided":
        return "scope" if seat.is_scope else "-"
    return {"reference": "reference", "inferred": f"likely {role.kind}"}.get(role.basis, role.kind)


def _cells(row: SeatHolders) -> list[str]:
    seat, peers = row.seat, row.peers
    settings = (seat.observe_me, seat.observe_others)
    cells = [_role(seat), *(f"{'yes' if s.effective else 'no'} ({s.layer})" for s in settings)]
    cells.append("differs" if seat.differs else "")
    observers = (
        listed(["itself", *row.other_observers], 4) if row.other_observers else "itself only"
    )
    route = f"observed by {observers if row.observed else 'nobody'}"
    if len(peers) > 1:
        return [counted(len(peers), "peer"), *cells, f"{listed(peers)}: each {route}"]
    return [peers[0], *cells, route]


def _notes(answer: ConfigAnswer) -> Iterator[Block]:
    legend = "In brackets: where the value is set; (default) means that null or nothing is stored."
    guessed = any(row.basis == "inferred" for row in answer.roles)
    yield aside(
        f"{legend} Likely roles are guesses; --agent names the agents." if guessed else legend
    )
    for reason, workspaces in grouped(answer.not_compared, answer.not_compared.get).items():
        yield aside(f"Not compared: {named('workspace', workspaces)} ({reason}).")
    if undecided := sorted({row.peer for row in answer.roles if row.role == "undecided"}):
        yield aside(f"Undecided, as the signs conflict: {listed(undecided)}.")
