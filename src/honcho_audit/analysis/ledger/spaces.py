"""Whether a drawer's older and newer vectors come from different embedding models."""

from datetime import datetime
from typing import Any

from ...honcho import Drawer
from ...records import Record
from ..audit import Audit
from ..meaning.vectors import read_vector
from .rows import MOST_OBSERVATIONS

_SAMPLE, _FEWEST_ON_A_SIDE = 120, 5
# One model puts texts about one peer at a cosine well above zero. Two models agree in nothing.
_LEAST_WITHIN, _MOST_ACROSS, _MOST_SHARE = 0.1, 0.04, 0.15


class SpaceBreak(Record):
    last_old: datetime
    first_new: datetime
    within: float
    across: float
    """Mean cosines: the lower of the two sides', and that between them."""


def break_in(audit: Audit, drawer: Drawer) -> SpaceBreak | None:
    values = drawer._asdict() | {"most": _SAMPLE, "newest": MOST_OBSERVATIONS}
    rows: Any = audit.db.stream("ledger/vectors", dict, **values)
    read = [(row["created_at"], read_vector(audit, row["vector"])) for row in rows]
    timed = [(time, vector) for time, vector in read if vector is not None]
    if len(timed) < 2 * _FEWEST_ON_A_SIDE or len({len(vector) for _, vector in timed}) > 1:
        return None
    import numpy

    vectors = numpy.array([vector for _, vector in timed])
    table, breaks = vectors @ vectors.T, []
    for at in range(_FEWEST_ON_A_SIDE, len(timed) - _FEWEST_ON_A_SIDE + 1):
        sides = (table[:at, :at], table[at:, at:])
        within = min(float(side.sum() - len(side)) / (side.size - len(side)) for side in sides)
        across = float(table[:at, at:].mean())
        if within >= _LEAST_WITHIN and abs(across) <= min(_MOST_ACROSS, _MOST_SHARE * within):
            breaks.append(SpaceBreak(timed[at - 1][0], timed[at][0], within, across))
    return max(breaks, key=lambda found: found.within - abs(found.across), default=None)
