"""The commands that reach beyond Honcho: transcripts in, plain files out."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from honcho_audit.cli import options
from honcho_audit.cli.command import command

if TYPE_CHECKING:
    from honcho_audit.cli.run import Run

BEYOND = "Beyond Honcho"
_SOURCE = (options.source, options.connection, options.scope)


@command(
    BEYOND,
    "audit capture ~/.claude/projects ~/.hermes/state.db --since 7d",
    shared=(*_SOURCE, options.output),
)
def capture(
    run: "Run",
    paths: Annotated[
        list[Path],
        Argument(metavar="PATH", help="Claude Code or Hermes transcripts.", show_default=False),
    ],
    injected: Annotated[
        bool, Option("--injected", help="Show what recall hooks injected.")
    ] = False,
    full: options.Full = False,
) -> int:
    """Find turns that never reached Honcho, or arrived cut, twice or under the wrong peer."""
    from honcho_audit.views.capture import capture_report

    return run.show(lambda audit: capture_report(audit, paths, injected=injected, full=full))


def _export_output(
    json: Annotated[bool, Option("--json", help="Print the summary as JSON.")] = False,
    reveal: Annotated[bool, Option("--reveal", help="Do not mask credentials.")] = False,
) -> None: ...


@command(BEYOND, "audit export memory --format org --demo", shared=(_export_output, *_SOURCE))
def export(
    run: "Run",
    folder: Annotated[Path, Argument(metavar="DIR", show_default=False)],
    form: Annotated[
        Literal["markdown", "org", "jsonl"], Option("--format", help="The files' format.")
    ] = "markdown",
) -> int:
    """Write each drawer as a plain file, to read, search and keep in git."""
    from honcho_audit.views.export import export_report

    return run.show(lambda audit: export_report(audit, folder, form))
