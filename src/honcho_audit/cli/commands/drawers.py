from typing import Annotated

from typer import Argument, Option

from ...answers.drawers import Period, contents_answer, drawers_answer, growth_answer
from ...honcho import Reader
from ...present.screens.drawers import contents_screen, screen
from ...sources.database.tables import ALL_VECTORS
from ..command import FIND, command
from ..options import DATABASE, FULL
from ..run import Run


@command(
    FIND,
    "audit drawers --dump honcho.dump",
    "audit drawers helper:sam --demo",
    shared=FULL + DATABASE,
)
def drawers(
    run: Run,
    drawer: Annotated[
        str | None, Argument(metavar="OBSERVER[:OBSERVED]", help="List this drawer.")
    ] = None,
    by: Annotated[Period | None, Option(help="Show growth.")] = None,
) -> int:
    """Count observations per drawer, and show which drawers are read."""
    name = None if drawer is None else Reader.parse(drawer)
    if by:
        return run.show(lambda audit: growth_answer(audit, by, name), screen)
    if name:
        return run.show(
            lambda audit: contents_answer(audit, name), contents_screen, vectors=ALL_VECTORS
        )
    return run.show(drawers_answer, screen)
