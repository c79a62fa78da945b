from functools import partial
from typing import Any

from ...answers.config import config_answer
from ...answers.drawers import drawers_answer
from ...answers.trace import trace_answer
from ...present.screens import config, drawers, trace
from ...settings.model import DemoSource, Settings
from ...sources.demo.story import FACT, REWORDED
from ...text import Needle
from ..command import START, command
from ..output import write_stdout
from ..run import Run


@command(START, "audit demo", shared=[])
def demo(run: Run) -> int:
    """Run drawers, trace and config on sample data. Needs no set-up."""
    # The user's own settings and environment describe another database.
    run.settings = Settings(DemoSource())
    parts: dict[str, tuple[Any, Any]] = {
        "drawers": (drawers_answer, drawers.screen),
        **{
            f'trace "{text}"': (partial(trace_answer, wanted=Needle.of([text])), trace.screen)
            for text in (FACT, REWORDED)
        },
        "config": (config_answer, config.screen),
    }
    with run.database() as database:
        answers = {words: run.answer(database, compute) for words, (compute, _) in parts.items()}
    for words, (_, screen) in parts.items():
        write_stdout(f"$ audit {words} --demo\n")
        run.finish(answers[words], screen)
        write_stdout("\n")
    write_stdout("Now try your own: audit drawers --dsn postgresql://USER@HOST/DATABASE\n")
    return 3 if any(answer.errored for answer in answers.values()) else 0
