from typing import Annotated, get_args

from typer import Option

from ...analysis.matching import Kind
from ...answers.grep import grep_answer
from ...errors import one_of
from ...present.screens.grep import screen
from ...text import Needle
from ..command import READ, command
from ..options import ALSO, DATABASE, FULL, Regex, Substring, Terms
from ..run import Run


@command(READ, 'audit grep "0.72" -C 1 --in all --demo', shared=FULL + ALSO + DATABASE)
def grep(
    run: Run,
    terms: Terms = None,
    context: Annotated[
        int, Option("-C", "--context", min=0, max=1000, metavar="N", help="Neighbouring turns.")
    ] = 0,
    within: Annotated[
        list[str] | None,
        Option("--in", metavar="KINDS", help="Also search observations, summaries, cards or all."),
    ] = None,
    substring: Substring = False,
    regex: Regex = False,
) -> int:
    """Search the original messages."""
    needle = Needle.of(terms or (), substring=substring, regex=regex)
    names = [name.strip() for names in within or () for name in names.split(",")]
    wanted = {"messages", *(one_of(name, [*get_args(Kind), "all"], "--in") for name in names)}
    kinds = [kind for kind in get_args(Kind) if wanted & {kind, "all"}]
    return run.show(lambda audit: grep_answer(audit, needle, kinds, context), screen)
