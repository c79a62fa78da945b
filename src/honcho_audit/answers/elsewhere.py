"""What `grep`, `trace` and `capture` say of other stores."""

from collections.abc import Sequence

from ..analysis import Audit
from ..analysis.elsewhere import Hit, search_stores
from ..present.sentences import gaps
from ..records import Record, ScreenOnly
from ..sources.stores.model import Unreadable
from ..text import Needle
from .base import Cut, cut


class StoreRow(Record):
    store: str
    files: int
    matches: int


class OtherStores(Record):
    elsewhere: Sequence[Hit]
    injected: Sequence[Hit]
    stores: Sequence[StoreRow]
    unreadable: Sequence[Unreadable]
    set_aside: ScreenOnly[int]
    lists: ScreenOnly[dict[str, Cut]]


def other_stores(audit: Audit, needle: Needle, limit: int | None) -> OtherStores | None:
    if not audit.settings.also:
        return None
    found = search_stores(audit, needle, limit)
    stores = [StoreRow(name, n, found.totals[name]) for name, n in sorted(found.files.items())]
    lists = {"elsewhere": cut(found.hits, found.totals.total())}
    lists["injected"] = cut(found.injected, found.injected_total)
    return OtherStores(
        elsewhere=found.hits,
        injected=found.injected,
        stores=stores,
        unreadable=found.unreadable,
        set_aside=found.set_aside,
        lists=lists,
    )


def unread_warnings(unreadable: Sequence[Unreadable]) -> list[str]:
    places = [(place.path, place.count, place.reason) for place in unreadable]
    return [gaps.unreadable_places(places)] if places else []
