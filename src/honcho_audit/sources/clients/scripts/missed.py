"""A second opinion from the bare text, in case the walk went past a call."""

import re
from collections.abc import Iterator, Sequence

from ....records import grouped
from .walk import Walk

_READS = re.compile(
    r"""[\w}"')]/(?:chat|representation|card|conclusions/(?:query|list))(?![\w/.-])"""
    r"|(?:peers|sessions)/\S{1,80}/context\b"
    r"|\.(?:chat|chat_?[sS]tream|representation|context|get_?(?:[cC]ontext|[cC]ard))\("
)
_STORES = re.compile(r"sessions/\S{1,80}/messages(?![\w/])|\.add_?[mM]essages\(")
_COMMENT = re.compile(r"\s*(?:#|//|/?\*)")


def missed_calls(walks: Sequence[Walk]) -> Iterator[str]:
    """The walks are of one script. Each reason is a gap."""
    kinds = {call.kind for walk in walks for call in walk.calls}
    expected = {_READS: kinds & {"read", "search"}, _STORES: kinds & {"store"}}
    sources = (source for walk in walks for source in walk.sources if not source.is_library)
    for text, same in grouped(sources, lambda source: source.text).items():
        visited = set[int]().union(*(source.visited for source in same))
        for number, line in enumerate(text.split("\n")):
            if not _COMMENT.match(line):
                for pattern, found in expected.items():
                    if not (found and number in visited) and pattern.search(line):
                        yield f"{same[0].name} seems to call Honcho in a way that was not followed."
