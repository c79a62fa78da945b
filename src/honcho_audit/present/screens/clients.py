from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...answers.clients import ClientRow, ClientsAnswer, ReadRow
from ...files import expanded
from ...honcho import memory_of
from ...records import plain
from ...states import Outcome
from ...text import counted, duration, listed
from ..blocks import Block, Heading, Screen, View, aside, table
from ..findings import check_names, finding_blocks, no_fault, worst_tone

COLUMNS = (
    "name", "kind", "path", "workspace", "writes_as", "reads",
    "reasoning_level", "timeout_seconds", "store", "recall", "heuristic", "understood",
)  # fmt: skip


def screen(answer: ClientsAnswer, view: View) -> Screen:
    faults = check_names(finding for finding in answer.findings if finding.is_fault)
    clean = f"{no_fault(answer)} found{' in the files' if answer.left_out else ''}."
    clients = counted(len(answer.clients), "client")
    if unknown := [row.name for row in answer.clients if not row.understood]:
        clients += f"; not understood: {listed(unknown)}"
    if any(check.outcome is Outcome.SKIPPED for check in answer.checks):
        clean = f"{no_fault(answer)} found, but recall was not checked: none reads a drawer here."
    if unsure := [row.name for row in answer.clients if "store" in row.unsettled]:
        clean = f"{no_fault(answer)} found, but it is not known whether {listed(unsure)} can save."
    if unknown or any(row.partly_read for row in answer.clients):
        clean = f"{no_fault(answer)} found, but not all that is read is known."
    headline = f"{clients}. {f'Found: {faults}.' if faults else clean}"
    if answer.never_read:
        headline = f"Filled and never read: {counted(answer.never_read, 'observation')}. {headline}"
    blocks = [
        *_client_blocks(answer.clients),
        *_level_blocks(answer),
        *finding_blocks(answer, view),
    ]
    if answer.left_out:
        blocks.append(aside(answer.left_out))
    rows = [plain(row) | {"reads": list(map(_read_text, row.reads))} for row in answer.clients]
    return Screen(headline, worst_tone(answer.findings), blocks, COLUMNS, rows)


def _read_text(read: ReadRow) -> str:
    size = "" if read.observations is None else f" ({read.observations:,})"
    return memory_of([read.observer or "its user"], read.observed or "its user") + size


def _reading_text(row: ClientRow) -> str | None:
    parts = [listed(map(_read_text, row.reads), 4)] if row.reads else []
    if cards := [_read_text(replace(card, observations=None)) for card in row.cards]:
        parts.append(f"only the card of {listed(cards, 4)}")
    return f"reads {', and '.join(parts)}" if parts else None


def _switch_text(row: ClientRow, switch: str, *, is_on: bool) -> str:
    return "unknown" if not row.understood or switch in row.unsettled else "on" if is_on else "off"


def _client_blocks(clients: Sequence[ClientRow]) -> Iterator[Block]:
    rows = [
        (
            row.name,
            row.workspace or "unknown",
            row.reasoning_level or "-",
            duration(row.timeout_seconds) if row.timeout_seconds else "-",
            "partly" if row.stores_late else _switch_text(row, "store", is_on=row.store),
            _switch_text(row, "recall", is_on=row.recall),
            f"writes as {listed(row.writes_as, 4)}" if row.writes_as else None,
            _reading_text(row),
        )
        for row in clients
    ]
    titles = ("client", "workspace", "level", "timeout", "store", "recall")
    if rows:
        yield table(titles, rows, ("writes as", "reads"))
    for row in clients:
        basis = ["Heuristic: parsed, never run."] if row.heuristic else []
        path = row.path.replace(f"{expanded('~')}/", "~/", 1)
        yield aside(" ".join([f"{row.name}: {path}.", *basis, *row.notes]))


def _level_blocks(answer: ClientsAnswer) -> Iterator[Block]:
    if rows := [
        (
            row.level,
            row.model,
            row.tool_iterations,
            row.output_tokens,
            assumed and f"default: {assumed}",
        )
        for row in answer.levels
        for assumed in [", ".join(row.assumed).replace("_", " ")]
    ]:
        yield Heading("Reasoning levels on the server")
        yield table(("level", "model", "tool iterations", "output cap"), rows, ["assumed"])
