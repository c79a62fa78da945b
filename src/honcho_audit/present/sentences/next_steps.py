"""The words for each next step."""

from collections.abc import Iterable

from ...concerns import NextStep
from ...states import Action
from ...text import listed
from .repairs import how_to_ask, refusal

_WORDS = {
    Action.LOOK: "See: {command}",
    # A credential.
    Action.ROTATE_AND_FORGET: "{names} holds a credential. Rotate it, then take it out of drawers "
    "and cards: {command}",
    Action.ROTATE: "{names} holds a credential. Rotate it. For the way to remove it: {command}",
    # Memory that may be wrong.
    Action.JUDGE_FINDINGS: "Judge the {names} finding above before any more clients are given "
    "this memory.",
    Action.JUDGE_MACHINE_TEXT: "Judge the machine-text warning above: what nobody said is not "
    "worth saying again.",
    Action.JUDGE_TRUTH: "The rows cannot tell whether it is true.",
    Action.JUDGE_UNSAID: "No message has these words.",
    Action.COMPARE_WITH_SOURCE: "No message has these words, so compare it with its source.",
    Action.FORGET: "To remove it: {command}",
    Action.FORGET_SOME: "To remove an observation: {command}",
    Action.FORGET_IF_WRONG: "If the observation is wrong, forget it: {command}",
    Action.FORGET_JUDGED: "{names} was judged wrong or outdated, so give it to no other client. "
    "To forget it (--remember TEXT writes the right fact): {command}",
    Action.FORGET_AND_CORRECT: "If the observation is wrong, forget it, and add the right fact as "
    "a conclusion: {command}",
    Action.FORGET_INSTEAD: "If it is wrong, forget it instead: {command}",
    Action.FORGET_SOME_INSTEAD: "If it is wrong, forget it instead, with `audit plan --forget-id "
    "ID`.",
    Action.TRACE_NEWEST: "A recall may answer with either value. For the newest: {command}",
    Action.TRACE_CORRECTION: "If the later one is a correction, a recall may give either. For "
    "that one: {command}",
    Action.TRACE_REPLACEMENT: "Say it again only if what took its place is wrong. To see that: "
    "{command}",
    # Memory that was lost.
    Action.SAY_AGAIN: "Say it again, or add it as a conclusion.",
    Action.RESTORE: "Unless it was removed on purpose, say it again or add it as a conclusion.",
    Action.FIX_DERIVER: "Fix the cause above, then say it again: a failed item is not retried.",
    Action.MEND_THE_MODEL: "{names}. Then say it again: a batch is not derived twice.",
    Action.TURN_REASONING_ON: "`audit config` shows where reasoning is off. Turning it on derives "
    "only new messages.",
    Action.OBSERVE_SPEAKER: "Have an observed peer say it, or turn on the speaker's observe_me "
    "for new messages.",
    Action.POST_AGAIN: "Post it again with reasoning on, or add it as a conclusion. If it was on, "
    "see the API's log.",
    Action.DERIVE_IMPORT: "Have the importer ask for its derivation, or add it as a conclusion.",
    Action.QUEUE_IMPORT: "Honcho queues an import within minutes. If this one is older, check that "
    "the deriver is running, and read its log.",
    Action.SAY_PLAINLY: "The rows cannot tell why. Say it again plainly, and see the deriver's "
    "log if it recurs.",
    Action.RELY_ON_RAW_SEARCH: "Honcho's chat may still find the raw message.",
    Action.ADD_IF_LACKING: "If the observation lacks it, add it as a conclusion.",
    Action.CHECK_DETAIL: "Check that the observation kept what you are after; if not, add that as "
    "a conclusion.",
    Action.READ_BATCH: "Read the observations of its batch. If one says it in other words, trace "
    "its id.",
    # Memory that is on its way.
    Action.START_DERIVER: "Check that the deriver is running. Releases up to 3.0.10 never flush "
    "by age.",
    Action.WAIT: "Wait for the batch to fill or age out. DERIVER_FLUSH_ENABLED=true skips the "
    "wait.",
    Action.TRACE_LATER: "Another message with it is still waiting for the deriver. Trace it again "
    "later.",
    # Memory that was not found.
    Action.SEARCH_OTHERWISE: "Try fewer or other words, such as a name or a number, in the "
    "language that it was said in{wider}.",
    Action.FOLLOW_CLOSEST: "If one of these is it, follow it with `audit trace --id=ID`. "
    "Otherwise try fewer or other words, such as a name or a number, in the language that it was "
    "said in{wider}.",
    Action.COMPARE_TRANSCRIPT: "See what else did not arrive: {command}",
    Action.SAY_TO_HONCHO: "These stores do not feed Honcho. Say it in an observed session, or add "
    "a conclusion.",
    # Memory that is stored.
    Action.CHECK_READER: "If the fact is right, make sure that the client asks a drawer that "
    "holds it, such as {drawer.chat_call}.",
    Action.FIND_WHY_UNREAD: "If it is, `audit check` says why no reader gets it.",
    Action.KEEP_BEYOND_CARD: "Only a card has it for the reader, and the next dream may rewrite "
    "that. Add it as a conclusion to keep it.",
    Action.TRACE_ALL: "A drawer that is read has it. To see those rows, trace it again with "
    "--limit 0.",
    Action.FIX_EMBEDDING: "A drawer that is read has it, but without an embedding, so no search "
    "finds it. See `audit explain embedding-failed`.",
    Action.TRY_RECALL: "`audit recall` shows whether Honcho answers with it.",
    Action.TRUST_STORAGE: "Storage is sound: a drawer that is read has it, with an embedding. "
    "`audit recall` shows whether Honcho retrieves it and answers with it.",
}


def advice(steps: Iterable[NextStep]) -> str:
    text, follows_a_command = "", False
    for step in steps:
        if text:
            text += ". " if follows_a_command else " "
        text += _sentence(step)
        follows_a_command = step.command is not None
    return text


def _sentence(step: NextStep) -> str:
    if step.action is Action.FIX_REFUSED_CALLS:
        return refusal(step.repair)
    if step.action is Action.ASK_DRAWER:
        return _asking(step)
    names = listed(step.names)
    wider = f", or trace it without {names}" if names else ""
    words = _WORDS[step.action]
    return words.format(command=step.command, names=names, drawer=step.drawer, wider=wider)


def _asking(step: NextStep) -> str:
    """The rows cannot tell whether a fact is right, and a wrong one is not to be spread."""
    drawer = step.repair.ask[0]
    usual = (
        f"Have {listed(step.names) or 'the client'} ask {drawer.chat_call} in workspace "
        f"{drawer.workspace} as well as what it asks now. Turning on observe_others will not copy "
        "this fact anywhere."
    )
    opening = "Not every client reads it. " if step.names else ""
    return f"{opening}If the fact is right: {how_to_ask(step.repair, usual)}"
