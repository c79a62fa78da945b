"""Syntax trees from tree-sitter."""

from tree_sitter import Language, Node, Parser, Point

from .walk import ScriptFile, Walk

_CHUNK_BYTES = 1024


def parsed(walk: Walk, grammar: object, text: bytes) -> Node:
    def chunk(offset: int, _: Point) -> bytes:
        # Recovery from errors can take minutes. An early end of the text stops it.
        return b"" if walk.is_late else text[offset : offset + _CHUNK_BYTES]

    root = Parser(Language(grammar)).parse(chunk).root_node
    walk.check_time()
    return root


def visit(walk: Walk, source: ScriptFile, node: Node) -> None:
    """Counts a step, and notes that some path leads to the node."""
    walk.step()
    is_text = node.type.endswith(("string", "string_fragment", "heredoc_body"))
    first = node.start_point[0]
    source.visited.update(range(first, 1 + (node.end_point[0] if is_text else first)))


def spelling(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []
