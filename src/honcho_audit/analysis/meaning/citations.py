"""The messages that the deriver named behind an observation, as it does from 3.5."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...records import Record
from ..audit import Audit


class CitedMessages(Record):
    own: Sequence[int] = ()
    """Those of the peer whom the observation is about."""
    context: Sequence[int] = ()
    """Other speakers', such as the proposal that a "yes" accepts."""
    gone: int = 0

    @property
    def may_be_own(self) -> bool:
        return bool(self.own or self.gone)


def citations_of(audit: Audit, observation_ids: Iterable[str]) -> Mapping[str, CitedMessages]:
    """It has an entry for any id."""
    cited: dict[str, CitedMessages] = defaultdict(CitedMessages)
    for row in audit.db.rows("meaning/citations", dict[str, Any], ids=list(observation_ids)):
        cited[row["observation"]] = CitedMessages(row["own"], row["context"], row["gone"])
    return cited


def only_others(copies: Sequence[CitedMessages]) -> frozenset[int]:
    """What the copies of one observation cite, if none of it can be their own peer's."""
    if any(cited.may_be_own for cited in copies):
        return frozenset()
    return frozenset(number for cited in copies for number in cited.context)
