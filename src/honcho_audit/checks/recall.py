from ..analysis.recall.probes import Probe
from ..analysis.recall.stages import SEARCH_FAILED, diagnosis_of, first_failed_stage, stage_of
from ..findings import Check, Found
from ..honcho import Reader
from ..states import RecallStage, Severity, Stage
from ..text import command, counted, listed

CHECK = Check("recall", 81, Stage.RECALL, Severity.ERROR, command="recall")


def find(probe: Probe) -> Found:
    stage, workspace = first_failed_stage(probe), probe.drawer.workspace
    more = command("trace", f"--reader={Reader(*probe.drawer)}", "--", *probe.question.expect)
    if not probe.expected:
        # A rejected text may be a secret, and this command reaches CI logs.
        more = command("drawers", probe.drawer.argument, workspace=workspace)
    subjects = [f"{probe.drawer.argument}: {probe.question.ask}"]
    if diagnosis := diagnosis_of(probe):
        unfailed = (RecallStage.OK, RecallStage.UNJUDGED)
        failed = sum(stage_of(probe, attempt) not in unfailed for attempt in probe.attempts)
        score = f"{failed:,} of {len(probe.attempts):,} answers failed"
        message = f"{diagnosis.what} ({stage}): {score}."
        yield CHECK.finding(workspace, subjects, message, failed, fix=diagnosis.fix, more=more)
    if diagnosis != SEARCH_FAILED and any(context.failed for context in probe.contexts):
        yield CHECK.finding(
            workspace,
            subjects,
            f"{SEARCH_FAILED.what}.",
            fix=SEARCH_FAILED.fix,
            more=more,
            key=f"search: {subjects[0]}",
            severity=Severity.WARNING,
        )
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
