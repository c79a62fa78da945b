import re
import unicodedata
from re._constants import ANY, BRANCH, IN, LITERAL, MAX_REPEAT
from re._parser import parse

import pytest

from honcho_audit.text import credential_filters as filters
from honcho_audit.text import credential_words as words
from honcho_audit.text import find_credentials
from tests.text.test_credentials import LOOK_ALIKES, SECRETS, SENTENCES


def test_every_shape_in_every_place(sample, findings):
    texts = [template.format(secret) for template, secret in SECRETS]
    for text in texts:
        sample.say("chat", "ada", text)
    sample.note("ada", "ada", texts[1])
    sample.card("ada", "ada", [texts[2]])
    sample.summary("chat", texts[3])
    (finding,) = findings(sample, "secret-stored")
    assert finding["count"] == len(texts) + 3
    assert not any(secret in str(finding) for _, secret in SECRETS)


def test_near_misses(sample, findings):
    for text in (*LOOK_ALIKES, "postgresql://postgres:postgres@database/postgres"):
        sample.say("chat", "ada", text)
    assert findings(sample, "secret-stored") == []


def test_the_database_passes_on_every_spelling_that_python_would_find(sample, findings):
    labels = ["password", "Passwd", "PASSPHRASE", "db_pass", "DB_PWD", "secret", "secret_key_base"]
    labels += ["api key", "ApiKey", "bot-token", "Token", "비밀번호", "Secret**"]
    joints = ["=", ": ", " = ", "   : ", '": "', "'='", " is ", "  is ", "는 ", " 는 ", '" is ']
    texts = [f"the {label}{joint}x9Kq2w7Z ok" for label in labels for joint in joints]
    texts += [sentence.replace("\\n", "\n").format("x9Kq2w7Z") for sentence in SENTENCES]
    texts += ["curl -u a:x9Kq2w7Z b", "a://b:x9Kq2w7Z@c", "--password x9Kq2w7Z"]
    # Each has a value of its own, so that no row is found through another.
    texts = [text.replace("w7Z", f"w{number:03}Z") for number, text in enumerate(texts)]
    for text in texts:
        sample.say("chat", "ada", text)
    (finding,) = findings(sample, "secret-stored")
    alarming = [text for text in texts if any(c.certainty for c in find_credentials(text))]
    assert finding["count"] == len(alarming) > 150


def test_a_header_with_no_punctuation_or_capital(sample, findings):
    sample.say("chat", "ada", "send bearer q7zr0m2kx9vt4wn8hd5lc3")
    assert [finding["count"] for finding in findings(sample, "secret-stored")] == [1]


def spellings(pattern):
    """Every text that a finite pattern matches, leaving out its lookarounds."""
    texts = [""]
    for kind, value in pattern:
        choices = [""]
        if kind is LITERAL:
            choices = [chr(value)]
        elif kind is ANY:
            choices = ["'"]
        elif kind is IN:
            choices = [chr(code) for _, code in value]
        elif kind is BRANCH:
            choices = [text for branch in value[1] for text in spellings(branch)]
        elif kind is MAX_REPEAT:
            choices = ["", *spellings(value[2])]
        texts = [text + choice for text in texts for choice in choices]
    return texts


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.slow
def test_the_database_passes_on_every_label(sample, findings, monkeypatch, large):
    monkeypatch.setattr("honcho_audit.analysis.audit.LARGE_ROWS", 1 if large else 10**5)
    labels = spellings(parse("|".join([words.PASSWORD, words.LOGIN, words.KEY])))
    labels = sorted({unicodedata.normalize("NFC", label) for label in labels})
    cased = [*labels, *(label.upper() for label in labels)]
    texts = [f"{label}: x9Kq2w{number:03}Z7b" for number, label in enumerate(cased)]
    texts += [f"{label}: quince{number:03}" for number, label in enumerate(cased)]
    for text in texts:
        sample.say("chat", "ada", text)
    alarming = [text for text in texts if any(c.certainty for c in find_credentials(text))]
    (finding,) = findings(sample, "secret-stored")
    assert len(alarming) > len(cased) > 200 and finding["count"] == len(alarming)


def test_labels_that_raise_no_alarm_are_looked_for_too():
    pieces = "|".join([*filters.PASSWORD_LABELS, *filters.OTHER_LABELS])
    labels = spellings(parse(f"{words.PIN}|{words.LOGIN}"))
    texts = [unicodedata.normalize("NFC", f"{label} for it") for label in labels]
    assert len(texts) > 50 and [text for text in texts if not re.search(pieces, text)] == []


@pytest.mark.slow
def test_a_plain_value_after_any_label_is_masked_in_other_rows(audit, sample):
    labels = [*spellings(parse(words.PASSWORD)), *spellings(parse(words.PIN)), "door_pin"]
    labels = sorted({unicodedata.normalize("NFC", label) for label in labels})
    cased = [*labels, *(label.upper() for label in labels)]
    texts = {str(3001 + 2 * number): label for number, label in enumerate(cased)}
    texts = {value: f"{label}: {value}" for value, label in texts.items()}
    for number, label in enumerate(["wifi key", "Wi-Fi-Key", "wlan code", "WPA2 key", "wpakey"]):
        value = "correcthorsebatterystaple" + "abcde"[number]
        texts[value] = f"{label}: {value}"
    texts["SWORDFISH"] = "api key: SWORDFISH"
    secret = {value: text for value, text in texts.items() if find_credentials(text)}
    for text in secret.values():
        sample.say("chat", "ada", text)
    sample.note("ada", "ada", f"ada tried {', '.join(secret)}.")
    # The database's name has digits too.
    shown = audit(sample, "drawers", "ada", "--full").text.partition("│")[2]
    assert len(secret) > 150 and "[masked], [masked]" in shown
    assert [text for value, text in secret.items() if value in shown] == []


@pytest.mark.parametrize("text", ["a key", "the list of keys", "in code", "on key", "mapping"])
def test_everyday_words_are_no_label_of_a_pin(text):
    assert not re.search(filters.PIN_LABELS, text)
