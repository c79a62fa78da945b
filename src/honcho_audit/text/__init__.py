"""Matching, masking and wording of text."""

from .credentials import MASK, find_credentials, mask, mask_strictly
from .matching import Needle, byte_hints, literal, nfc
from .quoting import Quote, Quoter
from .safety import code_block, code_span, safe_json, safe_json_document, visible
from .times import parse_day, parse_duration, parse_moment, stored_time
from .words import command, counted, duration, iso, listed, minute, named, second, tallied
