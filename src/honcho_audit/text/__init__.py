"""Matching, masking and wording of text."""

from .byte_filters import byte_hints
from .credentials import MASK, find_credentials, mask, mask_stored, mask_strictly
from .folding import nfc
from .matching import Needle
from .quoting import Quote, Quoter
from .safety import code_block, code_span, safe_json, safe_json_document, visible
from .term_patterns import literal
from .times import parse_day, parse_duration, parse_moment, stored_time
from .words import command, counted, duration, iso, listed, minute, named, second, tallied
