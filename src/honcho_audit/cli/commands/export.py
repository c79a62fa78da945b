from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ...answers.export import export_answer
from ...present.screens.export import screen
from ...sources.database.tables import ALL_VECTORS
from ..command import BEYOND, command
from ..options import CONNECTION, SCOPE, SOURCE, group
from ..run import Run

_OUTPUT = group(
    None, json=("--json", "Print the summary as JSON."), reveal=("--reveal", "Do not mask secrets.")
)


@command(
    BEYOND, "audit export memory --format org --demo", shared=_OUTPUT + SOURCE + CONNECTION + SCOPE
)
def export(
    run: Run,
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to write to.")],
    form: Annotated[
        Literal["markdown", "org", "jsonl"], Option("--format", help="The files' format.")
    ] = "markdown",
) -> int:
    """Write each drawer as a plain file, to read, search and keep in git."""
    return run.show(lambda audit: export_answer(audit, folder, form), screen, vectors=ALL_VECTORS)
