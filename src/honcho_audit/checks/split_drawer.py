from collections import Counter
from collections.abc import Iterable
from itertools import combinations

from ..analysis import Audit, readers_of, session_groups_of, size_of
from ..analysis.repair.advice import asking_repair
from ..findings import ROUTING, Check, Found, describe, of_kind
from ..honcho import Drawer, SessionGroup, is_agent_name, sessions_of
from ..present.sentences.repairs import how_to_ask
from ..records import by_workspace, grouped
from ..states import Severity, Stage
from ..text import listed, named
from . import expected_fact
from .as_shipped import as_a_note, is_split_as_shipped

CHECK = Check(
    "split-drawer",
    10,
    Stage.DRAWER,
    Severity.ERROR,
    cause="split",
    also_in=ROUTING,
    relies_on=[expected_fact.CHECK],
    expects="someone in each session observes the others, or a reader asks each drawer",
)
# A person has a few agents, each set up on its own. An agent with many users is set up once.
MOST_PARTNERS = 10


def _speakers(group: SessionGroup) -> tuple[str, ...]:
    return tuple(m.peer for m in group.participants if m.spoke and group.observers_of(m.peer))


def _is_split(audit: Audit, group: SessionGroup) -> bool:
    speakers, read = _speakers(group), readers_of(audit).drawers
    if len(speakers) < 2 or any(member.observe_others.effective for member in group.participants):
        return False
    return not all(
        any(Drawer(group.workspace, by, speaker) in read for by in group.observers_of(speaker))
        for speaker in speakers
    )


def _related(groups: list[SessionGroup]) -> Iterable[list[SessionGroup]]:
    """By the peers behind them: an agent, a peer with many partners, or else all the speakers."""
    partners = Counter(peer for peers in set(map(_speakers, groups)) for peer in peers)

    def behind(group: SessionGroup) -> object:
        speakers = _speakers(group)
        hub = max(speakers, key=partners.__getitem__)
        others = [hub] if partners[hub] > MOST_PARTNERS else speakers
        return tuple(filter(is_agent_name, speakers)) or tuple(others)

    return grouped(groups, behind).values()


def _sizes(audit: Audit, groups: list[SessionGroup]) -> dict[Drawer, int]:
    """The own drawers that a split leaves memory in, largest first."""
    drawers = {Drawer(r.workspace, peer, peer) for r in groups for peer in _speakers(r)}
    ordered = sorted(drawers, key=lambda drawer: (-size_of(audit, drawer), drawer))
    return {drawer: size_of(audit, drawer) for drawer in ordered}


def find(audit: Audit) -> Found:
    split = (group for group in session_groups_of(audit).all if _is_split(audit, group))
    for workspace, every in by_workspace(split).items():
        for groups in _related(every):
            sessions, sizes = sessions_of(groups), _sizes(audit, groups)
            held = listed(f"{drawer.observer} ({size:,})" for drawer, size in sizes.items())
            # A split stays the same one while any two of its speakers do.
            pairs = {pair for group in groups for pair in combinations(_speakers(group)[:12], 2)}
            repair = asking_repair(audit, list(sizes), {drawer.observer for drawer in sizes})
            finding = CHECK.finding(
                workspace,
                [drawer.observer for drawer in sizes],
                f"In {named('session', sessions)}, no speaker observes another. Memory is split "
                f"between the own drawers of {held}.",
                len(sessions),
                keys=[", ".join(pair) for pair in pairs],
                rows=of_kind("session", sessions),
                fix=how_to_ask(repair, describe(CHECK.id).fix),
                more=["config"],
                repair=repair,
            )
            yield as_a_note(finding) if is_split_as_shipped(audit, groups) else finding
