"""Known ways in which Honcho loses or hides a fact, which the rows suggest and cannot prove."""

import re
from collections.abc import Iterator

from ...concerns import Concern, NextStep, trace_command
from ...honcho import looks_like_agent
from ...present.sentences import caveats as sentences
from ...states import Action, CaveatKind, Fate, Strength, Verdict
from ...text.terms import terms_in
from ..meaning.batches import load_turns
from ..meaning.differences import LEAST_SCORE
from ..meaning.later import FoldedObservation, load_statements
from ..meaning.likeness import PeerSample
from ..meaning.wording import Wording
from ..rows import Message, Observation
from .fates import Case
from .rewording import Rewording

_MOST_MESSAGES = 3
_MOST_MERGED = 100
_SECOND_PERSON = re.compile(
    r"\byour?\b|\b(?:du|dein\w*|usted|vous|вы|ты)\b|당신|님[은이의께]|あなた|[你您]"
)


class Caveat(Concern, kw_only=True):
    kind: CaveatKind
    text: str
    """Holds no stored text."""
    look_alike: FoldedObservation | None = None

    @property
    def name(self) -> str:
        return self.kind


def _caveat(
    kind: CaveatKind,
    text: str,
    about: Message | Observation,
    look_alike: FoldedObservation | None = None,
) -> Caveat:
    if isinstance(about, Message):
        row_id, rows = about.public_id, {"message": [about.public_id]}
    else:
        row_id, rows = about.id, {"observation": [about.id]}
    if look_alike:
        rows["observation"] = look_alike.ids
    step = NextStep(
        Action.LOOK, trace_command(look_alike.id if look_alike else row_id, about.workspace)
    )
    if kind in (CaveatKind.REPLACED_BY_DEDUP, CaveatKind.SAID_BY_ANOTHER):
        step = NextStep(Action.ADD_IF_LACKING)
    return Caveat(
        kind=kind,
        text=text,
        look_alike=look_alike,
        workspace=about.workspace,
        keys=[row_id],
        rows=rows,
        strength=Strength.POSSIBLE,
        next_step=step,
    )


def caveats_of(rewording: Rewording) -> list[Caveat]:
    if rewording.trace.from_observation or rewording.doubted:
        return []
    finders = (_deduplicated, _said_by_another, _in_other_sessions, _joined_later)
    return [caveat for find in finders for caveat in find(rewording)]


def _deduplicated(rewording: Rewording) -> Iterator[Caveat]:
    trace = rewording.trace
    if (trace.search and trace.holders) or not trace.audit.settings.thresholds.dedup_enabled:
        return
    read = (Fate.UNMATCHED, Fate.NO_OBSERVATION, Fate.DERIVED)
    for case in [case for case, fate in trace.fates if fate in read][:_MOST_MESSAGES]:
        if not (row := _merged_look_alike(rewording, case)):
            continue
        if row.created_at > case.message.created_at:
            text = sentences.replaced_by_dedup(row.id, row.times_derived)
            yield _caveat(CaveatKind.REPLACED_BY_DEDUP, text, case.message, row)
        else:
            text = sentences.merged_by_dedup(row.id, row.times_derived)
            yield _caveat(CaveatKind.MERGED_BY_DEDUP, text, case.message, row)
        return


def _merged_look_alike(rewording: Rewording, case: Case) -> FoldedObservation | None:
    """Dedup compares within one session, and counts each merge in times_derived."""
    audit, message = rewording.trace.audit, case.message
    place = {"workspace": message.workspace, "observed": message.peer}
    merged = load_statements(
        audit,
        "meaning/merged_observations",
        **place,
        in_session=message.session,
        said_at=message.created_at,
        most=_MOST_MERGED,
    )
    own = {row.id for row in case.linked}
    merged = [row for row in merged if own.isdisjoint(row.ids)]
    if not merged:
        return None
    vectors = load_turns(audit, [message.id])[message.id].wording.vectors
    said = Wording(rewording.sentence(message) or message.content, vectors)
    # The vector is of the whole message, which may be about other things too.
    forms = [said, Wording(said.content)]
    likenesses = map(
        max, *PeerSample(audit, **place).likenesses(forms, [r.wording for r in merged])
    )
    likeness, row = max(zip(likenesses, merged, strict=True), key=lambda pair: pair[0])
    kept = (said.terms & set(terms_in(b.copies[0].content)) for b in rewording.became(message))
    explains_more = len(said.terms & row.wording.terms) > max(map(len, kept), default=-1)
    return row if likeness >= LEAST_SCORE and explains_more else None


def _said_by_another(rewording: Rewording) -> Iterator[Caveat]:
    trace = rewording.trace
    cases = trace.cases
    if trace.said.total > len(cases) or len({case.message.peer for case in cases}) != 1:
        return
    group, speaker = cases[0].group, cases[0].message.peer
    members = group.participants if group else []
    about = {drawer.observed for drawer in trace.holders}
    users = [m.peer for m in members if m.peer != speaker and not looks_like_agent(m)]
    if not users or about.intersection(users):
        return
    said = " ".join(rewording.sentence(c.message) or c.message.content for c in cases).lower()
    addressed = [user for user in users if re.search(rf"\b{re.escape(user.lower())}\b", said)]
    is_agent = any(looks_like_agent(member) for member in members if member.peer == speaker)
    is_lost = Verdict.LOST in (trace.verdict, rewording.likely_verdict)
    if (is_agent and is_lost) or addressed or (is_agent and _SECOND_PERSON.search(said)):
        text = sentences.said_by_another(speaker, addressed or users)
        yield _caveat(CaveatKind.SAID_BY_ANOTHER, text, cases[0].message)


def _in_other_sessions(rewording: Rewording) -> Iterator[Caveat]:
    trace, rows = rewording.trace, rewording.held
    unloaded = trace.search and trace.search.observations.total > len(trace.observation_ids)
    if unloaded or len({row.workspace for row in rows}) != 1 or not all(r.session for r in rows):
        return
    sessions, first = sorted({row.session or "" for row in rows}), rows[0]
    place = {"workspace": first.workspace, "observed": first.observed}
    others = trace.audit.db.value("trace/other_sessions", **place, sessions=sessions)
    said_in = sorted({case.message.session for case in trace.cases})
    if said_in and set(said_in).isdisjoint(sessions):
        yield _caveat(CaveatKind.OTHER_SESSION, sentences.filed_elsewhere(sessions, said_in), first)
    elif others:
        text = sentences.has_other_sessions(sessions, first.observed, others)
        yield _caveat(CaveatKind.OTHER_SESSION, text, first)


def _joined_later(rewording: Rewording) -> Iterator[Caveat]:
    trace = rewording.trace
    if not trace.cases:
        return
    message = trace.cases[0].message
    clients = (c for c in trace.audit.settings.clients if c.workspace in (None, message.workspace))
    if not any(client.searches_with_perspective for client in clients):
        return
    peers = trace.audit.db.column(
        "trace/joined_later",
        workspace=message.workspace,
        in_session=message.session,
        said_at=message.created_at,
    )
    if peers:
        text = sentences.joined_later(message.public_id, peers)
        yield _caveat(CaveatKind.JOINED_LATER, text, message)
