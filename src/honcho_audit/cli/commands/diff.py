from dataclasses import replace
from typing import Annotated

from typer import Argument

from ...analysis import quoter_of
from ...answers.diff import diff_answer
from ...answers.diff_side import Side, side_of
from ...files import note_inputs
from ...present.screens.diff import screen
from ...settings.merge import require_one_reader_of_stdin, source_named
from ...settings.model import DumpSource
from ...sources.database.tables import OBSERVATION_VECTORS
from ...text.known_secrets import KnownSecrets
from ..command import GATE, command
from ..options import BUDGETS, DATABASE, SOURCE
from ..run import Run

Location = Annotated[str, Argument(help="A dump file, - for stdin, or a connection string.")]


@command(GATE, "audit diff before.dump after.dump", shared=BUDGETS + DATABASE[len(SOURCE) :])
def diff(run: Run, before: Location, after: Location) -> int:
    """Say whether a fix worked: findings fixed and new, drawers that grew, changed settings."""
    sources = [source_named(before, "BEFORE"), source_named(after, "AFTER")]
    require_one_reader_of_stdin(sources, run.flags["logs"] or ())
    sides: list[Side] = []
    secrets = KnownSecrets()
    note_inputs(*(source.path for source in sources if isinstance(source, DumpSource)))
    for source in sources:
        run.settings = replace(run.settings, source=source)
        with run.database(vectors=OBSERVATION_VECTORS) as database, run.audit(database) as audit:
            # What one side shows to be secret is so in the other too.
            quoter_of(audit).secrets = secrets
            sides.append(side_of(audit, *sides))
    return run.finish(diff_answer(*sides), screen)
