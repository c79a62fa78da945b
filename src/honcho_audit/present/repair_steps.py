"""The steps of a repair plan, in the order in which to take them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..answers.plan import DrawerCopy, DrawersToAsk, Feasible, Missing, PlanAnswer, Repairs, Step
from ..concerns import trace_command
from ..honcho import route
from ..records import grouped
from ..text import counted, listed, named, safe_json
from .script_steps import action, action_on, numbered
from .sentences.repairs import clean_first, limits_of, purpose_of

MOST_ASKS = 10
# Each costs the script a second, so in a long series only the newest are set apart.
MOST_SET_APART = 5


def with_repair_steps(answer: PlanAnswer, repairs: Repairs) -> PlanAnswer:
    steps = [
        *map(_reading_step, repairs.reading),
        *map(_setting_step, repairs.settings),
        *map(_copying_step, repairs.copies.drawers),
    ]
    for fault in repairs.by_hand:
        title = f"By hand: {fault.check} in workspace {fault.workspace}"
        steps.append(Step(title, [fault.message, fault.fix, f"See: {fault.more}"], []))
    warnings = list(answer.warnings)
    if repairs.copies.is_cut:
        warnings.append(
            f"The plan copies {repairs.copies.read:,} of {repairs.copies.total:,} observations. "
            "Run it, then make another, or use --limit 0."
        )
    return replace(answer, steps=numbered(steps), warnings=warnings)


def _reading_step(reading: DrawersToAsk) -> Step:
    asks = []
    for drawer in reading.wanted[:MOST_ASKS]:
        ending = ", as it does." if drawer in reading.already_asked else "."
        size = counted(reading.sizes[drawer], "observation")
        asks.append(f"Make it ask {drawer.chat_call} ({size} now){ending}")
    if len(reading.wanted) > MOST_ASKS:
        asks.append(f"And {len(reading.wanted) - MOST_ASKS:,} more; `audit check` lists them.")
    traps = [
        f"Asking {asked.observer} without a target drops {lost.observed}'s "
        f"{counted(reading.sizes[lost], 'observation')}: that call reads {asked.observer}'s own "
        "drawer only."
        for asked, lost in reading.dropped
    ]
    if reading.filled:
        traps.append(f"After the copy below, {reading.filled[0].chat_call} has them too.")
    client = listed(reading.clients) or "the client"
    return Step(
        title=f"By hand: have {client} read every drawer it needs in workspace {reading.workspace}",
        will=[*reading.by_plugins, *asks],
        will_not=[
            "This changes nothing in Honcho.",
            clean_first(reading.holds_judged_rows),
            *traps,
        ],
    )


def _setting_step(entry: Feasible) -> Step:
    change = entry.change
    title = f"{purpose_of(change)}, in workspace {change.workspace}"
    if not change.sessions:
        return Step(f"By hand: {title}", [], entry.notes)
    sets = f"Sets {change.setting} in {named('session', change.sessions)}."
    if change.setting != "observe_me":
        sets += f" {change.peer}'s observe_me is kept, so its own drawer keeps growing."
    calls = map(change.call, change.sessions)
    return Step(
        title=title,
        will=[sets],
        will_not=[limits_of(change), *entry.notes],
        commands=[action("put", call.path, json.dumps(call.body)) for call in calls],
    )


def _copying_step(copy: DrawerCopy) -> Step:
    drawer, left_out = copy.drawer, list(_left_out(copy))
    count = counted(len(copy.rows), "observation")
    title = f"Copy {count} into {drawer}, in workspace {drawer.workspace}"
    if not copy.rows:
        return Step(title, [], left_out)
    will = [
        "Lists the drawer, then posts only the text that it lacks, oldest first. Each costs one "
        "embedding."
    ]
    if outside := sum(not row.was_member for row in copy.rows):
        will.append(
            f"Of these, {outside:,} come from outside {drawer.observer}'s sessions; plan with -s "
            "to leave them out."
        )
    dates = (
        "The copies get today's date, so they look newer than all that the drawer holds now. They "
        "have no link to their messages. Deductions are not copied."
    )
    pair = json.dumps({"observer_id": drawer.observer, "observed_id": drawer.observed})
    commands = action_on(_lines(copy.rows), "copy", route(drawer.workspace, "conclusions"), pair)
    return Step(title, will, [dates, *left_out], commands)


def _left_out(copy: DrawerCopy) -> Iterator[str]:
    workspace, speaker = copy.drawer.workspace, copy.drawer.observed
    if copy.outdated:
        yield (
            "Left out, as the drawer has a later value that they would seem to replace: "
            f"{len(copy.outdated):,}. They stay in {speaker}'s own drawer. For one: "
            f"{trace_command(copy.outdated[0].ids[0], workspace)}"
        )
    if copy.with_credentials:
        yield f"Left out, as they hold credentials: {copy.with_credentials:,}."
    if copy.doubted:
        yield (
            f"Left out, as they may be wrong ({listed(copy.doubted_by, 7)}): "
            f"{len(copy.doubted):,}. They stay in {speaker}'s own drawer, and are copied once that "
            f"finding is ignored. For one: {trace_command(copy.doubted[0].ids[0], workspace)}"
        )


def _lines(rows: Sequence[Missing]) -> Iterator[str]:
    batches = {time: number for number, time in enumerate(sorted({r.created_at for r in rows}), 1)}
    changing = (alike for alike in grouped(rows, lambda row: row.wording).values() if alike[1:])
    series = {r.content: n for n, alike in enumerate(changing, 1) for r in alike[-MOST_SET_APART:]}
    for row in rows:
        line = {"content": row.content, "session_id": row.session, "batch": batches[row.created_at]}
        if row.content in series:
            line["series"] = series[row.content]
        yield safe_json(line)
