from ..analysis.recall.probes import Probe
from ..analysis.recall.stages import STAGES, first_failed_stage, stage_of
from ..findings import Check, Found
from ..honcho import Reader
from ..states import RecallStage, Severity, Stage
from ..text import command, counted, listed

CHECK = Check("recall", 81, Stage.RECALL, Severity.ERROR, command="recall")


def find(probe: Probe) -> Found:
    stage, workspace = first_failed_stage(probe), probe.drawer.workspace
    more = command("trace", f"--reader={Reader(*probe.drawer)}", "--", *probe.question.expect)
    subjects = [f"{probe.drawer.argument}: {probe.question.ask}"]
    if stage in STAGES:
        what, fix = STAGES[stage]
        failed = sum(stage_of(probe, attempt) is not RecallStage.OK for attempt in probe.attempts)
        message = f"{what} ({stage}): {failed:,} of {len(probe.attempts):,} answers failed."
        yield CHECK.finding(workspace, subjects, message, failed, fix=fix, more=more)
    if values := sorted({value for attempt in probe.attempts for value in attempt.unstored_values}):
        yield CHECK.finding(
            workspace,
            subjects,
            f"The answers state {counted(len(values), 'number')} that no stored row has.",
            len(values),
            fix="Do not trust those numbers: the model made them up or worked them out.",
            more=more,
            severity=Severity.WARNING,
            quotes=[listed(values, 10)],
            heuristic=True,
        )
