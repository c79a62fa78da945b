"""What a judge answers, read from a file or from a command's output."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from .errors import UsageError
from .records import Record
from .text import listed

KEYS = ("wrong", "outdated", "repeats", "fine")
FORM = '{"wrong": [ID], "outdated": [[OLD, NEW]], "repeats": [[ID, ID]], "fine": [ID]}'
_OPENING = re.compile(r'\{\s*"')
_UP_TO_THE_END_OF_THOUGHT = re.compile(r"(?s)\A.*(?:</think>|\.\.\.done thinking\.)")
_FAULT_LIST = re.compile(r"(?i)(?:wrong|outdated|repeats)\W{0,3}:\s*\[[^:}]*")
_MOST_OPENINGS = 2000


class Verdicts(Record):
    """Each text is an id or a label."""

    wrong: Sequence[str] = ()
    outdated: Sequence[Sequence[str]] = ()
    """Pairs of the old one and the one that replaces it."""
    repeats: Sequence[Sequence[str]] = ()
    fine: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(chain(self.wrong, *self.outdated, *self.repeats, self.fine)))

    @property
    def faulted(self) -> set[str]:
        return {*self.wrong, *(old for old, _ in self.outdated)}

    def renamed(self, ids: Mapping[str, str]) -> "Verdicts":
        return Verdicts(
            wrong=[ids[name] for name in self.wrong],
            outdated=[[ids[name] for name in pair] for pair in self.outdated],
            repeats=[[ids[name] for name in group] for group in self.repeats],
            fine=[ids[name] for name in self.fine],
        )


class VerdictsError(UsageError):
    def __init__(self, cause: str, remedy: str = f"The form is {FORM}.") -> None:
        super().__init__(cause, remedy)


def verdicts_from(document: Mapping[str, Any]) -> Verdicts:
    values: dict[str, Any] = {
        key: [] if document.get(key) is None else document[key] for key in KEYS
    }
    for key in ("wrong", "fine"):
        if not _is_a_list_of_names(values[key]):
            raise VerdictsError(f'"{key}" is not a list of labels or ids.')
    for key in ("outdated", "repeats"):
        if not (isinstance(values[key], list) and all(map(_is_a_list_of_names, values[key]))):
            raise VerdictsError(f'"{key}" is not a list of lists of labels or ids.')
    if any(len(pair) != 2 for pair in values["outdated"]):
        raise VerdictsError('An entry of "outdated" is not a pair of the old and the new one.')
    if any(len(group) < 2 for group in values["repeats"]):
        raise VerdictsError('An entry of "repeats" names fewer than two observations.')
    return Verdicts(**values)


def _is_a_list_of_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(name, str) for name in value)


def verdicts_in_file(text: str) -> Verdicts:
    """A model's answer may be saved with its prose or code fence."""
    if re.fullmatch(r"\s*\{\s*\}\s*", text):
        return Verdicts()
    answers = list(_answers_in(text))
    if not answers:
        raise VerdictsError(f"It holds no verdicts{_why_not_json(text)}.")
    if answers[1:]:
        raise VerdictsError("It holds several answers.", "Record them one at a time.")
    if unknown := sorted(answers[0].keys() - KEYS):
        raise VerdictsError(f"It has the unknown key {listed(map(json.dumps, unknown))}.")
    return verdicts_from(answers[0])


def _why_not_json(text: str) -> str:
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        return f", since it is not JSON at line {error.lineno}, column {error.colno}"
    except RecursionError:
        return ""
    return ""


def verdicts_in_output(output: str, page: Sequence[str], labels: Collection[str]) -> Verdicts:
    """What it does not name will pass for fine, so any doubt about what it names is refused."""
    # Some commands echo the page, whose stored text may itself look like an answer.
    sent = {line.strip() for line in page}
    own = "\n".join(line for line in output.splitlines() if line.strip() not in sent)
    own = _UP_TO_THE_END_OF_THOUGHT.sub("", own).partition("<think>")[0]
    answers, quoted = list(_answers_in(own)), list(_answers_in("\n".join(page)))
    answers = [answer for answer in answers if answer not in quoted] or answers
    # The form may be repeated, empty or with its placeholders, before the answer.
    first = next((at for at, one in enumerate(answers) if _labels_in(one, labels)), -1)
    parts = list(map(verdicts_from, answers[first:]))
    if not parts:
        raise VerdictsError("Its answer holds no verdicts.")
    if parts[1:] and not all(part.names for part in parts):
        raise VerdictsError("It gave several answers that disagree.")
    verdicts = joined(parts)
    if verdicts.faulted.intersection(verdicts.fine):
        raise VerdictsError("It calls an observation both fine and wrong or outdated.")
    # A list that is cut short or malformed, or that stands under a key of its own.
    listed_ones = (
        name for found in _FAULT_LIST.finditer(own) for name in _labels_in(found[0], labels)
    )
    if not {*listed_ones, *_labels_in(answers[first:], labels)} <= {*verdicts.names}:
        raise VerdictsError("Its answer names an observation outside the form that was asked for.")
    return verdicts


def _labels_in(value: object, labels: Collection[str]) -> list[str]:
    return [word for word in re.findall(r"[\w-]+", str(value)) if word in labels]


def joined(parts: Sequence[Verdicts]) -> Verdicts:
    """Each entry once."""
    return Verdicts(
        wrong=list(dict.fromkeys(name for part in parts for name in part.wrong)),
        outdated=list({tuple(pair): pair for part in parts for pair in part.outdated}.values()),
        repeats=list({tuple(group): group for part in parts for group in part.repeats}.values()),
        fine=list(dict.fromkeys(name for part in parts for name in part.fine)),
    )


def _answers_in(text: str) -> Iterator[dict[str, Any]]:
    decoder, end = json.JSONDecoder(strict=False), 0
    for opening in islice(_OPENING.finditer(text), _MOST_OPENINGS):
        if opening.start() < end:
            continue
        try:
            document, end = decoder.raw_decode(text, opening.start())
            yield from _answers_within(document)
        except (ValueError, RecursionError):
            continue


def _answers_within(value: Any) -> Iterator[dict[str, Any]]:
    """A command's own JSON may wrap the model's answer."""
    if isinstance(value, str):
        yield from _answers_in(value)
    elif isinstance(value, dict) and any(isinstance(value.get(key), list) for key in KEYS):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _answers_within(part)
