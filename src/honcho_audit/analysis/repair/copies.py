"""Copying the past into a drawer, without a credential, an old value or a fact in doubt."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime

from ...honcho import Drawer, InDrawer, route
from ...records import columns, grouped
from ...text import command, counted, listed, mask, safe_json
from ..audit import Audit, quoter_of
from ..readers import readers_of
from ..rooms import comparison_of, rooms_of
from ..secrets import learn_secrets_in
from ..tracing.lineage import NUMBER
from .step import Step, action_on

MOST_COPIES = 20_000
# Each costs the script a second, so in a long series only the newest are set apart.
MOST_SET_APART = 5


class Missing(InDrawer):
    content: str
    wording: str
    ids: list[str]
    session: str | None
    was_member: bool
    created_at: datetime
    outdated: bool
    """The drawer has a later value in the same words, which a copy would seem to replace."""
    total: int


Distrust = Callable[[Audit, Sequence[Missing]], Mapping[str, str]]
"""Gives the ids of those that may be wrong, each with the check that says so."""


def _with_credentials(audit: Audit, rows: list[Missing]) -> set[str]:
    """The texts that have one, even if only another row says what it is."""
    quoter, texts = quoter_of(audit), {row.content for row in rows}
    for text in texts:
        quoter.secrets.learn(text)
    if texts:
        learn_secrets_in(audit, texts, [row.ids[0] for row in rows])
    # The script's lines are masked too, and a masked copy would be a false one.
    return {t for t in texts if quoter.secrets.are_in(t) or mask(safe_json(t)) != safe_json(t)}


def _doubts(audit: Audit, rows: list[Missing], distrust: Distrust) -> dict[str, str]:
    """By text, since one doubted row casts doubt on its repeats."""
    reasons = distrust(audit, rows)
    return {row.content: reasons[i] for row in rows for i in row.ids if i in reasons}


def _missing(
    audit: Audit, targets: Sequence[Drawer], everything: list[bool], limit: int | None
) -> list[Missing]:
    values = columns(targets, "workspaces", "observers", "speakers")
    values |= {"everything": everything, "limit": limit, "number": NUMBER}
    return audit.db.rows("repair/missing_copies", Missing, **values) if targets else []


def withheld_from(
    audit: Audit, targets: Sequence[Drawer], distrust: Distrust
) -> list[tuple[str, str]]:
    """(observer, observation id) for what a plan would not copy."""
    rows = _missing(audit, targets, [False] * len(targets), MOST_COPIES)
    unfit = {*_with_credentials(audit, rows), *_doubts(audit, rows, distrust)}
    return [(r.observer, i) for r in rows if r.outdated or r.content in unfit for i in r.ids]


def copying_steps(
    audit: Audit, targets: list[Drawer], distrust: Distrust
) -> tuple[list[Step], list[str]]:
    """With warnings."""
    if not targets:
        return [], []
    agents, roles = rooms_of(audit).agents(), comparison_of(audit).roles
    agents |= {(w, peer) for w in roles for peer, role in roles[w].items() if role.kind == "agent"}
    # A fellow user gets only what was said in sessions that it belongs to.
    everything = [d[:2] in agents or readers_of(audit).surely_reads(d) for d in targets]
    rows, warnings = _missing(audit, targets, everything, audit.settings.limit_or(MOST_COPIES)), []
    if rows and rows[0].total > len(rows) and not rows[-1].outdated:
        warnings.append(
            f"The plan copies {len(rows):,} of {rows[0].total:,} observations. Run it, then make "
            "another, or use --limit 0."
        )
    by_drawer = grouped(rows, lambda row: row.drawer).items()
    secret = set() if audit.settings.reveal else _with_credentials(audit, rows)
    doubts = _doubts(audit, rows, distrust)
    return [_step(*entry, secret, doubts) for entry in by_drawer], warnings


def _lines(rows: list[Missing]) -> Iterator[str]:
    batches = {time: number for number, time in enumerate(sorted({r.created_at for r in rows}), 1)}
    changing = (alike for alike in grouped(rows, lambda row: row.wording).values() if alike[1:])
    series = {r.content: n for n, alike in enumerate(changing, 1) for r in alike[-MOST_SET_APART:]}
    for row in rows:
        line = {"content": row.content, "session_id": row.session, "batch": batches[row.created_at]}
        yield safe_json(line | ({"series": series[row.content]} if row.content in series else {}))


def _step(
    drawer: Drawer, missing: list[Missing], secret: set[str], doubts: Mapping[str, str]
) -> Step:
    current = [row for row in missing if not row.outdated]
    safe = [row for row in current if row.content not in secret]
    rows = [row for row in safe if row.content not in doubts]
    will = [
        "Lists the drawer, then posts only the text that it lacks, oldest first. Each costs one "
        "embedding."
    ]
    if outside := sum(not row.was_member for row in rows):
        will.append(
            f"Of these, {outside:,} come from outside {drawer.observer}'s sessions; plan with -s "
            "to leave them out."
        )
    will_not = [
        "The copies get today's date, so they look newer than all that the drawer holds now. They "
        "have no link to their messages. Deductions are not copied."
    ]
    if outdated := [row for row in missing if row.outdated]:
        will_not.append(
            f"Left out, as the drawer has a later value that they would seem to replace: "
            f"{len(outdated):,}. They stay in {drawer.observed}'s own drawer. For one: "
            + command("trace", f"--id={outdated[0].ids[0]}", workspace=drawer.workspace)
        )
    if withheld := len(current) - len(safe):
        will_not.append(f"Left out, as they hold credentials: {withheld:,}.")
    if doubted := [row for row in safe if row.content in doubts]:
        checks = listed(sorted({doubts[row.content] for row in doubted}), 7)
        will_not.append(
            f"Left out, as they may be wrong ({checks}): {len(doubted):,}. They stay in "
            f"{drawer.observed}'s own drawer, and are copied once that finding is ignored. For "
            "one: " + command("trace", f"--id={doubted[0].ids[0]}", workspace=drawer.workspace)
        )
    pair = json.dumps({"observer_id": drawer.observer, "observed_id": drawer.observed})
    commands = action_on(_lines(rows), "copy", route(drawer.workspace, "conclusions"), pair)
    title = f"Copy {counted(len(rows), 'observation')} into {drawer}"
    return Step(
        f"{title}, in workspace {drawer.workspace}",
        will if rows else [],
        will_not if rows else will_not[1:],
        commands if rows else (),
    )
