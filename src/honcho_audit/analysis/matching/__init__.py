"""Which rows have a text. Commands and checks know only the Search interface and search_for()."""

from typing import Any

from ...text import Needle
from ..audit import Audit
from .interface import Kind, Search
from .literal import LiteralSearch, candidate_rows

__all__ = ["Kind", "Search", "search_for", "searches_for"]


def search_for(audit: Audit, needle: Needle, limit: int | None, **options: Any) -> Search:
    """`options` override the scope, or are `newest` and `live_only`."""
    return LiteralSearch(audit, needle, limit, options)


def searches_for(audit: Audit, needles: list[Needle], limit: int, **scope: Any) -> list[Search]:
    """Many searches that share one pass over `scope`."""
    pairs = zip(needles, candidate_rows(audit, needles, **scope), strict=True)
    return [LiteralSearch(audit, needle, limit, among) for needle, among in pairs]
