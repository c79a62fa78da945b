"""What keeps a term from matching inside a different word, in syntax for Python and Postgres."""

import re

_LATIN = "A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u036f\u1e00-\u1eff"
_CYRILLIC = "\u0400-\u052f"
_HANGUL = "가-힣"
# Greek, Armenian, Georgian and the scripts of India.
_OTHER_ALPHABETS = "\u0386-\u03ff\u0531-\u0587\u0900-\u0963\u0970-\u0dff\u10a0-\u10ff\u1f00-\u1fff"
_SEMITIC = "\u05b0-\u05bd\u05d0-\u05ea\u0620-\u065f\u0671-\u06d3"
_SEMITIC_PREFIXES = "[והבלמשכوفبكلا]{0,3}"

# The parts of camelCase and HTTPServer are words, and so is what follows a JSON escape.
_HUMP = "(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])"
_AFTER_AN_ESCAPE = r"(?<=\\[nrt])"
_CYRILLIC_ENDING = "[аеёиоуыэюяьйіїАЕЁИОУЫЭЮЯЬЙІЇ](?:[ймвхеяюЙМВХЕЯЮ]|[мгМГ][иоуИОУ])?"
# How particles, the copula, endings and the verbs 하다 and 되다 begin.
_KOREAN_ATTACHMENT = (
    "[은는이가을를의에와과도만로으랑한께야예였입인일임라다씨님들나든뿐엔엘요죠째쯤씩"
    "하해했할함합되돼됐된될됨됩시았었겠고지게면서니어아기던습네자세셨려며거냐구]"
    "|부터|까지|보다|처럼|마다|밖에|조차|마저|대로|끼리|같|없|있"
)
# Korean writes many compounds solid, and a longer word is seldom in one by chance.
_LONGEST_KOREAN = 2


def word_guards(term: str, *, longer: int = 0) -> tuple[str, str]:
    """For each end. Any `longer` letters may follow a long word, as its ending in some language."""
    if re.fullmatch(f"[{_HANGUL}]{{1,{_LONGEST_KOREAN}}}", term):
        return f"(?<![{_HANGUL}])", f"(?:(?![{_HANGUL}])|(?={_KOREAN_ATTACHMENT}))"
    before = after = ""
    for letters in (_LATIN, _CYRILLIC, _OTHER_ALPHABETS, _SEMITIC):
        # With a digit it is a hash or a key, of which people type only a part.
        first = re.match(f"[{letters}]++(?![0-9])", term)
        last = re.match(f"[{letters}]++(?![0-9])", term[::-1])
        if first:
            before = _start_guard(letters)
        if last:
            word = last[0][::-1]
            is_a_name = word.istitle() and letters == _LATIN and not longer
            usual = _endings_of_a_name(word) if is_a_name else _endings(word.lower(), letters)
            ending = f"[{letters}]{{1,{longer}}}" if longer and len(word) > 4 else ""
            endings = "|".join(filter(None, [usual, ending]))
            after = f"(?=(?:{endings})?(?:(?![{letters}])|{_HUMP}))(?!['’]t(?![{letters}]))"
    return before, after


def _start_guard(letters: str) -> str:
    if letters == _SEMITIC:
        return f"(?<![{letters}]){_SEMITIC_PREFIXES}"
    return f"(?:(?<![{letters}])|{_HUMP}|{_AFTER_AN_ESCAPE})"


def _endings_of_a_name(word: str) -> str:
    """Lucas is not Luca, nor "marked" Mark. A longer word may just be typed with a capital."""
    return "[sS]" if len(word) > 4 and word[-1] not in "aeiouáéíóú" else ""


def _endings(word: str, letters: str) -> str:
    if letters == _CYRILLIC:
        return _CYRILLIC_ENDING
    if not word.isascii() and letters == _LATIN and len(word) < 3:
        return ""
    if not word.isascii():
        return f"[{letters}]{{1,{2 if letters == _LATIN else 3}}}"
    endings = ["s", f"{word[-1]}ed", f"{word[-1]}ing"]
    if re.search("(?:[sxzo]|[cs]h)$", word):
        endings.append("es")
    if word.endswith("e"):
        endings += ["d", "ing"]
    # A short word doubles its consonant: "caring" does not come from "car".
    elif not re.fullmatch("[^aeiou]*(?:[aeiou][^aeiouwxy])?", word) or word.endswith("y"):
        endings += ["ed", "ing"]
    return "|".join(endings + [ending.upper() for ending in endings])


def without_ending(text: str) -> tuple[str, str]:
    """Where the last word's ending changes as it is inflected: the rest, and those endings."""
    if found := re.search(f"(?i)(?<=[{_CYRILLIC}]{{3}})[аеиоуыюяьй]\\Z", text):
        return text[: found.start()], f"(?:{_CYRILLIC_ENDING})?"
    if found := re.search(r"(?<=[A-Za-z]{3}[^\Waeiou\d])(?:y|ies)\Z", text):
        return text[: found.start()], "(?:[yY]|[iI][eE][sSdD])"
    if found := re.search(r"(?<=[a-z]{2}[^\Waeiou\d])e\Z", text):
        return text[: found.start()], "(?:[eE]|[iI][nN][gG])"
    if found := re.search(r"(?<=[A-Za-z]{3}[^\Wsiu\d])s\Z", text):
        return text[: found.start()], "[sS]?"
    return text, ""
