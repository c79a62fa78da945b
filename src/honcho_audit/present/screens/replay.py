"""The screen of `audit recall --replay`."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...answers.replay import (
    CrossingRow,
    PrefetchedRow,
    PromptRow,
    ReplayAnswer,
    distinct_prompts,
)
from ...honcho.retrieval import EXPLICIT, prefetch_size
from ...records import grouped, plain
from ...text import command, counted, listed, minute
from ..blocks import (
    Bar,
    Block,
    Event,
    Heading,
    Lead,
    Paragraph,
    Quoted,
    Screen,
    Tone,
    View,
    aside,
    table,
)
from ..rows import no_reader_note
from ..sentences import projects

SCREEN_CROSSINGS = 10
SCREEN_EXAMPLES = 3
SCREEN_RETRIEVED = 3
COLUMNS = (
    "workspace", "observer", "observed", "public_id", "asked_in", "created_at", "not_replayed",
    "id", "session", "level", "distance", "deleted", "excerpt",
)  # fmt: skip


def screen(answer: ReplayAnswer, view: View) -> Screen:
    blocks = [*_mixed(answer), *_drawers(answer)]
    if answer.origins.total:
        blocks += [*_origins(answer), *_crossings(answer, view)]
        blocks += _every_prompt(answer) if view.full else _examples(answer)
        blocks += [*_advice(answer), *_limits(answer)]
    tone: Tone = (
        "warn" if answer.crossings or answer.not_replayed or answer.mixed_sessions else "plain"
    )
    return Screen(_headline(answer), tone, blocks, COLUMNS, list(_csv_rows(answer)))


def _percent(part: float) -> str:
    """Only none is 0%, and only all is 100%."""
    return f"{min(max(part, 0.01), 0.99) if 0 < part < 1 else part:.0%}"


def _headline(answer: ReplayAnswer) -> str:
    replayed, origins = distinct_prompts(answer.prompts), answer.origins
    prompts, left_out = counted(replayed, "prompt"), distinct_prompts(answer.not_replayed)
    ending = f" {counted(left_out, 'prompt')} could not be replayed." if left_out else ""
    for mixed in answer.mixed_sessions[:1]:
        ending += f" {projects.mixes(mixed.session, mixed.projects)}."
    if not origins.total:
        return (f"{prompts} retrieved nothing." if replayed else "Nothing was replayed.") + ending
    if not answer.crossings:
        untold = origins.no_session + origins.dreams
        but = f", but {_percent(untold / origins.total)} has no one session" if untold else ""
        return f"Nothing that {prompts} would retrieve is from another session{but}.{ending}"
    crossed = distinct_prompts([row for row in answer.prompts if row.foreign])
    return (
        f"MEMORY CROSSES SESSIONS for {crossed:,} of {prompts}: "
        f"{_percent(origins.other_sessions / origins.total)} of what they retrieve is from "
        f"another session.{ending}"
    )


def _mixed(answer: ReplayAnswer) -> Iterator[Block]:
    for mixed in answer.mixed_sessions[:SCREEN_EXAMPLES]:
        told = projects.mixes(mixed.session, mixed.projects)
        yield Paragraph(f"{told}, by {mixed.told_by}. They count as one below.", "Mixed", "warn")
        yield Quoted(projects.project_list(mixed.projects))
    if answer.mixed_sessions:
        yield Paragraph(projects.HOW_TO_SPLIT, "Split")


def _drawers(answer: ReplayAnswer) -> Iterator[Block]:
    rows = [
        (
            drawer.workspace,
            str(drawer),
            listed(dict.fromkeys(row.peer for row in asking)),
            len(asking),
            max(row.held for row in asking),
        )
        for drawer, asking in sorted(grouped(answer.prompts, lambda row: row.drawer).items())
    ]
    if rows:
        yield table(("WORKSPACE", "DRAWER", "PROMPTS BY", "PROMPTS", "HELD"), rows)
        listing, times = (answer.lists or {})["prompts"], [r.created_at for r in answer.prompts]
        which = f"The newest {listing.shown:,} of {listing.total:,} prompts (--limit 0 takes all)"
        span = f"from {minute(min(times))} to {minute(max(times))} UTC"
        hint = "If an agent's replies were taken for prompts, name it with --agent."
        yield aside(f"{which if listing.truncated else 'Every prompt in scope'}, {span}. {hint}")
    unsure = dict.fromkeys(str(row.drawer) for row in answer.prompts if not row.surely_read)
    if unsure and not answer.readers_assumed:
        text = f"The log hides the target, so the client may not read {listed(unsure)} at all."
        yield Paragraph(f"{text} --reader or --client settles it.", tone="warn")
    if answer.readers_assumed:
        text = "No reader is known, so each speaker's own drawer was taken."
        yield Paragraph(
            f"{text} Name what the client reads with --reader or --client.", tone="warn"
        )
    elif answer.without_reader:
        yield no_reader_note(answer.without_reader)


def _origins(answer: ReplayAnswer) -> Iterator[Block]:
    origins = answer.origins
    counts = {
        "the prompt's own session": origins.own_session,
        "other sessions": origins.other_sessions,
        "dreams, which read every session": origins.dreams,
        "no session": origins.no_session,
    }
    shares = [(name, n, n / origins.total) for name, n in counts.items() if n]
    yield Heading("Where the retrieved observations come from")
    yield table(("", "", ">", ""), [(name, n, _percent(s), Bar(s)) for name, n, s in shares])


def _crossings(answer: ReplayAnswer, view: View) -> Iterator[Block]:
    if not answer.crossings:
        if not answer.mixed_sessions:
            text = "Projects that share one session still share its memory. --from with Claude"
            yield Paragraph(f"{text} Code's transcripts tells them apart.", "Note")
        return
    shown = answer.crossings[: None if view.full else SCREEN_CROSSINGS]
    several = len({row.workspace for row in answer.prompts}) > 1
    rows = [
        (
            f"{row.workspace}/{row.asked_in}" if several else row.asked_in,
            row.came_from,
            f"{row.prompts:,} of {row.of_prompts:,}",
            _percent(row.share),
            Bar(row.share),
        )
        for row in shown
    ]
    yield Heading("Which session's memory turns up in which")
    yield table(("ASKED IN", "CAME FROM", "PROMPTS>", "SHARE>", ""), rows)
    if hidden := len(answer.crossings) - len(shown):
        yield aside(f"{counted(hidden, 'smaller crossing')} left out; --full shows all.")


def _examples(answer: ReplayAnswer) -> Iterator[Block]:
    """The largest crossing into each of a few sessions."""
    by_session = grouped(answer.crossings, lambda row: (row.workspace, row.asked_in))
    worst = [crossings[0] for crossings in by_session.values()][:SCREEN_EXAMPLES]
    if worst:
        yield Heading("The worst examples")
    yield from (_example(answer, crossing) for crossing in worst)


def _example(answer: ReplayAnswer, crossing: CrossingRow) -> Lead:
    asked = (row for row in answer.prompts if row.public_id == crossing.example)
    prompt = max(asked, key=lambda row: len(row.drawn_from(crossing.came_from)))
    found = prompt.drawn_from(crossing.came_from)
    note = f"{len(found)} of the {len(prompt.retrieved)} retrieved came from {crossing.came_from}."
    trace = command("trace", f"--id={found[0].id}", workspace=prompt.workspace)
    return Lead(_events(prompt, found[:SCREEN_RETRIEVED], note), [trace])


def _every_prompt(answer: ReplayAnswer) -> Iterator[Block]:
    for prompt in answer.prompts:
        yield Heading(f"{prompt.session} · {prompt.drawer}")
        note = f"It retrieves {len(prompt.retrieved)} of {counted(prompt.held, 'observation')}."
        yield from _events(prompt, prompt.retrieved, note)


def _events(prompt: PromptRow, found: Sequence[PrefetchedRow], note: str) -> list[Event]:
    who = f"{prompt.peer} in {prompt.session}"
    events = [Event(prompt.created_at, "asked", who, prompt.public_id, prompt.excerpt, [note])]
    foreign = prompt.foreign
    for row in found:
        origin = f"from {row.session or 'no session'}" if row.level == EXPLICIT else "from a dream"
        details = f"{origin}, distance {row.distance:.2f}" + ", deleted since" * row.deleted
        tone: Tone = "warn" if row in foreign else "plain"
        events.append(Event(None, "gets", details, row.id, row.excerpt, tone=tone))
    return events


def _advice(answer: ReplayAnswer) -> Iterator[Block]:
    if not answer.crossings:
        return
    sizes = " or ".join(map(str, sorted({prefetch_size(row.level) for row in answer.prompts})))
    yield Heading("How to scope recall")
    yield Paragraph(
        f"Chat starts with the {sizes} nearest explicit observations of the whole drawer, however "
        "far they are. Its session_id does not change that. If these sessions are one project, "
        "this is memory at work: change nothing.",
        "Why",
    )
    helped = {row.public_id for row in answer.prompts if row.in_own_session}
    total = distinct_prompts(answer.prompts)
    bare = (
        f" Limited to their own session, {total - len(helped):,} of {counted(total, 'prompt')} "
        "would have started with no observation."
    )
    yield Paragraph(
        'From Honcho 3.0.12, add "filters": {"session_id": [...]} to the chat call, with every '
        "session of the project, the call's own among them. Earlier releases ignore it in "
        "silence. It also hides dreams, observations with no session, and what was said about the "
        "person elsewhere, but not the peer card." + bare * (len(helped) < total),
        "Filter",
    )
    yield Paragraph(
        'From 3.1, put a project\'s sessions in a scope and send "scope". Honcho copies their '
        "observations to it, and dreams there apart.",
        "Scope",
    )
    yield Paragraph(
        "If the call cannot be changed, give each project a workspace. A new one starts empty, "
        "without the peer card. Do not delete a session: its memory goes with it.",
        "Split",
    )


def _limits(answer: ReplayAnswer) -> Iterator[Block]:
    yield Heading("What a replay cannot tell")
    yield aside(
        "It searches with the stored prompt, so a client that wraps the prompt in words of its own "
        "retrieves something a little different. It does not know whether the client asked, or "
        "already scopes its recall. Observations that Honcho has since removed are missing, and "
        "chat also gets the peer card and may search further."
    )
    if too_long := distinct_prompts([row for row in answer.prompts if row.too_long]):
        prefetches = (
            "searches with only the start of" if answer.prefetch_cuts else "prefetches nothing for"
        )
        yield Paragraph(
            f"Too long to search with whole: {counted(too_long, 'prompt')}. Chat refuses over "
            f"{answer.longest_query:,} characters, and {prefetches} a text that has to be "
            "embedded in chunks. The first chunk stands in for what it would be cut to.",
            tone="warn",
        )


def _csv_rows(answer: ReplayAnswer) -> Iterator[dict[str, Any]]:
    for prompt in answer.prompts:
        asked = {"public_id": prompt.public_id, "asked_in": prompt.session}
        asked |= plain(prompt.drawer) | {"created_at": plain(prompt.created_at)}
        yield from [asked | plain(row) for row in prompt.retrieved] or [asked]
    for row in answer.not_replayed:
        asked = {"public_id": row.public_id, "asked_in": row.session, "not_replayed": row.reason}
        yield plain(row.drawer) | asked
