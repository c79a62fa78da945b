"""The one shape for "something is wrong", which findings, leads and caveats share."""

import hashlib
import json
from collections.abc import Mapping, Sequence

from .honcho import Drawer, Repair
from .records import Record, ScreenOnly
from .states import Action, Strength
from .text import command

NO_REPAIR = Repair()


class AuditCommand(Record):
    """An `audit` command to paste into a shell."""

    words: Sequence[str]
    workspace: str | None = None

    def __str__(self) -> str:
        return command(*self.words, workspace=self.workspace)


def trace_command(row_id: str, workspace: str) -> AuditCommand:
    return AuditCommand(("trace", f"--id={row_id}"), workspace)


def forget_command(row_ids: Sequence[str], workspace: str) -> AuditCommand:
    return AuditCommand(("plan", *(f"--forget-id={row_id}" for row_id in row_ids)), workspace)


class NextStep(Record):
    """What to do. present/sentences/next_steps.py words it."""

    action: Action
    command: AuditCommand | None = None
    names: Sequence[str] = ()
    """The rows, clients, checks or options that the action is about."""
    drawer: Drawer | None = None
    repair: Repair = NO_REPAIR


class Concern(Record, kw_only=True):
    workspace: str | None
    keys: ScreenOnly[Sequence[str]]
    """What it is about, in terms that outlast a run. Any one of them identifies it."""
    rows: ScreenOnly[Mapping[str, Sequence[str]]]
    """The evidence by its kind, such as `session`. Text that names its own kind is under ""."""
    strength: ScreenOnly[Strength]
    next_step: ScreenOnly[NextStep]

    @property
    def name(self) -> str:
        """The id of its check, or its kind of lead or caveat."""
        raise NotImplementedError

    @property
    def identities(self) -> list[str]:
        return [identity(self.name, self.workspace, key) for key in self.keys]


def identity(name: str, workspace: str | None, key: str) -> str:
    """Baselines store these."""
    return hashlib.sha256(json.dumps([name, workspace, key]).encode()).hexdigest()[:24]
