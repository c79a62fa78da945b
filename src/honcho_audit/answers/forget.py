"""`audit plan --forget`: the rows that hold one fact, and which of them cannot be removed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..analysis import Audit, quoter_of, require_rows, unread_history
from ..analysis.repair.forgetting import DoubtfulMatch, FactPlaces
from ..analysis.rows import CardLine, Worded
from ..honcho import Drawer
from ..present.sentences import forgetting as sentences
from ..records import Record, by_workspace, grouped
from ..text import MASK, Needle, Quote, nfc
from .plan import DoubtfulRow, Forgotten, PlanAnswer
from .rows import Quoting

MANY_WORDINGS = 10
_ONE_PLACE = "\ue000"


class CardEdit(Record):
    drawer: Drawer
    entries: list[str | None]
    """The whole card, unmasked. Only a digest of it goes into the script."""
    places: list[int]
    previews: list[Quote]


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


def forget_answer(
    audit: Audit, texts: Sequence[str], ids: Sequence[str]
) -> tuple[PlanAnswer, list[CardEdit]]:
    """The answer has no steps until they are worded."""
    require_rows(audit)
    found = FactPlaces(audit)
    for text in texts:
        found.add_text(Needle.of([text]))
    for row_id in ids:
        found.add_id(row_id)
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
        rewordings=[previews.observation(r) for r in found.rewordings() if r not in deductions],
    )
    history_warnings = unread_history(audit, "dream_runs", "dream_run_changes")
    answer = PlanAnswer(
        forget=rows,
        warnings=[*_warnings(found, texts), *history_warnings],
        missed=not (observations or cards or found.history),
    )
    return answer, _card_edits(found, cards, previews)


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
        edits.append(CardEdit(drawer, entries, places, list(map(previews.excerpt, lines))))
    return edits
