"""The files of a shell script: where they are, and what it wrote to them."""

import os
from pathlib import Path

from ..values import ABSENT, Atom, Value, each, just, only, present, text_of, unknown
from ..walk import Walk


def plain(word: Value) -> str:
    """Its text, which is a hole if it has several."""
    return text_of(only(present(word)))


def located(walk: Walk, word: Value) -> Path:
    """Without a known directory, a relative path is taken to be beside the script."""
    folder = only(walk.lookup("PWD"))
    base = Path(folder) if isinstance(folder, str) else walk.path.parent
    return Path(os.path.normpath(base / plain(word)))


def content_of(walk: Walk, place: Value) -> Value:
    """Unknown, unless the script wrote the file."""

    def content(atom: Atom) -> Value:
        if atom in ("-", "/dev/stdin"):
            return walk.stdin
        written = walk.possible(walk.files.fields.get(text_of(atom), unknown()))
        return each(written, lambda held: unknown() if held is ABSENT else just(held))

    return each(place, content)


def forget_file(walk: Walk, place: Value) -> None:
    """A command that is not followed may have changed it."""
    if plain(place) in walk.files.fields:
        walk.put(walk.files, plain(place), unknown())
