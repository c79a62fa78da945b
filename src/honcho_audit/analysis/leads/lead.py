"""A lead in the shape that it shares with findings and caveats."""

from collections.abc import Sequence

from ...concerns import Concern, NextStep, forget_command, trace_command
from ...states import Action, LeadKind, Strength


class MemoryLead(Concern, kw_only=True):
    kind: LeadKind

    @property
    def name(self) -> str:
        return self.kind


def change_lead(workspace: str, older: str, newer: str) -> MemoryLead:
    return MemoryLead(
        kind=LeadKind.CHANGE,
        workspace=workspace,
        keys=[f"{older} {newer}"],
        rows={"observation": [older, newer]},
        strength=Strength.POSSIBLE,
        next_step=NextStep(Action.FORGET_IF_WRONG, forget_command([older], workspace)),
    )


def repeat_lead(workspace: str, ids: Sequence[str]) -> MemoryLead:
    return MemoryLead(
        kind=LeadKind.REPEAT,
        workspace=workspace,
        keys=ids,
        rows={"observation": ids},
        strength=Strength.POSSIBLE,
        # Each wording may add a detail of its own, so none is offered for forgetting.
        next_step=NextStep(Action.LOOK, trace_command(ids[0], workspace)),
    )


def doubt_lead(workspace: str, observation: str, message: str) -> MemoryLead:
    return MemoryLead(
        kind=LeadKind.DOUBT,
        workspace=workspace,
        keys=[observation],
        rows={"observation": [observation], "message": [message]},
        strength=Strength.POSSIBLE,
        next_step=NextStep(Action.FORGET_IF_WRONG, forget_command([observation], workspace)),
    )
