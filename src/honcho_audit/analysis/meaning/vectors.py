"""Honcho's stored vectors, and how alike they are. NumPy is loaded with the first one."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from ..audit import Audit

if TYPE_CHECKING:
    import numpy

Vector: TypeAlias = "numpy.ndarray[Any, Any]"
# Postgres's header for a record of one field, then pgvector's own.
_HEADER_BYTES = 16
FEWEST_FOR_A_CENTRE = 3


def read_vector(audit: Audit, stored: bytes | None) -> "Vector | None":
    """From queries/compat/vector.sql, at length 1. None if it is missing or malformed."""
    if not stored:
        return None
    import numpy

    with numpy.errstate(all="ignore"):
        try:
            if "pgvector" in audit.db.facts:
                vector = numpy.frombuffer(stored, ">f4", offset=_HEADER_BYTES).astype("f4")
            else:
                vector = numpy.array(json.loads(stored), "f4")
        except (ValueError, TypeError, OverflowError, RecursionError):
            return None
        length = numpy.linalg.norm(vector) if vector.ndim == 1 else 0
    return vector / length if 0 < length < numpy.inf else None


def cosines(
    statements: Sequence["Vector | None"],
    texts: Sequence[Sequence[Vector]],
    usual: Sequence[Vector] | None = None,
) -> list[list[float | None]]:
    """Each statement against each text, which counts by its nearest chunk.

    Some models put every pair between 0.7 and 1, so what all the vectors share is taken off first:
    the mean of `usual`, or else each side's own mean. A pair that cannot be compared is None.
    """
    table: list[list[float | None]] = [[None] * len(texts) for _ in statements]
    lengths = Counter(len(vector) for vector in statements if vector is not None)
    for length in lengths:
        rows = {i: v for i, v in enumerate(statements) if v is not None and len(v) == length}
        chunks = [(j, v) for j, text in enumerate(texts) for v in text if len(v) == length]
        vectors = [vector for _, vector in chunks]
        common = vectors if usual is None else [v for v in usual if len(v) == length]
        if not chunks or len(common) < FEWEST_FOR_A_CENTRE:
            continue
        centre = _mean(common)
        # With few statements their own mean would leave nothing, so the texts' counts as one.
        own_centre = _mean([*rows.values(), centre]) if usual is None else centre
        products = directions([*rows.values()], own_centre) @ directions(vectors, centre).T
        for i, values in zip(rows, products.tolist(), strict=True):
            for (j, _), value in zip(chunks, values, strict=True):
                best = table[i][j]
                table[i][j] = value if best is None else max(best, value)
    return table


def _mean(vectors: Sequence[Vector]) -> Vector:
    import numpy

    mean: Vector = numpy.mean(vectors, axis=0)
    return mean


def directions(vectors: Sequence[Vector], centre: Vector) -> Vector:
    import numpy

    moved = numpy.array(vectors) - centre
    # Equal vectors leave only rounding errors, which must not be blown up into a direction.
    units: Vector = moved / numpy.linalg.norm(moved, axis=1, keepdims=True).clip(1e-3)
    return units
