"""What the words of a shell command expand to."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from tree_sitter import Node

from ..syntax import children, spelling, visit
from ..values import (
    EMPTY,
    HOLE,
    Atom,
    Container,
    Value,
    changed,
    each,
    is_index,
    items,
    joined,
    just,
    list_of,
    unknown,
)
from ..walk import ScriptFile, Walk
from .files import content_of
from .parsing import PADDING, is_quoted_heredoc

EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")
_PARAMETER = re.compile(r"\$\{?(\w+|[@*])(?:\[([^]]*)\])?(:?[-=+?]|%%?/\*?)?")
# "$@", "${list[@]}" and ${list[@]+"${list[@]}"}
_ALL_ITEMS = re.compile(r'"?\$(?:@|\{@\}|\{(\w+)\[@\]\}|\{(\w+)\[@\]:?\+"\$\{\2\[@\]\}"\})"?')


@dataclass
class Words:
    walk: Walk
    source: ScriptFile
    output: Callable[[Sequence[Node]], Value]
    """What these commands print."""

    def words(self, nodes: Sequence[Node]) -> list[Value]:
        def split(atom: Atom) -> Value:
            return list_of(map(just, atom.split() if isinstance(atom, str) else [atom]))

        found = []
        for node in nodes:
            if whole := _ALL_ITEMS.fullmatch(spelling(node)):
                found += items(self.walk.lookup(whole[1] or whole[2] or "@"))
            elif node.type in EXPANSIONS:  # Without quotes, it is split at white space.
                found += items(each(self.word(node), split))
            elif listed := re.fullmatch(r"\{([\w.-]+(?:,[\w.-]+)+)\}", spelling(node)):
                found += map(just, listed[1].split(","))
            else:
                found.append(self.word(node))
        return found

    def word(self, node: Node | None) -> Value:
        if node is None:
            return EMPTY
        visit(self.walk, self.source, node)
        text = spelling(node)
        match node.type:
            case "word" if text == "~" or text.startswith("~/"):
                return joined([self.walk.lookup("HOME"), just(text[1:])])
            case "word" | "number" | "extglob_pattern":
                return just(_unescaped(text, "."))
            case "raw_string":
                return just(text[1:-1].replace(PADDING, ""))
            case "ansi_c_string":
                return just(_unescaped(text[2:-1].replace(r"\n", "\n"), "."))
            case "string":
                return self.text(node, 1, r'["$`\\\n]')
            case "concatenation":
                return joined(
                    self.word(part) if part.is_named else just(spelling(part))
                    for part in node.children
                )
            case "simple_expansion" | "expansion":
                return self.parameter(node)
            case "command_substitution":
                if redirect := node.child_by_field_name("redirect"):
                    return content_of(
                        self.walk, self.word(redirect.child_by_field_name("destination"))
                    )
                return changed(self.output(children(node)), lambda output: output.rstrip("\n"))
            case "process_substitution":
                name = f"/dev/fd/{node.start_byte}"
                self.walk.put(self.walk.files, name, self.output(children(node)))
                return just(name)
        for part in children(node):
            self.word(part)
        return unknown()

    def heredoc(self, body: Node) -> Value:
        visit(self.walk, self.source, body)
        return just(spelling(body)) if is_quoted_heredoc(body) else self.text(body, 0, r"[$`\\\n]")

    def text(self, node: Node, quotes: int, escapable: str) -> Value:
        """In double quotes or a heredoc. The grammar leaves white space out of the children."""
        raw, position, parts = node.text or b"", quotes, []

        def literal(piece: bytes) -> Value:
            # The grammar does not see backticks in a heredoc.
            text = re.sub(r"(?<!\\)`[^`]*`?", HOLE, piece.decode(errors="replace"))
            return just(_unescaped(text, escapable))

        for part in (part for part in children(node) if part.type in EXPANSIONS):
            start = part.end_byte - len((part.text or b"").lstrip()) - node.start_byte
            parts += [literal(raw[position:start]), self.word(part)]
            position = part.end_byte - node.start_byte
        return joined([*parts, literal(raw[position : len(raw) - quotes])])

    def parameter(self, node: Node) -> Value:
        walk, text = self.walk, spelling(node).lstrip()
        if not (match := _PARAMETER.match(text)):
            return unknown()
        name, index, operator = match.groups()
        value = walk.lookup("@" if name == "*" else name)
        if is_index(name) and name != "0":
            value, index = walk.lookup("@"), str(int(name) - 1)
        value = each(value, partial(self.item, index))

        def given() -> Value:
            return joined(map(self.word, children(node)[1:]))

        match (operator or "").lstrip(":"), text[match.end() :]:
            case ("", "" | "}") | ("?", _):
                return value
            case "-" | "=", _:
                value = walk.default(value, given)
                if "=" in operator:
                    walk.assign(name, value)
                return value
            case "+", _:
                return walk.branch(value, given, lambda: EMPTY)
            case "%/" | "%%/", "}":
                return changed(value, lambda path: path.removesuffix("/"))
            case "%/*", "}":
                return changed(value, lambda path: path.rpartition("/")[0] or HOLE)
        return unknown()

    def item(self, index: str | None, atom: Atom) -> Value:
        if not isinstance(atom, Container) or atom.kind != "list":
            return just(atom) if index is None else unknown()
        if not is_index(index or ""):
            return unknown()
        found = self.walk.member(just(atom), just(index))
        return each(found, lambda held: just("" if held is None else held))


def _unescaped(text: str, escapable: str) -> str:
    return re.sub(
        rf"(?s)\\({escapable})", lambda match: match[1].strip("\n"), text.replace(PADDING, "")
    )
