"""What `audit diff` finds by itself: observations that BEFORE has and AFTER does not."""

from collections.abc import Collection, Mapping

from ..findings import Check, Found
from ..honcho import Drawer
from ..records import by_workspace
from ..states import Severity, Stage
from ..text import counted, listed

CHECK = Check("lost-observations", 79, Stage.DRAWER, Severity.WARNING, command="diff")
# Forgetting one fact removes a few copies of it.
MOST_FOR_ONE_FACT = 5


def find(
    lost: Mapping[Drawer, int],
    had: Mapping[Drawer, int],
    dreamt: Collection[Drawer],
    unscoped: Mapping[Drawer, int],
) -> Found:
    """`unscoped` is how many went because their session left the scope."""
    held = by_workspace(had)
    for workspace, drawers in by_workspace(sorted(lost, key=lambda d: -lost[d])).items():
        gone, total = sum(lost[d] for d in drawers), sum(had[d] for d in held[workspace])
        rest = {drawer: max(0, lost[drawer] - unscoped.get(drawer, 0)) for drawer in drawers}
        merged = sum(rest[drawer] for drawer in drawers if drawer in dreamt)
        unexplained, left = sum(rest.values()) - merged, gone - sum(rest.values())
        severity = Severity.WARNING if unexplained or merged > total / 2 else Severity.INFO
        if unexplained > max(MOST_FOR_ONE_FACT, total / 10) or unexplained == total:
            severity = Severity.ERROR
        places = listed(f"{drawer} ({lost[drawer]:,})" for drawer in drawers)
        causes = f" Honcho removed {left:,} because a session left the scope." if left else ""
        causes += f" A dream may have merged {merged:,}." if merged else ""
        yield CHECK.finding(
            workspace,
            list(dict.fromkeys(drawer.observed for drawer in drawers)),
            f"Gone: {gone:,} of {counted(total, 'observation')}, from {places}.{causes}",
            gone,
            severity=severity,
            rows=[("drawer", drawer.argument) for drawer in drawers],
            more=["drawers"],
        )


def lost_cards(before: Mapping[Drawer, int], after: Mapping[Drawer, int]) -> Found:
    """By their numbers of lines. A dream rewrites a card, but seldom drops most of it."""
    for drawer, lines in before.items():
        if (left := after.get(drawer, 0)) < lines / 2:
            yield CHECK.finding(
                drawer.workspace,
                [drawer.observed],
                f"The card in {drawer} fell from {counted(lines, 'line')} to {left:,}.",
                lines - left,
                keys=[f"card {drawer.argument}"],
                rows=[("card", drawer.argument)],
                more=["memory", drawer.observed],
            )
