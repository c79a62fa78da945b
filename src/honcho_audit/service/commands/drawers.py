from ...answers.drawers import (
    ContentsAnswer,
    DrawersAnswer,
    Period,
    contents_answer,
    drawers_answer,
    growth_answer,
)
from ...checks.catalog import checks_of, needs_of
from ...honcho import Reader
from ...present.screens.drawers import contents_screen, screen
from ...states import VECTORS
from ..job import Draft, Job


def drawers(
    job: Job, drawer: str | None = None, by: Period | None = None
) -> Draft[DrawersAnswer] | Draft[ContentsAnswer]:
    name = None if drawer is None else Reader.parse(drawer)
    if name and not by:
        return job.draft(lambda audit: contents_answer(audit, name), contents_screen, VECTORS)
    needs = needs_of(checks_of("drawers"))
    if by:
        return job.draft(lambda audit: growth_answer(audit, by, name), screen, needs)
    return job.draft(drawers_answer, screen, needs)
