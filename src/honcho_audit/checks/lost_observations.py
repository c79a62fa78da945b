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
    lost: Mapping[Drawer, int], had: Mapping[Drawer, int], dreamt: Collection[Drawer]
) -> Found:
    held = by_workspace(had)
    for workspace, drawers in by_workspace(sorted(lost, key=lambda d: -lost[d])).items():
        gone, total = sum(lost[d] for d in drawers), sum(had[d] for d in held[workspace])
        unexplained = sum(lost[drawer] for drawer in drawers if drawer not in dreamt)
        severity = Severity.WARNING if unexplained or gone > total / 2 else Severity.INFO
        if unexplained > max(MOST_FOR_ONE_FACT, total / 10):
            severity = Severity.ERROR
        places = listed(f"{drawer} ({lost[drawer]:,})" for drawer in drawers)
        dreams = f" A dream may have merged {gone - unexplained:,}." if unexplained < gone else ""
        yield CHECK.finding(
            workspace,
            list(dict.fromkeys(drawer.observed for drawer in drawers)),
            f"Gone: {gone:,} of {counted(total, 'observation')}, from {places}.{dreams}",
            gone,
            severity=severity,
            rows=[("drawer", drawer.argument) for drawer in drawers],
            more=["drawers"],
        )
