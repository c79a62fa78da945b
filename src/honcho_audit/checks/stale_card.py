import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

from ..analysis import Audit, drawer_sizes
from ..analysis.memory.cards import (
    Card,
    cards_about,
    cards_in_scope,
    unread_parts,
    without_kind,
)
from ..analysis.rows import Touched
from ..findings import Check, Extent, Finding, Found, Partial, of_kind
from ..records import Record, columns, grouped
from ..states import Severity, Stage
from ..text import byte_hints, counted
from ..text.cues import PARTNER, RELATIVE
from ..text.terms import terms_in, vocabulary

CHECK = Check(
    "stale-card", 54, Stage.DRAWER, Severity.WARNING, heuristic=True, also_in=["trace", "memory"]
)
NEWEST = 2000
_FEWEST_TO_SHARE = 4
# Postgres looks for these. Each cue below contains one.
_HINTS = (
    *("no longer", "anymore", "any more", "stopped", "quit", "left", "gave up", "given up", "sold"),
    *("cancel", "closed", "resigned", "retired", "laid off", "fired", "moved", "switched"),
    *("migrated", "relocated", "replaced", "divorced", "broke", "separated"),
)
_CLAUSE_END = re.compile(
    r"(?i)[;,:(\u2014]|\.(?:\s|$)|\s(?:and|but|because|since|so|as|due to|now|having|which|when"
    r"|after (?=\w+ing|\w+ (?:years|months)))\b"
)
_CUE = re.compile(
    r"(?i)\b(?:no longer (?P<ceased>.+)"
    r"|(?:not|\w+n't) (?P<denied>.+) any ?more"
    r"|(?:stopped|quit|gave up|given up) (?P<stopped>\w+ing\b.*)"
    r"|(?:divorced|broken? up with|separated from) (?P<parted>.+)"
    r"|(?:moved|relocated|switched|migrated)\b.{0,40}? (?:from|off|out of) (?P<moved>.+?)"
    r"(?: to (?P<to>.*))?$"
    r"|replaced (?P<replaced>.+?) with (?P<new>.*)"
    r"|(?:left|quit|(?:resigned|retired|laid off|fired) from) (?P<left>.+?)(?: (?:for|to) .*)?$"
    r"|(?:gave up|given up|sold (?:her|his|their)|(?:cancell?ed|closed)(?=.*(?:account|subscription"
    r"|membership|for good))) (?P<ended>.+?)(?: (?:for|to) .*)?$)"
)
_UNSETTLED = re.compile(
    r"(?i)\b(?:not|never|if|whether|unless|may|might|would|could|will|almost|nearly|wish\w*"
    r"|consider\w*|plan\w*|want\w*|ask\w*|think\w*|wonder\w*|worr\w*|den(?:y|ie[sd]))\b|n't\b"
)
_FOR_A_WHILE = re.compile(
    r"(?i)\b(?:temporar\w+|briefly|for (?:now|the (?:day|night|weekend|week|summer|winter))|until"
    r"|early|today|tonight|holiday|vacation|trip|[ap]\.?m|except|unless|just left|heading)\b"
    r"|\band (?:then )?re-?(?:open|start|install|join)\w* it\b"
    r"|\bleft (?:her|his|their) (?!job|role|post|position|employer|company|team|marriage)"
)
_WHEN = re.compile(
    r"(?i)\s(?:(?:in|on|as of|at the end of) (?:\d|(?:jan|febr)uary|march|april|may|june|july"
    r"|august|\w+[mo]ber)|last (?:week|month|year|spring|summer|autumn|fall|winter)"
    r"|\S+ \w+ ago|recently|yesterday|entirely|completely|altogether|at all).*"
)
_HISTORY = re.compile(
    r"(?i)(?:^|\b(?:is|comes|hails) )from\b"
    r"|\b(?:former\w*|previous\w*|past|ex|used to|once|was|were|born|grew|original\w*|native"
    r"|\w*allerg\w+|intoleran\w+|free|sober|abstain\w*|expert|experienced?|skilled|proficient|knows"
    r"|hometown|until|no|not|never|avoids?|dislikes?|left|quit|sold|gave up|alumn\w+"
    r"|(?:work|liv|stopp|studi|graduat|retir|divorc|separat|clos|found|mov|switch|replac)ed)\b|n't"
)
_HOME = re.compile(r"(?i)\b(?:liv(?:es?|ing)|based|resid\w+|locat\w+|city)\b")
_MOVED = re.compile(r"(?i)\b(?:moved|relocated|for good|now lives)\b")
_WORKPLACE = re.compile(r"(?i)\b(?:works?|teaches|studies|office|job)\b.* in [A-Z]")
_AGAIN = re.compile(r"(?i)\b(?:again|back|still|re-?(?:join|sum|turn|start|open|hir)\w*)\b")
_RELATIVE, _PARTNER = (re.compile(rf"(?i)\b(?:{words})\b") for words in (RELATIVE, PARTNER))
_SOME_USER = re.compile(r"(?i)\W*(?:$|(?:the|user|he|she|they|his|her|their)\b)")
_OTHER_SUBJECT = re.compile(
    r"\b(?:that|said|says|mentioned|noted|heard|reported) "
    r"(?:[A-Z]|(?:her|his|their|the|an?) (?!user\b)(?:[\w-]+ ){1,3}$)"
)
_COUPLE = re.compile(r"(?i)(?:married to|dating|engaged to|together with|with) (.+)")
# They say that there is a tie, and a card may put that in other words.
_TIES = (
    "use work live reside own employed job role position account subscription membership "
    "hosted runs away"
)


class Noted(Record):
    workspace: str
    observed: str
    ids: list[str]
    content: str
    created_at: datetime
    is_explicit: bool


class Withdrawal(Record):
    terms: frozenset[str]
    of_home: bool | None
    """None after a move, which may be of a person or of a thing."""
    of_partner: bool


Stale = dict[str, Noted]
Peer = tuple[str, str]
"""A workspace and a name."""


def find(audit: Audit) -> Found:
    cards = cards_in_scope(audit)
    for card, stale in _stale_cards(audit, cards):
        yield _finding(card, stale)
    if gaps := [*unread_parts(cards), *_unread_observations(audit, cards)]:
        raise Partial("; ".join(gaps))


def _unread_observations(audit: Audit, cards: list[Card]) -> Iterator[str]:
    about = {(card.workspace, card.observed): 0 for card in cards}
    for drawer, size in drawer_sizes(audit).items() if cards else ():
        if (peer := (drawer.workspace, drawer.observed)) in about:
            about[peer] += size
    read, total = sum(min(size, NEWEST) for size in about.values()), sum(about.values())
    if read < total:
        yield f"read the newest {read:,} of {total:,} observations about the cards' peers"


def touching(audit: Audit, rows: Touched) -> Found:
    ids = {row.id for row in rows.observations}
    lines = {(line.drawer, line.content) for line in rows.cards}
    peers = {line.observed for line in rows.cards}
    peers |= {row.observed for row in rows.observations if any(_withdrawn(row.content, ""))}
    for card, stale in _stale_cards(audit, cards_about(audit, rows.workspace, peers)):
        if any((card.drawer, line) in lines or ids & {*row.ids} for line, row in stale.items()):
            yield _finding(card, stale)


def _stale_cards(audit: Audit, cards: list[Card]) -> list[tuple[Card, Stale]]:
    by_peer = grouped(cards, lambda card: (card.workspace, card.observed))
    found = []
    for peer, rows in _newest_about(audit, list(by_peer)):
        withdrawals = [(row, gone) for row in rows for gone in _withdrawn(row.content, peer[1])]
        for card in by_peer[peer] if withdrawals else ():
            lines = {line: _withdrawer(line, withdrawals, rows) for line in card.readable_lines}
            if stale := {line: row for line, row in lines.items() if row}:
                found.append((card, stale))
    return sorted(found, key=lambda pair: (pair[0].workspace, pair[0].observed))


def _newest_about(audit: Audit, peers: list[Peer]) -> Iterator[tuple[Peer, list[Noted]]]:
    """Busy peers share one walk back in time. Each of the others gets its own."""

    def walk(among: Sequence[Peer], **values: Any) -> Iterator[tuple[Peer, list[Noted]]]:
        values |= columns(among, "workspaces", "subjects") | {"hints": byte_hints(_HINTS)}
        rows = audit.db.stream("checks/stale_card", Noted, newest=NEWEST, **values)
        for peer, about in groupby(rows, lambda row: (row.workspace, row.observed)):
            left.remove(peer)
            yield peer, [row for row in about if row.content]

    left = set(peers)
    if len(peers) >= _FEWEST_TO_SHARE:
        yield from walk(peers, walk=2 * NEWEST * len(peers))
    for workspace, observed in sorted(left):
        yield from walk(
            [(workspace, observed)], walk=NEWEST, workspace=workspace, observed=observed
        )


def _withdrawn(statement: str, peer: str) -> Iterator[Withdrawal]:
    """What the statement says has ended. With a peer, not what ended for someone else."""
    if not any(map(statement.lower().__contains__, _HINTS)) or _FOR_A_WHILE.search(statement):
        return
    before = ""
    for clause in _CLAUSE_END.split(statement[:1000]):
        cue = _CUE.search(clause := _WHEN.sub("", clause))
        lead = clause[: cue.start()] if cue else clause
        before += lead
        if not cue or _UNSETTLED.search(lead) or (peer and _is_about_another(before, peer)):
            continue
        kind = next(name for name, text in cue.groupdict().items() if text is not None)
        couple = _COUPLE.match(cue[kind])
        terms = frozenset(terms_in(couple[1] if couple else cue[kind])) - vocabulary(_TIES)
        # "An old van, for a new van" ends nothing that a card would name.
        if terms & {*terms_in(cue["new"] or cue["to"] or "")}:
            continue
        # One leaves a town every week, so that alone is no move.
        moved = _MOVED.search(statement if kind == "left" else cue[0])
        of_home = None if moved else bool(_HOME.search(cue[0]))
        if terms:
            yield Withdrawal(terms, of_home, kind == "parted" or bool(couple))


def _is_about_another(lead: str, peer: str) -> bool:
    """Whether a relative, or anyone other than the one who opens it, may be the subject."""
    rest = re.sub(r"^\W*(?:[A-Z][\w-]*\s?)+", "", re.sub(rf"(?i){re.escape(peer)}", "x", lead))
    owner = re.search(r"['\u2019]s (?:client|customer|team|manager|student|landlord)", lead)
    named = _OTHER_SUBJECT.search(rest)
    is_unnamed = peer.lower() not in lead.lower() and not _SOME_USER.match(lead)
    # A peer called 4102 or user-default is written about by its real name.
    opens_with_another = is_unnamed and peer.isalpha() and peer not in ("owner", "user")
    return bool(_RELATIVE.search(lead) or owner or named or opens_with_another)


def _withdrawer(
    line: str, withdrawals: list[tuple[Noted, Withdrawal]], rows: list[Noted]
) -> Noted | None:
    text = without_kind(line)
    if _HISTORY.search(text):
        return None
    terms, is_home = frozenset(terms_in(text)), bool(_HOME.search(text))
    is_partner = bool(_PARTNER.search(text))
    is_relative = "RELATIONSHIP" in line or bool(_RELATIVE.search(text))
    for row, gone in reversed(withdrawals):
        # Moving house ends no job in that town, and a brother stays one whatever else ends.
        fits = is_partner and gone.of_partner if is_relative else gone.of_home in (is_home, None)
        fits &= not (gone.of_home is None and _WORKPLACE.search(text))
        if fits and gone.terms <= terms:
            later = (r for r in rows if r.created_at > row.created_at and r.is_explicit)
            return None if any(_restores(r.content, gone, terms) for r in later) else row
    return None


def _restores(statement: str, gone: Withdrawal, line: frozenset[str]) -> bool:
    terms = frozenset(terms_in(statement))
    if not gone.terms <= terms:
        return False
    if any(other.terms & gone.terms for other in _withdrawn(statement, "")):
        return False
    repeats = line <= terms or bool((line - gone.terms) & terms)
    return bool(_AGAIN.search(statement)) or (repeats and not _HISTORY.search(statement))


def _finding(card: Card, stale: Stale) -> Finding:
    line, row = next(iter(stale.items()))
    ids = [row.ids[0] for row in stale.values()]
    return CHECK.finding(
        card.workspace,
        [card.drawer.argument],
        f"Observations seem to withdraw {counted(len(stale), 'line')} of the card in "
        f"{card.drawer}.",
        len(stale),
        rows=[("card", card.drawer.argument), *of_kind("observation", ids)],
        quotes=[line, row.content],
        extent=Extent(rows=[row.ids for row in stale.values()]),
        more=["trace", f"--id={ids[0]}"],
    )
