"""`audit plan --forget`: the rows that hold one fact, and which of them cannot be removed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..analysis import Audit, quoter_of, require_rows, unread_history
from ..analysis.memory.cards import KIND, without_kind
from ..analysis.repair.forgetting import DoubtfulMatch, FactPlaces
from ..analysis.repair.reviewed import reviewed_rows
from ..analysis.review.entries import CardEntry, rows_named
from ..analysis.rows import CardLine, Observation, Worded
from ..errors import UsageError
from ..honcho import Drawer
from ..present.sentences import forgetting as sentences
from ..records import Record, by_workspace, grouped
from ..text import MASK, Needle, Quote, mask, nfc, safe_json
from .plan import DoubtfulRow, Forgotten, NewHome, PlanAnswer
from .rows import Quoting

MANY_WORDINGS = 10
_ONE_PLACE = "\ue000"


class CardEdit(Record):
    drawer: Drawer
    entries: list[str | None]
    """The whole card, unmasked. Only a digest of it goes into the script."""
    places: list[int]
    previews: list[Quote]
    new_line: str | None
    """Takes the place of the first line that goes."""


class Forgetting(Record):
    """What was asked for."""

    texts: Sequence[str]
    ids: Sequence[str]
    reviewed: bool
    remember: str | None
    keep: Sequence[str]


class Previews(Quoting):
    """Rows without the text to forget, which may be a secret that no pattern knows."""

    hidden: Sequence[Needle] = ()

    def excerpt(self, row: Worded) -> Quote:
        text = quoter_of(self.audit).hide(nfc(row.content))
        if not self.audit.settings.reveal:
            for needle in self.hidden:
                spans = tuple(replace(needle, substring=True).spans(text))
                text = "".join(
                    _ONE_PLACE if hit else part for part, hit in Quote(text, spans).pieces()
                )
        text = text.replace(_ONE_PLACE, MASK)
        is_shown = self.needle and self.needle.found_in(text)
        return quoter_of(self.audit).quote(text, self.needle if is_shown else Needle((MASK,)))


def forget_answer(audit: Audit, asked: Forgetting) -> tuple[PlanAnswer, list[CardEdit]]:
    """The answer has no steps until they are worded."""
    require_rows(audit)
    kept = _with_copies(audit, asked.keep)
    found = FactPlaces(audit, {i for ids in kept.values() for i in ids}, asked.remember)
    for text in asked.texts:
        found.add_text(Needle.of([text]))
    for row_id in asked.ids:
        found.add_id(row_id)
    # A judge has read the others, so only a fact that was named has rewordings to confirm.
    rewordings, warnings = found.rewordings(), list(_warnings(found, asked.texts))
    if asked.reviewed:
        warnings += _add_the_judged(found)
    if needless := [name for name, ids in kept.items() if found.were_spared.isdisjoint(ids)]:
        warnings.append(sentences.kept_anyway(needless))
    if asked.remember and (found.observations or found.cards):
        _refuse_a_credential(audit, asked.remember)
        _refuse_other_peoples_memory(found, of_a_review=asked.reviewed)
    observations = sorted(found.observations.values(), key=lambda r: (r.created_at, r.id))
    cards = list({(line.drawer, line.content): line for line in found.cards.values()}.values())
    summaries = list({(s.workspace, s.session, s.kind): s for s in found.summaries}.values())
    messages, previews = found.messages(), Previews(audit, hidden=found.needles)
    deductions = found.deductions()
    rows = Forgotten(
        observations=list(map(previews.observation, observations)),
        cards=list(map(previews.card, cards)),
        dream_history=list(map(previews.dream_record, found.history.values())),
        doubtful=[_doubtful(found, match) for match in found.doubtful()],
        deductions=list(map(previews.observation, deductions)),
        messages=list(map(previews.message, messages)),
        summaries=list(map(previews.summary, summaries)),
        kept_by_dreams=list(map(previews.dream_record, dict.fromkeys(found.kept_by_dreams))),
        sessions=found.session_costs([*messages, *summaries]),
        rewordings=[
            previews.observation(r)
            for r in rewordings
            if r not in deductions and r.id not in found.observations
        ],
        remember=asked.remember,
        remembered_in=_drawers_that_lose(observations, cards) if asked.remember else [],
        of_a_review=asked.reviewed and not (asked.texts or asked.ids),
    )
    history_warnings = unread_history(audit, "dream_runs", "dream_run_changes")
    answer = PlanAnswer(
        forget=rows,
        warnings=[*dict.fromkeys(warnings), *history_warnings],
        missed=not (observations or cards or found.history),
    )
    return answer, _card_edits(found, cards, previews)


def _add_the_judged(found: FactPlaces) -> list[str]:
    """Gives the warnings."""
    judged, warnings = reviewed_rows(found.audit, found.spared), []
    found.add([*judged.observations, *judged.cards])
    if judged.without_replacement:
        warnings.append(sentences.without_replacement(judged.without_replacement))
    if judged.derived_again:
        warnings.append(sentences.derived_again(judged.derived_again))
    if judged.left_without and not found.right_fact:
        warnings.append(sentences.left_without(list(map(str, judged.left_without))))
    return warnings


def _refuse_other_peoples_memory(found: FactPlaces, *, of_a_review: bool) -> None:
    """Two speakers may share one wrong value, but verdicts are on unrelated facts."""
    rows: list[Observation | CardLine] = [*found.observations.values(), *found.cards.values()]
    if len({(row.workspace, row.observed if of_a_review else "") for row in rows}) > 1:
        raise UsageError(
            "--remember would write one fact into the memory of several peers or workspaces.",
            "Choose with -w and -p, or name the rows that it corrects with --forget-id.",
        )


def _with_copies(audit: Audit, names: Sequence[str]) -> dict[str, list[str]]:
    if not names:
        return {}
    named, copies = rows_named(audit, names), {}
    for name, row_id in named.ids.items():
        entry = named.entries[row_id]
        copies[name] = (
            [line.line_id for line in entry.lines] if isinstance(entry, CardEntry) else entry.ids
        )
    return copies


def _refuse_a_credential(audit: Audit, text: str) -> None:
    """The script's lines are masked, and it would store the mask."""
    line = safe_json(text)
    if quoter_of(audit).whole(text) != text or not (audit.settings.reveal or mask(line) == line):
        raise UsageError(
            "The text of --remember seems to hold a credential, which agents would then be given.",
            "Leave that out, or give --reveal if it is none.",
        )


def _drawers_that_lose(observations: list[Observation], cards: list[CardLine]) -> list[NewHome]:
    """The right fact is filed under the newest lost row's session, so the same recalls find it."""
    sessions: dict[Drawer, str | None] = {line.drawer: None for line in cards}
    for row in observations:
        sessions[row.drawer] = row.session or sessions.get(row.drawer)
    return [NewHome(*drawer, session) for drawer, session in sorted(sessions.items())]


def _doubtful(found: FactPlaces, match: DoubtfulMatch) -> DoubtfulRow:
    """With a typed text left in, since it cannot be judged otherwise."""
    row = match.row
    is_secret = any(needle.terms == match.needle.terms for needle in found.credentials)
    hidden = [match.needle] if is_secret else []
    excerpt = Previews(found.audit, match.needle, [*found.credentials, *hidden]).excerpt(row)
    kind = "card line" if isinstance(row, CardLine) else "observation"
    return DoubtfulRow(
        *row.drawer,
        id=row.id or "",
        kind=kind,
        why=sentences.WHY_DOUBTFUL[match.why],
        excerpt=excerpt,
    )


def _warnings(found: FactPlaces, texts: Sequence[str]) -> Iterator[str]:
    observations, scope = found.observations.values(), found.audit.scope
    if found.outside_the_window:
        yield sentences.outside_the_window(found.outside_the_window)
    if found.inside_words:
        yield sentences.inside_words(found.inside_words)
    if scope.session or scope.peer:
        yield sentences.NARROWED
    respelt = set()
    for text in texts:
        matching, typed = Needle.of([text]), Needle.of([text], substring=True)
        for row in observations:
            if matching.found_in(row.content) and not typed.found_in(row.content):
                respelt.add(row.id)
    if respelt:
        yield sentences.respelt(len(respelt))
    if (wordings := len({row.content for row in observations})) > MANY_WORDINGS:
        yield sentences.many_statements(wordings)
    if (workspaces := len(by_workspace(observations))) > 1:
        yield sentences.several_workspaces(workspaces)
    elif len(peers := sorted({row.observed for row in observations})) > 1:
        yield sentences.several_peers(peers)


def _card_edits(found: FactPlaces, cards: list[CardLine], previews: Previews) -> list[CardEdit]:
    edits = []
    for drawer, lines in grouped(cards, lambda line: line.drawer).items():
        entries, unwanted = found.stored_card(drawer), {line.content for line in lines}
        places = [at for at, entry in enumerate(entries) if str(entry) in unwanted]
        new_line = _card_line(found.right_fact, entries, places[0]) if found.right_fact else None
        shown = list(map(previews.excerpt, lines))
        edits.append(CardEdit(drawer, entries, places, shown, new_line))
    return edits


def _card_line(fact: str, entries: list[str | None], replaced: int) -> str | None:
    """None if the card has it. A dream drops a line that does not start with its kind."""
    if any(without_kind(str(entry)) == without_kind(fact) for entry in entries):
        return None
    kind = KIND.match(str(entries[replaced]))
    return f"{kind[1]}: {fact}" if kind and not KIND.match(fact) else fact
