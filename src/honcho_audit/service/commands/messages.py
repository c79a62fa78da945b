from ...answers.messages import MessagesAnswer, messages_answer
from ...errors import UsageError
from ...present.screens.messages import screen
from ...text import parse_day
from ..job import Draft, Job


def messages(job: Job, day: str | None = None) -> Draft[MessagesAnswer]:
    if day is not None:
        if job.options.get("since") or job.options.get("until"):
            raise UsageError("--day sets both --since and --until.", "Give one or the other.")
        job.options["since"] = job.options["until"] = parse_day(day, "--day").isoformat()
    return job.draft(messages_answer, screen)
