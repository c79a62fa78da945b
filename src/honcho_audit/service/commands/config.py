from ...answers.config import ConfigAnswer, config_answer
from ...checks.catalog import checks_of, needs_of
from ...present.screens.config import screen
from ..job import Draft, Job


def config(job: Job) -> Draft[ConfigAnswer]:
    return job.draft(config_answer, screen, needs_of(checks_of("config")))
