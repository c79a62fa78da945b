"""Harness text: what an agent's host puts into a conversation in the user's place."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from .model import Entry

_EDITOR_TAGS = ("ide_opened_file", "ide_selection")
_TAGS = (
    "system-reminder", "user-prompt-submit-hook", "memory-context", "active_memory_plugin",
    "honcho-memory", "relevant-memories", *_EDITOR_TAGS,
)  # fmt: skip


def typed_and_injected(prompt: Entry, own_tags: tuple[str, ...] = ()) -> tuple[str, list[Entry]]:
    """What is left of a prompt without its tagged blocks, and those blocks."""
    typed, blocks = "", []
    for tag, text in _parts(prompt.text, _opening(own_tags)):
        if tag is None:
            typed += text
        elif tag not in _EDITOR_TAGS and text.strip():
            blocks.append(injected(prompt, text, tag))
    return typed.strip(), blocks


@cache
def _opening(own_tags: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"<({'|'.join((*_TAGS, *own_tags))})(?: [^<>]*)?>")


def _parts(text: str, openings: re.Pattern[str]) -> Iterator[tuple[str | None, str]]:
    done, unclosed = 0, set[str]()
    for opening in openings.finditer(text):
        tag, start = opening[1], opening.start()
        if start < done:
            continue
        end = -1 if tag in unclosed else text.find(f"</{tag}>", start)
        if end < 0:
            unclosed.add(tag)
            # A block that was cut short opens a line. Within one, someone is naming the tag.
            if start and text[start - 1] != "\n":
                continue
            end = len(text)
        yield from ((None, text[done:start]), (tag, text[opening.end() : end]))
        done = end + len(f"</{tag}>")
    yield None, text[done:]


def injected(turn: Entry, text: str, by: str) -> Entry:
    return replace(turn, text=text.strip(), author=by, kind="injected", role="", joined=())
