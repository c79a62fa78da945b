from ...answers.pipeline import PipelineAnswer, pipeline_answer
from ...checks.catalog import checks_of, needs_of
from ...present.screens.pipeline import screen
from ..job import Draft, Job


def pipeline(job: Job) -> Draft[PipelineAnswer]:
    return job.draft(pipeline_answer, screen, needs_of(checks_of("pipeline")))
