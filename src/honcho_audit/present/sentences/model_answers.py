"""What the deriver's model answered, and what may have held it back."""

from ...honcho.model_answers import ModelAnswer
from ...states import AnswerEnd
from ...text import counted

FAULTS = {
    AnswerEnd.CUT: "were cut at the output cap",
    AnswerEnd.NONE: "had no token, as when the provider rejects the request's format",
    AnswerEnd.UNUSABLE: "were long and gave no fact: not the JSON that Honcho asks for, or all "
    "hidden reasoning",
}
_JSON_MODE = "Set DERIVER_MODEL_CONFIG__STRUCTURED_OUTPUT_MODE to json_object, or try another model"
REMEDIES = {
    AnswerEnd.CUT: "Raise DERIVER_MODEL_CONFIG__MAX_OUTPUT_TOKENS, or have the model think less",
    AnswerEnd.NONE: _JSON_MODE,
    AnswerEnd.UNUSABLE: _JSON_MODE,
}


def told(answer: ModelAnswer) -> str:
    tokens, facts = counted(answer.tokens, "token"), counted(answer.facts, "fact")
    what = {
        AnswerEnd.GAVE_FACTS: f"was whole, with {facts}",
        AnswerEnd.EMPTY: "was short and whole, with no fact: it found nothing to note",
        AnswerEnd.CUT: f"was cut at its cap of {tokens}, after {facts}",
        AnswerEnd.NONE: "had no token, as when the provider rejects the request's format",
        AnswerEnd.UNUSABLE: f"had {tokens} and no fact that Honcho could parse, unless those "
        "were hidden reasoning",
    }[answer.end]
    return f"The model's answer for its batch {what} ({answer.place})."


def instructed(layer: str, excerpt: str) -> str:
    return f"Today the {layer}'s custom_instructions tell the deriver: “{excerpt}”"
