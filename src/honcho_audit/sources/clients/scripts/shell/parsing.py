"""Parses shell, after rewriting the forms that tree-sitter's grammar misreads."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

import tree_sitter_bash
from tree_sitter import Node

from ..syntax import children, parsed, spelling
from ..walk import Walk

HERE_STRING = "\ue002"
"""`<<< text` fails after another redirection, so it becomes `<`, this mark and the text."""
PADDING = "\ue003"
"""In a heredoc, a `$` that follows only indentation is skipped, so this goes before it."""
_INDENTED = re.compile(rb"(?m)^[ \t]*(?=\$)")
_VARIABLE = re.compile(rb"\\.|\$\$|\$([A-Za-z_]\w*|\d)", re.DOTALL)


def parse_shell(walk: Walk, text: str) -> Node:
    """No rewrite moves a line."""
    raw = re.sub(r"(?<!<)<<<(?!<)[ \t]*", f"<{HERE_STRING}", text).encode(errors="replace")
    grammar = tree_sitter_bash.language()
    for rewrite in (_with_plain_variables, _with_ended_assignments):
        raw = rewrite(raw, parsed(walk, grammar, raw))
    return parsed(walk, grammar, raw)


def is_quoted_heredoc(body: Node) -> bool:
    around = body.parent.children if body.parent else []
    return any(n.type == "heredoc_start" and re.search(r"""['"\\]""", spelling(n)) for n in around)


def _with_plain_variables(raw: bytes, root: Node) -> bytes:
    """An unquoted `$A/x/$B/y` is cut in two at the second `$`, unless the names are in braces."""

    def braced(text: bytes) -> bytes:
        return _VARIABLE.sub(lambda found: b"${%s}" % found[1] if found[1] else found[0], text)

    pieces, position = [], 0
    for node in _found(root, ("raw_string", "ansi_c_string", "heredoc_body")):
        if node.start_byte < position:
            continue
        inside = raw[node.start_byte : node.end_byte]
        if node.type == "heredoc_body" and not is_quoted_heredoc(node):
            inside = _INDENTED.sub(rb"\g<0>" + PADDING.encode(), braced(inside))
        pieces += [braced(raw[position : node.start_byte]), inside]
        position = node.end_byte
    return b"".join([*pieces, braced(raw[position:])])


def _with_ended_assignments(raw: bytes, root: Node) -> bytes:
    """A line such as `A=1 B=2` is taken for the start of the next command, unless `;` ends it."""
    ends = sorted(
        one.end_byte
        for command in _found(root, ("command", "variable_assignments"))
        for one, following in pairwise(children(command))
        if re.search(rb"(?<!\\)\n", raw[one.end_byte : following.start_byte])
    )
    return b";".join(raw[start:end] for start, end in pairwise([0, *ends, len(raw)]))


def _found(root: Node, kinds: Collection[str]) -> Iterator[Node]:
    """In the order of the text."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in kinds:
            yield node
        pending += reversed(node.children)
