"""Which message each turn of one conversation became."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

from ...honcho import is_agent_name
from ...records import Record
from ...sources.stores.model import Entry
from ...states import Arrival
from .candidates import Stored, squeezed

DISTINCTIVE_BYTES = 20
NEAR_SECONDS = 600
SAME_MOMENT_SECONDS = 5
# claude-honcho 0.2.2 drops replies that it finds trivial.
TRIVIAL_REPLY = 100


class Pairing(Record):
    turn: Entry
    arrival: Arrival
    messages: tuple[Stored, ...] = ()


def _seconds(turn: Entry) -> float:
    return turn.time.timestamp() if turn.time else 0


def pair_turns(turns: list[Entry], candidates: dict[str, list[Stored]]) -> Iterator[Pairing]:
    conversation = turns[0].conversation
    by_text: dict[str, list[int]] = defaultdict(list)
    for number, turn in enumerate(turns):
        by_text[squeezed(turn.text)].append(number)
    pools = {text: candidates.get(text, []) for text in by_text}
    named = any(row.conversation == conversation for pool in pools.values() for row in pool)
    if named:
        pools = {
            text: [r for r in pool if r.conversation in (None, conversation)]
            for text, pool in pools.items()
        }
    anchors = _anchors(turns, by_text, pools)
    places = {(row.workspace, row.session) for _, row in anchors}
    ids = [row.id for _, row in anchors]
    low, high = min(ids, default=0), max(ids, default=0)
    offset = median([row.created_at.timestamp() - _seconds(turn) for turn, row in anchors] or [0])
    times = [_seconds(turn) + offset for turn in turns]
    start, end = min(times) - NEAR_SECONDS, max(times) + NEAR_SECONDS

    def belongs(row: Stored) -> bool:
        if row.conversation == conversation:
            return True
        here = not places or (row.workspace, row.session) in places
        return here and (low <= row.id <= high or start <= row.created_at.timestamp() <= end)

    paired: dict[int, Stored] = {}
    spare: dict[str, list[Stored]] = {}
    used: set[int] = set()
    # Whole copies first, so that a short turn's message is not taken for the start of a long one.
    for whole in (True, False):
        for text, numbers in by_text.items():
            pool = [r for r in pools[text] if (r.share == 1) == whole and r.id not in used]
            unique = whole and len(numbers) == 1 and len(text.encode()) >= DISTINCTIVE_BYTES
            pool = list(filter(belongs, pool)) or (pool[:1] if unique and not named else [])
            open_turns = [number for number in numbers if number not in paired]
            left = _pair_nearest(open_turns, times, pool, paired)
            used |= {paired[number].id for number in open_turns if number in paired}
            spare.setdefault(text, left)
    copies = _copies(turns, by_text, paired, spare, range(low, high + 1))
    usual = _usual_peers(turns, paired)
    old_client = any(row.resent for pool in pools.values() for row in pool)
    for number, turn in enumerate(turns):
        row = paired.get(number)
        if row is None:
            trivial = old_client and turn.role == "assistant" and len(turn.text) < TRIVIAL_REPLY
            yield Pairing(turn, Arrival.LOST if turn.expected and not trivial else Arrival.LEFT_OUT)
            continue
        other = usual.get("assistant" if turn.role == "user" else "user")
        faults = {Arrival.CUT: row.share < 1, Arrival.TWICE: number in copies}
        faults[Arrival.WRONG_PEER] = row.peer == other
        for name in [name for name, found in faults.items() if found] or [Arrival.ARRIVED]:
            yield Pairing(turn, name, (row, *copies.get(number, ())))


def _anchors(
    turns: list[Entry], by_text: dict[str, list[int]], pools: dict[str, list[Stored]]
) -> list[tuple[Entry, Stored]]:
    """Turns whose text occurs once on each side. They show where and when the rest should be."""
    return [
        (turns[numbers[0]], whole[0])
        for text, numbers in by_text.items()
        if len(numbers) == 1 and len(text.encode()) >= DISTINCTIVE_BYTES
        if len(whole := [row for row in pools[text] if row.share == 1]) == 1
    ]


def _pair_nearest(
    numbers: list[int], times: list[float], pool: list[Stored], paired: dict[int, Stored]
) -> list[Stored]:
    """Each of the fewer side takes the nearest in time of the other. Returns the messages left."""
    rows = sorted((row.created_at.timestamp(), row.id, row) for row in pool)
    waiting = sorted((times[number], number) for number in numbers)
    if len(rows) >= len(waiting):
        moments = [moment for moment, _, _ in rows]
        for time, number in waiting:
            paired[number] = rows.pop(_take_nearest(moments, time))[2]
        return [row for _, _, row in rows]
    moments = [time for time, _ in waiting]
    for moment, _, row in rows:
        paired[waiting.pop(_take_nearest(moments, moment))[1]] = row
    return []


def _take_nearest(moments: list[float], wanted: float) -> int:
    after = bisect_left(moments, wanted)
    around = range(max(0, after - 1), min(len(moments), after + 1))
    nearest = min(around, key=lambda index: abs(moments[index] - wanted))
    del moments[nearest]
    return nearest


def _copies(
    turns: list[Entry],
    by_text: dict[str, list[int]],
    paired: dict[int, Stored],
    spare: dict[str, list[Stored]],
    span: range,
) -> dict[int, list[Stored]]:
    """A spare message is a copy only if nothing else could have been said in those words."""
    copies: dict[int, list[Stored]] = defaultdict(list)
    for text, rows in spare.items():
        stored = sorted((paired[n].created_at, n) for n in by_text[text] if n in paired)
        if stored:
            for row in rows:
                after = bisect_left(stored, (row.created_at, -1))
                time, number = min(
                    stored[max(0, after - 1) : after + 1], key=lambda s: abs(s[0] - row.created_at)
                )
                first = paired[number]
                gap = abs((row.created_at - time).total_seconds())
                ours = (
                    row.conversation == turns[0].conversation
                    or row.id in span
                    or gap <= NEAR_SECONDS
                )
                alone = len(stored) == 1 and len(text.encode()) >= DISTINCTIVE_BYTES
                same_place = (row.workspace, row.session) == (first.workspace, first.session)
                if same_place and (gap <= SAME_MOMENT_SECONDS or row.resent or (ours and alone)):
                    copies[number].append(row)
    return copies


def _usual_peers(turns: list[Entry], paired: dict[int, Stored]) -> dict[str, str]:
    """The peer of each role. If one peer has both, its name decides which is its own."""
    votes = Counter((turns[number].role, row.peer) for number, row in paired.items())
    usual: dict[str, str] = {}
    for role, peer in sorted(
        votes, key=lambda v: (-votes[v], (v[0] == "user") == is_agent_name(v[1]))
    ):
        if role not in usual and peer not in usual.values():
            usual[role] = peer
    return usual
