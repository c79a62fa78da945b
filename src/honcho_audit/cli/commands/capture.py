from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ...answers.capture import capture_answer
from ...present.screens.capture import screen
from ..command import BEYOND, command
from ..options import CONNECTION, FULL, OUTPUT, SCOPE, SOURCE, group
from ..run import Run

_CLIENTS = group("Scope", clients=("--client PATH", "A file that may turn saving off. Repeatable."))


@command(
    BEYOND,
    "audit capture ~/.claude/projects ~/.hermes/state.db --since 7d",
    shared=FULL + SOURCE + CONNECTION + SCOPE + _CLIENTS + OUTPUT,
)
def capture(
    run: Run,
    paths: Annotated[
        list[Path],
        Argument(metavar="PATH", help="Of Claude Code, Codex, Hermes, OpenClaw or OpenCode."),
    ],
    injected: Annotated[bool, Option("--injected", help="Show what hooks injected.")] = False,
) -> int:
    """Find turns that never reached Honcho, or arrived cut, twice or under the wrong peer."""
    return run.show(lambda audit: capture_answer(audit, paths, injected=injected), screen)
