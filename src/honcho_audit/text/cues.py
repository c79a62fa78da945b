"""Everyday words that change what a sentence claims."""

import re

PARTNER = r"spouse|wife|husband|partner|married|fianc\w+|(?:boy|girl)friend"
RELATIVE = (
    rf"{PARTNER}|(?:grand|step)?(?:mother|father|son|daughter|child|parent)s?|children|kids?|mum"
    r"|mom|dad|brothers?|sisters?|siblings?|aunt|uncle|cousin|niece|nephew|friends?|neighbou?r"
    r"|colleague|co-?worker|boss|mentor|roommate|dog|cat|pet"
)
ASSENT = re.compile(
    r"(?i)\b(?:y(?:es|eah|ep|up)|ok(?:ay)?|sure|fine|good|great|perfect|right|correct|exactly|true"
    r"|agree\w*|approv\w*|deal|done|lovely|nice|cool|brilliant|excellent|awesome|absolutely"
    r"|definitely|indeed|alright|lgtm|thanks?|sounds|makes sense|why not|works|let'?s|will do|on it"
    r"|go (?:ahead|on|with|for)|(?:do|like|love|take|try|ship|use|want) (?:it|that|this|so|those)"
    r"|please do|first|second|third|former|latter|option|both|same|too|all of|that'?s|that one"
    r"|s[ií]|sim|oui|ja|vale|claro|d'accord|genau|да)\b|\+1|👍|✅|ㅇㅇ|ㅇㅋ|좋|그래|네|응|はい|うん|了解|可以|好|对"
)

NEGATION = re.compile(r"(?i)\b(?:no|not|never|cannot|unable|without)\b|n't\b")
_DISSENT = re.compile(
    r"(?i)\W*(?:(?:no|nope|nah|never|don't|do not|please don't|not (?:that|now|this|really)"
    r"|nein|non|não|нет)\b(?! (?:problem|worr|objection|doubt|mind|complaint))"
    r"|아니|안 ?돼|싫|하지 ?마|いいえ|不要|不行)"
    r"(?:,? thank(?:s| you))?"
)


def is_refusal(reply: str) -> bool:
    """It opens with a no. In "No, go ahead" that answers "Do you mind?"."""
    opening = _DISSENT.match(reply)
    rest = reply[opening.end() :] if opening else ""
    return bool(opening) and (not ASSENT.search(rest) or bool(NEGATION.search(rest)))
