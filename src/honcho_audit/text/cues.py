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
LIKEWISE = re.compile(
    r"(?i)\b(?:too|also|same|likewise|as well|both|either|neither|so (?:do|am|have) i)\b"
)
# An observation with one of these claims only that its peer heard something, or answered it.
REPORTING = re.compile(
    r"(?i)\b(?:agree|accept|approv|acknowledg|cho(?:se|os)|confirm|declin|opt(?:ed|s)|pick|reject"
    r"|select|turned down|thank"
    r"|(?:was|is|been) (?:told|given|shown|sent|asked|advised|informed|offered|reminded|warned)\b"
    r"|the (?:assistant|agent|user|ai)\b)"
    r"|^(?:\S+ ){1,4}(?:learn|receiv|heard|know|underst[ao]|aware)"
)
_OPENING_WORDS = 3


def opens_with_yes(reply: str) -> bool:
    opening = " ".join(reply.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS])
    return bool(ASSENT.search(opening)) and not NEGATION.match(opening)
