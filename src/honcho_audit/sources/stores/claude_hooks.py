"""The runs of Claude Code's recall hooks, from the records that they do and do not leave."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ...honcho import dig
from ...states import HookEnd
from .harness import injected
from .model import Entry, HookRun, Item, decoded, text_blocks

PROMPT_HOOK = "UserPromptSubmit"
ANY_PROMPT = "prompt"
"""Stands for a prompt itself, so that each of several hooks can be set against their number."""
_RECALL_EVENTS = (PROMPT_HOOK, "SessionStart")
_ERRORS = {"hook_blocking_error": HookEnd.BLOCKED, "hook_non_blocking_error": HookEnd.FAILED}


def _delivery(text: str) -> HookEnd:
    return HookEnd.CUT if text.lstrip().startswith("<persisted-output>") else HookEnd.DELIVERED


@dataclass
class Hooks:
    silent: HookRun | None = None
    """For the last prompt, until its hook leaves a record."""
    promised: list[HookRun] = field(default_factory=list)
    """Runs that printed JSON, whose context follows in a record of its own."""
    last_printed: object = None

    def after_prompt(self, prompt: Entry) -> Iterator[HookRun]:
        yield from self.finish()
        marker = prompt.record_id and f"{prompt.record_id} asked"
        yield HookRun(ANY_PROMPT, None, prompt.time, record_id=marker)
        self.silent = HookRun(PROMPT_HOOK, None, prompt.time, record_id=prompt.record_id)

    def finish(self) -> Iterator[HookRun]:
        yield from filter(None, [self.silent, *self.promised])
        self.silent, self.promised = None, []

    def read(self, attachment: dict[str, Any], blank: Entry) -> Iterator[Item]:
        hook = str(attachment.get("hookName") or attachment.get("hookEvent") or PROMPT_HOOK)
        event = str(attachment.get("hookEvent") or hook)
        length = attachment.get("durationMs") or attachment.get("timeoutMs")
        milliseconds = round(length) if isinstance(length, int | float) and length < 1e12 else None
        command = next(iter(text_blocks(attachment.get("command"))), None)
        run = HookRun(
            hook=hook,
            outcome=HookEnd.EMPTY,
            time=blank.time,
            milliseconds=milliseconds,
            record_id=blank.record_id,
            command=command,
        )
        if not event.startswith(_RECALL_EVENTS):
            yield from (e for e in Hooks()._items(attachment, run, blank) if isinstance(e, Entry))
            return
        yield from self._items(attachment, run, blank)
        if self.silent and event.startswith(PROMPT_HOOK):
            # A message for the user shows that the hook ran, but gives the model nothing.
            only_spoke = attachment["type"] == "hook_system_message"
            self.silent = replace(self.silent, outcome=HookEnd.EMPTY) if only_spoke else None

    def _items(self, attachment: dict[str, Any], run: HookRun, blank: Entry) -> Iterator[Item]:
        kind, texts = str(attachment.get("type")), text_blocks(attachment.get("content"))
        if kind == "hook_success":
            printed = decoded(attachment.get("stdout"))
            # Older releases have no content, and inject what is printed unless it is JSON.
            if "content" not in attachment and isinstance(printed, str):
                texts = text_blocks(printed)
            self.last_printed = (attachment.get("toolUseID"), texts)
            if texts:
                yield injected(blank, "\n".join(texts), run.hook)
                yield replace(run, outcome=_delivery(texts[0]))
            elif text_blocks(dig(printed, "hookSpecificOutput", "additionalContext")):
                self.promised.append(run)
            else:
                yield run
        elif kind == "hook_additional_context":
            if self.last_printed != (attachment.get("toolUseID"), texts):
                yield from self._contexts(texts, run, blank)
        elif kind == "hook_cancelled" and attachment.get("timedOut"):
            yield replace(run, outcome=HookEnd.TIMED_OUT)
        elif kind in _ERRORS:
            yield replace(run, outcome=_ERRORS[kind])

    def _contexts(self, texts: list[str], run: HookRun, blank: Entry) -> Iterator[Item]:
        """One block for each of the event's hooks that gave any."""
        if not texts:
            yield run
        for number, text in enumerate(texts):
            own = replace(run, record_id=run.record_id and f"{run.record_id} {number}")
            yield injected(blank, text, run.hook)
            yield replace(self.promised.pop(0) if self.promised else own, outcome=_delivery(text))
