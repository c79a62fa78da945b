"""Requests made with curl or wget."""

import re
from collections.abc import Iterator
from functools import partial

from ..values import HOLE, Atom, Value, atoms, each, just, number, present, text_of, unknown
from ..walk import Walk
from .files import content_of, forget_file, plain

_BODY = re.compile(r"-d|--data(-\w+)?|--json|--url-query|-F|--form|--(post|body)-data")
_SKIPPED_WITH_ITS_VALUE = re.compile(
    r"-[HuwAebcDx]|--(header|user|user-agent|write-out|connect-timeout|retry(-delay|-max-time)?"
    r"|cacert|cert|key|proxy|noproxy|resolve|unix-socket|oauth2-bearer|stderr|dump-header)"
)


def run_curl(walk: Walk, words: list[Value], is_wget: bool) -> None:
    others, sent, method, timeout = [], [], "", None
    remaining = _unbundled(words, is_wget)
    for word in remaining:
        option = plain(word)
        if _BODY.fullmatch(option):
            sent.append(each(next(remaining, unknown()), partial(_body, walk)))
        elif option in ("-X", "--request", "--method"):
            method = plain(next(remaining, ()))
        elif option in (("-T", "--timeout") if is_wget else ("-m", "--max-time")):
            timeout = number(next(remaining, ()))
        elif option in ("-o", "--output") or (is_wget and option == "-O"):
            forget_file(walk, next(remaining, ()))
        elif _SKIPPED_WITH_ITS_VALUE.fullmatch(option):
            next(remaining, None)
        elif option in ("--post-file", "--body-file", "-T"):
            sent.append(content_of(walk, next(remaining, unknown())))
        elif option in ("-K", "--config"):
            # Such a file usually keeps only a key off the command line.
            options = plain(content_of(walk, next(remaining, unknown())))
            if not re.fullmatch(r"(\s*+header\b.*+)*+\s*", options):
                others.append(unknown())
        elif option in ("-:", "--next"):
            walk.gaps.append("It makes several requests with one curl, which is not followed.")
        elif not option.startswith("-"):
            others.append(present(word))
    urls = [word for word in others if any("/" in text_of(atom) for atom in atoms(word))]
    if len(urls) < len(others) and not sent:
        sent.append(unknown())  # A word that was not made out may hold a body.
    for url in urls or others or [just(HOLE)]:
        walk.request(url, method, sent, timeout)


def _body(walk: Walk, atom: Atom) -> Value:
    is_file = isinstance(atom, str) and atom.startswith("@")
    return content_of(walk, just(text_of(atom)[1:])) if is_file else just(atom)


def _unbundled(words: list[Value], is_wget: bool) -> Iterator[Value]:
    """`-sm5` and `--timeout=5` as separate words."""
    short = "OT" if is_wget else "dmXHouwAFK"
    for word in words:
        if joint := re.fullmatch(rf"(?s)-[a-zA-Z]*?([{short}])(.*)|-(-[\w-]+)=(.*)", plain(word)):
            yield just(f"-{joint[1] or joint[3]}")
            yield from [just(given) for given in (joint[2], joint[4]) if given]
        else:
            yield word
