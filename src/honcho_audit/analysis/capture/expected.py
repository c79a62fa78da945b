"""Whether a transcript's client was told to save nothing."""

from collections.abc import Sequence
from pathlib import Path

from ...honcho import Client
from ...sources.stores.discovery import StoreFile, Transcript

_SAVERS = {
    Transcript.CLAUDE_CODE: ("claude-honcho", "hook"),
    Transcript.CODEX: ("codex",),
    Transcript.HERMES: ("hermes",),
    Transcript.LETTA_CODE: (),
    Transcript.OPENCLAW: ("openclaw",),
    Transcript.OPENCODE: ("opencode",),
}


def saves(client: Client, transcript: Transcript | None) -> bool:
    return client.stores and transcript is not None and client.kind in _SAVERS[transcript]


def opted_out(file: StoreFile, clients: Sequence[Client]) -> list[Client]:
    """The clients whose saveMessages is false, if no other could have saved this transcript."""
    kinds = _SAVERS[file.transcript] if file.transcript else ()
    savers = [client for client in clients if client.kind in kinds]
    if file.transcript is Transcript.HERMES:
        savers = _of_profile(file.path.resolve().parent, savers)
    return [] if any(c.stores for c in savers) else [c for c in savers if c.opted_out]


def _of_profile(folder: Path, savers: list[Client]) -> list[Client]:
    """Each of Hermes's profiles has its transcripts in a folder of its own."""
    profile = f"hermes_{folder.name}" if folder.parent.name == "profiles" else "hermes"
    beside = [client for client in savers if client.path.resolve().parent == folder]
    own = [client for client in beside or savers if client.name == profile]
    return own or (savers if profile == "hermes" else beside)
