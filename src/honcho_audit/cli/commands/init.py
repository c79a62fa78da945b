from pathlib import Path
from typing import Annotated

from typer import Option

from ...answers.init import init_answer
from ...errors import UsageError
from ...files import check_writable, write_file
from ...present.screens.init import settings_text
from ...settings.toml_file import DEFAULT_PATH
from ..command import START, command
from ..options import CONNECTION, PEERS, SCOPE, SOURCE
from ..output import write_stdout
from ..run import Run


@command(START, "audit init --demo", shared=SOURCE + CONNECTION + SCOPE + PEERS)
def init(
    run: Run,
    path: Annotated[
        Path, Option("-o", "--output", metavar="FILE", help="Where to write; - prints it.")
    ] = DEFAULT_PATH,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
) -> int:
    """Write a commented honcho-audit.toml from what the database shows."""
    to_file = path != Path("-")
    if to_file and path.exists() and not force:
        raise UsageError(f"{path} already exists.", "Use -o for another file, or --force.")
    files = {key: run.flags[key] for key in ("env_file", "honcho_config") if run.flags[key]}
    with run.database() as database:
        # To replace the settings in this folder is what --force is for.
        if path.resolve() != DEFAULT_PATH.resolve() or run.flags["settings"]:
            check_writable(path)
        answer = run.policy.apply(run.answer(database, init_answer))
    text = settings_text(answer, run.settings, path.parent, files)
    if to_file:
        write_file(path, text)
    done = f"Wrote {path}. List your readers in it, then run `audit check`.\n"
    write_stdout(done if to_file else text)
    return 0
