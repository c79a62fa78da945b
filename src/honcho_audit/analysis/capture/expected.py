"""Which turns of a transcript its client never meant to send."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...honcho import Client
from ...honcho.dropped import claude_honcho_drops, hermes_drops
from ...sources.stores import hermes_db
from ...sources.stores.discovery import StoreFile
from ...sources.stores.model import Entry, Item


def _is_of_hermes(file: StoreFile) -> bool:
    return file.reader is hermes_db.read_sqlite


def opted_out(file: StoreFile, clients: Sequence[Client]) -> list[Client]:
    """The clients whose saveMessages is false, if no other could have saved this transcript."""
    if _is_of_hermes(file):
        savers = [client for client in clients if client.kind == "hermes"]
        # Each profile has its transcripts in a folder of its own.
        folder = file.path.resolve().parent
        profile = f"hermes_{folder.name}" if folder.parent.name == "profiles" else "hermes"
        beside = [client for client in savers if client.path.resolve().parent == folder]
        if own := [client for client in beside or savers if client.name == profile]:
            savers = own
        elif profile != "hermes":
            savers = beside
    else:
        savers = [client for client in clients if client.kind in ("claude-honcho", "hook")]
    return [] if any(c.stores for c in savers) else [c for c in savers if c.opted_out]


def items_of(file: StoreFile) -> Iterator[Item]:
    """With the turns that a client drops marked as not expected."""
    of_hermes, dropping = _is_of_hermes(file), False
    drops = hermes_drops if of_hermes else claude_honcho_drops
    for item in file.items():
        if not (isinstance(item, Entry) and item.kind == "speech"):
            yield item
            continue
        dropping = drops(item.text) if item.role == "user" else dropping and of_hermes
        yield replace(item, expected=False) if dropping else item
