"""The deriver's model gives whole answers, and draws something from most of the talk."""

from ..analysis import Audit, quoter_of
from ..analysis.apart import set_apart
from ..analysis.ledger.accounts import Account
from ..analysis.ledger.logged import logged_entries
from ..analysis.ledger.rows import LedgerMessage
from ..honcho.model_answers import ModelAnswer
from ..present.sentences import model_answers as wording
from ..present.sentences.apart import apart
from ..records import grouped
from ..states import AnswerEnd, BalanceState, Fate, MemoryStage
from ..text import counted
from ..traits import Trait
from .balance import Balance, Balances, Weight, broken_if, share, step
from .capture import scripted
from .deriver import TERSE_TOKENS
from .quoting import MOST_LINES, complaint_lines, message_lines

_FEWEST_SILENT, _FEWEST_SILENT_TOKENS, _FEWEST_LEFT_OUT = 6, 90, 4
_WHOLE = "each answer ends by itself, and is JSON that Honcho can parse"


def _answers_to(account: Account, messages: list[LedgerMessage]) -> list[ModelAnswer]:
    answers = account.audit.settings.model_answers
    return list(dict.fromkeys(a for m in messages for a in answers.to(m.created_at, m.peer)))


def traces_fit_nothing(audit: Audit, accounts: list[Account]) -> bool:
    """They have a spoilt answer, and none of their calls is about a stored message."""
    ends = {a.end for turns in audit.settings.model_answers.by_turn.values() for _, a in turns}
    is_spoilt = not ends.isdisjoint(wording.FAULTS)
    return is_spoilt and not any(_answers_to(account, account.messages) for account in accounts)


def whole_answers(account: Account) -> Balances:
    """Honcho takes an answer that it cannot parse for an empty one, and notes no error."""
    if not (answers := _answers_to(account, account.messages)):
        return
    by_end = grouped(answers, lambda answer: answer.end)
    end = max(wording.FAULTS, key=lambda fault: len(by_end.get(fault, ())))
    spoilt = by_end.get(end, [])
    # A model that reasons unseen spends many tokens on finding nothing in small talk.
    is_sure = end is not AnswerEnd.UNUSABLE or AnswerEnd.GAVE_FACTS not in by_end
    is_off = len(spoilt) >= (max(2, len(answers) / 10) if is_sure else max(4, len(answers) / 2))
    part = share(len(spoilt), len(answers), "answer")
    empty = counted(len(by_end.get(AnswerEnd.EMPTY, ())), "was empty", "were empty")
    yield Balance(
        stage=MemoryStage.DERIVER,
        what="The deriver's answers are whole",
        expected=_WHOLE,
        seen=f"{part} {wording.FAULTS[end]}, the last with {spoilt[-1].tokens:,} tokens "
        f"({spoilt[-1].place})."
        if is_off
        else f"Of {counted(len(answers), 'answer')}, {len(by_end.get(AnswerEnd.GAVE_FACTS, ())):,} "
        f"gave facts and {empty}.",
        state=broken_if(is_sure and 4 * len(spoilt) >= len(answers)) if is_off else BalanceState.OK,
        basis="Honcho's reasoning traces",
        summary=f"{part} of the model {wording.FAULTS[end]}",
        cause=f"{part.capitalize()} of the deriver's model {wording.FAULTS[end]}.",
        step=step(f"{wording.REMEDIES[end]}. Then say those things again."),
        weight=Weight.CAUSE,
        covers=["silent-deriver"],
    )


def spoilt_answer(answer: ModelAnswer | None, workspace: str | None) -> Balances:
    """One spoilt answer is no pattern, until it is that to the message which was asked about."""
    if answer and answer.end in wording.FAULTS:
        yield Balance(
            stage=MemoryStage.DERIVER,
            workspace=workspace,
            what="The deriver's answer to that message is whole",
            expected=_WHOLE,
            seen="The message that is closest to your words gave nothing.",
            state=BalanceState.ODD,
            basis="Honcho's reasoning traces",
            summary="the model's answer to the closest message was spoilt",
            cause=f"The message that is closest to your words gave nothing. {wording.told(answer)}",
            step=step(f"{wording.REMEDIES[answer.end]}. Then say it again."),
            weight=Weight.CAUSE,
        )


def _instructions_for(account: Account, messages: list[LedgerMessage]) -> list[str]:
    groups = (account.group_of.get(session) for session in {m.session for m in messages})
    given = sorted({g.custom_instructions for g in groups if g and g.custom_instructions})
    quoter = quoter_of(account.audit)
    return [f"the {layer}'s custom_instructions: {quoter.error(t)}" for layer, t in given[:2]]


def instructions(account: Account) -> Balances:
    """Only a reader can tell whether they leave out what was missed."""
    if lines := _instructions_for(account, account.messages):
        yield Balance(
            stage=MemoryStage.DERIVER,
            what="The deriver has instructions of yours",
            expected="none that leaves out what should be remembered",
            seen="custom_instructions are set; read them if a kind of fact is missing.",
            basis="the stored configuration",
            evidence=lines,
        )


def _why_silent(account: Account, silent: list[LedgerMessage]) -> tuple[str, str]:
    """The likely reason, and what to try."""
    answers = _answers_to(account, silent)
    is_by_choice = 2 * sum(answer.end is AnswerEnd.EMPTY for answer in answers) > len(answers)
    if _instructions_for(account, silent) and (is_by_choice or not answers):
        return (
            "Its custom_instructions may tell it to leave them out.",
            "Read those, and widen them",
        )
    if is_by_choice:
        reason = "Its model's answers are whole and empty: it finds nothing to note."
        return reason, "Unless that is small talk, try a more capable model"
    return (
        "Unless they are small talk, its model's answers are empty, cut off or not the JSON that "
        "Honcho asks for; the file of REASONING_TRACES_FILE would tell which.",
        "Try STRUCTURED_OUTPUT_MODE json_object or a higher output cap for the deriver's model",
    )


def fruit(account: Account) -> Balances:
    """Questions and small talk give nothing, so it takes many messages, or a pattern among them."""
    explained = {message.id for message in (*scripted(account), *account.derived_in_vain)}
    talk = [m for m in account.spoken if m.tokens > TERSE_TOKENS and m.id not in explained]
    fruitful = [message for message in talk if message.fate is Fate.DERIVED]
    silent = [m for m in talk if m.fate is Fate.NO_OBSERVATION and not m.is_a_question]
    total = len(silent) + len(fruitful)
    if not total:
        return
    found = set_apart([m.traits for m in silent], [m.traits for m in fruitful])
    tokens = sum(message.tokens for message in silent)
    is_much = len(silent) >= _FEWEST_SILENT and tokens >= _FEWEST_SILENT_TOKENS
    has_a_pattern = bool(found.conditions) and _is_telling(silent, fruitful)
    is_off = is_much and (len(silent) >= 0.7 * total or has_a_pattern)
    if len(silent) >= max(_FEWEST_LEFT_OUT, total / 4) and _instructions_for(account, silent):
        is_off = True
    is_one_subject = any(condition.trait is Trait.SESSION for condition in found.conditions)
    part = share(len(silent), total, "message")
    logged = [o for o in logged_entries(account.audit).complaints if o.stage is MemoryStage.DERIVER]
    reason, remedy = _why_silent(account, silent)
    barren = [message for message in account.spoken if message.fate is Fate.NO_OBSERVATION]
    evidence = message_lines(account.audit, sorted(barren, key=lambda m: -m.tokens)[:MOST_LINES])
    if is_off:
        told = [*_instructions_for(account, silent), *complaint_lines(account.audit, logged, 2)]
        evidence = [*told, *evidence][:MOST_LINES]
    in_order = f"{share(len(fruitful), total, 'statement').capitalize()} by people gave some."
    if barren:
        in_order = (
            f"{counted(len(barren), 'message')} by people gave no observation, which is right "
            "unless they state something to remember. The longest:"
        )
    yield Balance(
        stage=MemoryStage.DERIVER,
        what="Talk gives observations",
        expected="observations from most of what people say",
        seen=f"{part} by people gave none, and no queue error. {apart(found, 'message')}"
        if is_off
        else in_order,
        state=broken_if(not fruitful and len(silent) >= 10) if is_off else BalanceState.OK,
        basis="healthy installs",
        evidence=evidence,
        summary=f"{part} by people gave no observation",
        cause=f"The deriver drew nothing from {part} by people. {reason}",
        step=step(
            f"{remedy}. To see one:",
            "trace",
            f"--id={silent[-1].public_id if silent else ''}",
            workspace=account.workspace,
        ),
        weight=Weight.REMARK if is_one_subject else Weight.SYMPTOM,
    )


def _is_telling(silent: list[LedgerMessage], fruitful: list[LedgerMessage]) -> bool:
    """That short messages give nothing is no news."""
    usual = sum(message.tokens for message in fruitful) / len(fruitful)
    return sum(message.tokens for message in silent) / len(silent) >= 0.7 * usual
