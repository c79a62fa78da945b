from collections import Counter

from ..analysis import Audit, drawers_of
from ..analysis.leads.piles import FEWEST, MOST_PEERS, Pile, piles_by_peer
from ..analysis.memory.pairs import NEWEST_FOR_CLOSE_PAIRS
from ..analysis.rows import Touched
from ..findings import Check, Extent, Finding, Found, Partial, of_kind
from ..settings.scope import unscoped
from ..states import Need, Severity, Stage
from ..text import counted

CHECK = Check(
    "repeated-observation",
    44,
    Stage.DRAWER,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace"],
    needs=[Need.OBSERVATION_VECTORS],
    expects="a fact is stored once",
)
NEWEST, EACH_PEER, MOST_TRACED_PEERS = 20_000, NEWEST_FOR_CLOSE_PAIRS, 3


def find(audit: Audit) -> Found:
    for piles in piles_by_peer(audit, newest=NEWEST, each=EACH_PEER, observed=None, ids=None):
        yield _finding(audit, piles, piles[0])
    about: Counter[tuple[str, str]] = Counter()
    for drawer, stats in drawers_of(audit).items():
        about[drawer.workspace, drawer.observed] += stats.observations
    sizes = sorted((size for size in about.values() if size >= FEWEST), reverse=True)
    most = min(NEWEST, sum(min(size, EACH_PEER) for size in sizes[:MOST_PEERS]))
    if most < sum(sizes) or about.total() > NEWEST:
        raise Partial(
            f"compared at most {most:,} of {about.total():,} observations: the newest {EACH_PEER} "
            f"about each of {MOST_PEERS} peers; -w, -p or --until reach the others"
        )


def touching(audit: Audit, rows: Touched) -> Found:
    ids = {row.id for row in rows.observations}
    peers = Counter(row.observed for row in rows.observations).most_common(MOST_TRACED_PEERS)
    for peer, _ in sorted(peers):
        values = unscoped(rows.workspace) | {"observed": peer, "ids": sorted(ids)}
        for piles in piles_by_peer(audit, newest=EACH_PEER, each=EACH_PEER, **values):
            traced = [pile for pile in piles if any(ids & {*row.ids} for row in pile.rows)]
            if traced:
                yield _finding(audit, piles, traced[0])


def _finding(audit: Audit, piles: list[Pile], shown: Pile) -> Finding:
    first, total = shown.rows[0], sum(len(pile.rows) for pile in piles)
    ids = [row.ids[row.observers.index(shown.observer)] for row in shown.rows]
    cause = "" if audit.settings.thresholds.dedup_enabled else " DERIVER_DEDUPLICATE is off."
    return CHECK.finding(
        first.workspace,
        [first.observed],
        f"{counted(total, 'observation')} about {first.observed} probably state only "
        f"{counted(len(piles), 'fact')}, in new words each time.{cause}",
        total,
        rows=of_kind("observation", ids),
        quotes=[first.content, shown.rows[-1].content],
        extent=Extent(rows=[row.ids for pile in piles for row in pile.rows]),
        more=["trace", f"--id={ids[0]}"],
    )
