"""One drawer as Markdown, as a Denote-named Org file, or as JSON Lines."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from datetime import datetime

from ..honcho import Drawer, InDrawer
from ..text import code_block, code_span, iso, mask, minute, nfc, safe_json, visible

EXPORT_VERSION = 1
_LONGEST_PART = 60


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

    @property
    def facts(self) -> dict[str, str | list[str] | None]:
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
            "premises": self.premises,
        }

    def labelled(self) -> Iterator[tuple[str, str]]:
        for name, value in self.facts.items():
            if value and name not in ("workspace", "observed"):
                yield name, visible(" ".join(value) if isinstance(value, list) else value)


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


def markdown(drawer: Drawer, _: datetime, rows: Iterable[Exported]) -> Iterator[str]:
    workspace, observer, observed = map(code_span, drawer)
    yield f"# {observer} about {observed}\n\nWorkspace {workspace}.\n"
    for row in rows:
        # In a fence the text needs no escapes, so grep finds it as it was stored.
        block = code_block(row.content, "text")
        facts = "".join(f"- {name}: {code_span(value)}\n" for name, value in row.labelled())
        yield f"\n## {minute(row.created_at)}\n\n{block}\n\n{facts}"


def org(drawer: Drawer, identifier: datetime, rows: Iterable[Exported]) -> Iterator[str]:
    workspace, observer, observed = map(_slug, drawer)
    yield (
        f"#+title:      {observer} about {observed}\n#+date:       [{minute(identifier)}]\n"
        f"#+filetags:   :honcho:{workspace.replace('-', '')}:\n"
        f"#+identifier: {identifier:%Y%m%dT%H%M%S}\n\n: workspace {visible(drawer.workspace)}\n"
        f": about {visible(drawer.observed)}\n"
    )
    for row in rows:
        facts = "".join(f":{name.upper()}: {value}\n" for name, value in row.labelled())
        # Org reads nothing in a line that starts with a colon and a space.
        text = "".join(f": {line}\n" for line in visible(row.content, "\n\t").split("\n"))
        yield f"\n* [{minute(row.created_at)}]\n:PROPERTIES:\n{facts}:END:\n{text}"
    # Emacs looks for file-local variables only after the last form feed.
    yield "\n\f\n"


def jsonl(_: Drawer, __: datetime, rows: Iterable[Exported]) -> Iterator[str]:
    for row in rows:
        yield (
            safe_json({"format_version": EXPORT_VERSION, **row.facts, "content": row.content})
            + "\n"
        )


WRITERS = {"markdown": markdown, "org": org, "jsonl": jsonl}
