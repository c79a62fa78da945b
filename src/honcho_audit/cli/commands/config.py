from ...answers.config import config_answer
from ...present.screens.config import screen
from ..command import FIND, command
from ..run import Run


@command(FIND, "audit config --demo --reference hermes --agent helper")
def config(run: Run) -> int:
    """Show who observes whom, and how each agent differs from the reference."""
    return run.show(config_answer, screen)
