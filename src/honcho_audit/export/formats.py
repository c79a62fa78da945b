"""One drawer or card as Markdown, as a Denote-named Org file, or as JSON Lines."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from ..honcho import Drawer, InDrawer
from ..text import code_block, code_span, iso, mask, minute, nfc, safe_json, visible

EXPORT_VERSION = 1
_LONGEST_PART = 60
_NAMES = {
    "markdown": r"([^./]+)(?:\.card)?\.md",
    "jsonl": r"([^./]+)\.(?:jsonl|card\.json)",
    "org": r"\w+--([^./]+?)(?:_card)?\.org",
}
# Emacs looks for file-local variables only after the last form feed.
_ORG_END = "\n\f\n"


class Exported(InDrawer):
    id: str
    session: str | None
    level: str
    content: str
    created_at: datetime
    drawer_created_at: datetime | None
    messages: list[str]
    premises: list[str]
    source_message: str | None = None
    source_basis: str | None = None
    source_is_guess: bool = False

    @property
    def facts(self) -> dict[str, str | list[str] | bool | None]:
        return {
            "id": self.id,
            "level": self.level,
            **self.drawer._asdict(),
            # Only an observation that came from messages has a speaker.
            "speaker": self.observed if self.messages else None,
            "session": self.session,
            "created_at": iso(self.created_at),
            "source_messages": self.messages,
            "source_message": self.source_message,
            "source_basis": self.source_basis,
            "source_is_guess": self.source_is_guess,
            "premises": self.premises,
        }

    def labelled(self) -> Iterator[tuple[str, str]]:
        for name, value in self.facts.items():
            if value and name not in ("workspace", "observed"):
                yield name, visible(" ".join(value) if isinstance(value, list) else str(value))


def _slug(name: str) -> str:
    slug = re.sub(r"[\W_]+", "-", nfc(mask(name)).lower())
    return slug.encode()[:_LONGEST_PART].decode(errors="ignore").strip("-") or "x"


def file_name(drawer: Drawer, form: str, identifier: datetime) -> str:
    """Letters, digits and hyphens only. A name that had to change gets a hash, to stay distinct."""
    workspace, observer, observed = slugs = tuple(map(_slug, drawer))
    digest = hashlib.sha256(safe_json(drawer).encode()).hexdigest()[:10]
    if form == "org":
        title = f"{observer}-about-{observed}-{digest}"
        return f"{identifier:%Y%m%dT%H%M%S}--{title}__honcho_{workspace.replace('-', '')}.org"
    stem = "--".join(slugs if slugs == drawer else [*slugs, digest])
    return f"{stem}.{'md' if form == 'markdown' else 'jsonl'}"


def identity(drawer: Drawer, form: str) -> str | None:
    """The part of its files' names that is the same in every export."""
    return identity_in(file_name(drawer, form, datetime.min), form)  # noqa: DTZ901


def identity_in(name: str, form: str) -> str | None:
    """None for a file in another format."""
    found = re.fullmatch(_NAMES[form], name)
    return found[1] if found else None


def markdown(drawer: Drawer, _: datetime, rows: Iterable[Exported]) -> Iterator[str]:
    workspace, observer, observed = map(code_span, drawer)
    yield f"# {observer} about {observed}\n\nWorkspace {workspace}.\n"
    for row in rows:
        # In a fence the text needs no escapes, so grep finds it as it was stored.
        block = code_block(row.content, "text")
        facts = "".join(f"- {name}: {code_span(value)}\n" for name, value in row.labelled())
        yield f"\n## {minute(row.created_at)}\n\n{block}\n\n{facts}"


def _org_header(drawer: Drawer, identifier: datetime, *tags: str) -> str:
    workspace, observer, observed = map(_slug, drawer)
    return (
        f"#+title:      {observer} about {observed}\n#+date:       [{minute(identifier)}]\n"
        f"#+filetags:   :{':'.join(['honcho', workspace.replace('-', ''), *tags])}:\n"
        f"#+identifier: {identifier:%Y%m%dT%H%M%S}\n\n: workspace {visible(drawer.workspace)}\n"
        f": about {visible(drawer.observed)}\n"
    )


def _org_text(text: str) -> str:
    """Org reads nothing in a line that starts with a colon and a space."""
    return "".join(f": {line}\n" for line in visible(text, "\n\t").split("\n"))


def org(drawer: Drawer, identifier: datetime, rows: Iterable[Exported]) -> Iterator[str]:
    yield _org_header(drawer, identifier)
    for row in rows:
        facts = "".join(f":{name.upper()}: {value}\n" for name, value in row.labelled())
        text = _org_text(row.content)
        yield f"\n* [{minute(row.created_at)}]\n:PROPERTIES:\n{facts}:END:\n{text}"
    yield _ORG_END


def jsonl(_: Drawer, __: datetime, rows: Iterable[Exported]) -> Iterator[str]:
    for row in rows:
        yield (
            safe_json({"format_version": EXPORT_VERSION, **row.facts, "content": row.content})
            + "\n"
        )


def card_file_name(drawer: Drawer, form: str, identifier: datetime) -> str:
    """Never *.jsonl, in which programs expect observations alone."""
    stem, _, suffix = file_name(drawer, form, identifier).rpartition(".")
    return f"{stem}_card.org" if form == "org" else f"{stem}.card.{suffix.replace('jsonl', 'json')}"


def card(drawer: Drawer, identifier: datetime, lines: list[str], form: str) -> Iterator[str]:
    if form == "jsonl":
        yield (
            safe_json({"format_version": EXPORT_VERSION, **drawer._asdict(), "lines": lines}) + "\n"
        )
    elif form == "markdown":
        workspace, observer, observed = map(code_span, drawer)
        yield f"# {observer}'s card of {observed}\n\nWorkspace {workspace}.\n\n"
        yield code_block("\n".join(lines), "text") + "\n"
    else:
        yield _org_header(drawer, identifier, "card") + "\n* Peer card\n"
        yield _org_text("\n".join(lines)) + _ORG_END


WRITERS = {"markdown": markdown, "org": org, "jsonl": jsonl}
