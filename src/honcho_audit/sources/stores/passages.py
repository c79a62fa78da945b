"""A note's paragraphs and list items, each with the author and time that it is written under."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

from .model import Entry

DAY = r"\d{4}-\d\d-\d\d"
_CLOCK = r"(?: [^\W\d]+\.?)?(?:[ T](?P<clock>\d\d?:\d\d(?::\d\d(?:Z|[+-]\d\d:\d\d)?)?))?"
_STAMP = rf"[\[<](?P<day>{DAY}){_CLOCK}[^\]>\n]{{0,30}}[\]>]"
_BULLET = r"(?:[-*+]|\d+\.) +"
_ITEM = re.compile(rf"{_BULLET}|\| ")
_HEADINGS = {True: re.compile(r"(\*+) "), False: re.compile(r" {0,3}(#{1,6}) ")}
_FENCE = re.compile(r"(?i)```|~~~|#\+(?:begin|end)_(?:src|example)")
# Exports from Org wrap stamps and names in the first; OpenClaw marks promotions with the second.
_MARKUP = re.compile(r"</?span\b[^<>]*>|<!-- openclaw-memory-promotion:[^>]*>")
_PROMOTED = re.compile(rf"#+ Promoted From Short-Term Memory \((?P<day>{DAY}){_CLOCK}")
_SCORE = re.compile(r" *\[score=[\d.]+ [^][]*source=[^][]*\]")
_HEADING_TIMES = (
    re.compile(rf"[#*]+ +(?:[A-Z]+ )?{_STAMP}"),
    re.compile(rf"[#*]+ +\**(?P<day>{DAY}){_CLOCK}"),
    re.compile(rf"[#*]+ .*{_STAMP}(?: +:[\w@:]+:| +\{{#.*\}})?$"),
    _PROMOTED,
)
_STAMP_LINE = re.compile(rf"(?::(?:TIMESTAMP|CREATED): +)?{_STAMP}$")
_HEAD_LINE = re.compile(r":[\w-]+:|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK):")
_FROM_LINE = re.compile(r"from: *(\S+)$")
_HISTORY_LINE = re.compile(
    rf"{_BULLET}{_STAMP}(?: +@(?P<author>[^\s(:]+(?:\([^()]*\))?)"
    r"(?: +\[[^][]*\])?(?: +[-\u2013\u2014]|:))?"
)
_OWN_DAY = re.compile(
    rf"^{_BULLET}\*\*({DAY})|<!-- observed: ({DAY})|\[Source: [^][]*({DAY})",
)
# A citation may name a page, a meeting or a synthesis, and none of those is an author.
_SOURCE = re.compile(
    r"\[Source: (?!compiled from|Meeting\b|https?:)(?:\w+ from )?([^,\][]+?)(?: re:|[,\]])"
)
_CITATIONS = re.compile(r"(?:\[Source: [^][]*\][ .,;]*)+")
_ABOUT_THE_NEXT = re.compile(r"<!-- observed: [^>]*-->")


class _Passage(NamedTuple):
    line: int
    indent: int
    level: int
    """Of a heading; else 0."""
    lines: list[str]


def entries_in(text: str, whole: Entry, *, is_org: bool = False) -> Iterator[Entry]:
    """`whole` has what is known of the whole text. A heading or an outer item may know better."""
    sections: list[tuple[int, Entry]] = [(0, whole)]
    items: list[tuple[int, Entry]] = []
    for passage in _passages(text, is_org):
        words = " ".join(passage.lines)
        if passage.level:
            sections = [section for section in sections if section[0] < passage.level]
            entry, items = _under_heading(sections[-1][1], passage.lines), []
            passed_on = "heading" if entry.time_from == "entry" else entry.time_from
            sections.append((passage.level, replace(entry, time_from=passed_on)))
        else:
            items = [item for item in items if item[0] < passage.indent]
            outer = (items or sections)[-1][1]
            *earlier, words = _cited_parts(words)
            for part in earlier:
                yield _placed(with_own_stamp(outer, part), part, passage)
            entry = with_own_stamp(outer, words)
            if _ITEM.match(passage.lines[0]):
                items.append((passage.indent, entry))
        yield _placed(entry, words, passage)


def _cited_parts(words: str) -> list[str]:
    """In a paragraph with several citations, each speaks for the text before it."""
    if _ITEM.match(words) or "[Source: " not in words:
        return [words]
    ends = [citations.end() for citations in _CITATIONS.finditer(words)][:-1]
    return [words[start:end].strip() for start, end in pairwise([0, *ends, len(words)])]


def _placed(entry: Entry, words: str, passage: _Passage) -> Entry:
    if score := "[score=" in words and _SCORE.search(words):
        recalls = re.search(r" recalls=(\d{1,9})", score[0])
        entry = replace(entry, recalls=int(recalls[1]) if recalls else None)
        words = words.replace(score[0], "")
    elif entry.promoted_at:
        # OpenClaw scores all that it promotes, so someone else wrote this under its heading.
        entry = replace(entry, promoted_at=None)
    return replace(entry, text=words, place=f"line {passage.line}", line=passage.line)


def _passages(text: str, is_org: bool) -> Iterator[_Passage]:
    """Joined, so that a phrase is found across a wrapped line. A heading keeps its stamps."""
    current, fenced = _Passage(0, 0, 0, []), False
    for number, raw in enumerate(text.split("\n"), 1):
        line = (_MARKUP.sub("", raw) if "<" in raw else raw).strip()
        line = line.replace("&lt;", "<").replace("&gt;", ">") if "</span>" in raw else line
        fenced ^= bool(_FENCE.match(line))
        heading = None if fenced else _HEADINGS[is_org].match(raw)
        if current.level and not heading and _belongs_to_heading(line):
            current.lines.extend(filter(None, [line]))
            continue
        new_item = _ITEM.match(line) and not _ABOUT_THE_NEXT.fullmatch("".join(current.lines[:2]))
        if current.lines and (line in ("", "§") or heading or current.level or new_item):
            yield current
            current = _Passage(0, 0, 0, [])
        if current.lines:
            current.lines.append(line)
        elif line not in ("", "§"):
            indent = len(raw) - len(raw.lstrip())
            current = _Passage(number, indent, len(heading[1]) if heading else 0, [line])
    if current.lines:
        yield current


def _belongs_to_heading(line: str) -> bool:
    return not line or any(form.match(line) for form in (_STAMP_LINE, _HEAD_LINE, _FROM_LINE))


def _under_heading(outer: Entry, lines: list[str]) -> Entry:
    title, *rest = lines
    stamps = (*map(_STAMP_LINE.match, rest), *(form.match(title) for form in _HEADING_TIMES))
    if not (time := next(filter(None, map(_time_of, stamps)), None)):
        return outer
    entry = replace(outer, time=time, time_from="entry")
    if _PROMOTED.match(title):
        entry = replace(entry, promoted_at=time)
    if author := next(filter(None, map(_FROM_LINE.match, rest)), None):
        entry = replace(entry, author=author[1], author_from="entry")
    return entry


def with_own_stamp(entry: Entry, words: str) -> Entry:
    history, day = _HISTORY_LINE.match(words), _OWN_DAY.search(words)
    if time := _time_of(history) or (day and written_time(next(filter(None, day.groups())))):
        entry = replace(entry, time=time, time_from="entry")
    source = _SOURCE.search(words)
    if author := (history and history["author"]) or (source and source[1]):
        entry = replace(entry, author=author, author_from="entry")
    return entry


def _time_of(stamp: re.Match[str] | None) -> datetime | None:
    if not stamp:
        return None
    clock = stamp["clock"] or ""
    return written_time(f"{stamp['day']} {'0' * (clock[1:2] == ':')}{clock}")


def written_time(text: str) -> datetime | None:
    """People write local times; a bare day is kept as that day."""
    text = re.sub(r" [^\W\d]+\.?(?= \d|$)", "", text.strip())
    try:
        time = datetime.fromisoformat(text)
        return time.replace(tzinfo=UTC) if len(text) <= 10 else time.astimezone(UTC)
    except (ValueError, OverflowError):
        return None
