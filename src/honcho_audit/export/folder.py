"""The export folder. A manifest of hashes tells our untouched files from everyone else's."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from ..errors import AuditError, UsageError
from ..files import DRAFTS, append_file, is_input, replacing
from ..states import FileState
from .formats import EXPORT_VERSION

MANIFEST = ".honcho-audit-export.json"
# Each file is noted here before it is replaced, since a run may be killed before its manifest.
JOURNAL = ".honcho-audit-export.journal"


class _Keep(Exception):
    """Abandons a draft, and leaves the file as it is."""


class ExportFolder:
    def __init__(self, path: Path, scope: str) -> None:
        """`scope` names the filters that would change a file's contents."""
        self.path, self.scope = path, scope
        self.hashes: dict[str, str] = {}
        manifest = path / MANIFEST
        try:
            path.mkdir(parents=True, exist_ok=True)
            if manifest.is_symlink():
                raise ValueError
            if manifest.exists():
                self._read_manifest(json.loads(manifest.read_bytes()))
            self._resume()
        except OSError as error:
            raise AuditError(
                f"Cannot use {path}: {error.strerror}.", "Name another folder."
            ) from None
        except (ValueError, LookupError, TypeError):
            raise UsageError(f"{manifest} is damaged.", "Export to another folder.") from None

    def _read_manifest(self, manifest: dict[str, object]) -> None:
        if manifest["format_version"] != EXPORT_VERSION:
            raise UsageError(f"{self.path} is from a later release.", "Upgrade honcho-audit.")
        if manifest["scope"] != self.scope:
            raise UsageError(
                f"{self.path} holds an export with another tenant, -s, --since or --until.",
                "Export to another folder, so that a part does not replace the whole.",
            )
        if not isinstance(files := manifest["files"], dict):
            raise TypeError
        self.hashes = files

    def _resume(self) -> None:
        """After a run that was killed. The manifest is there from the start, to fix the scope."""
        for draft in self.path.glob(DRAFTS):
            draft.unlink(missing_ok=True)
        self.save_manifest()

    def _take_over_journal(self) -> None:
        journal = self.path / JOURNAL
        if journal.is_symlink():
            raise ValueError
        if journal.exists():
            for line in journal.read_text("utf-8", "replace").splitlines():
                digest, _, name = line.partition(" ")
                is_news = self.hashes.get(name) != digest and _is_plain(self.path, name)
                if is_news and _hash_of(self.path / name) == digest:
                    self.hashes[name] = digest

    def names(self) -> list[str]:
        """The files of earlier exports that are still here."""
        return [name for name in self.hashes if _is_plain(self.path, name)]

    def remove(self, name: str) -> bool:
        """Only a file that nobody has edited."""
        path = self.path / name
        if is_input(path) or _hash_of(path) != self.hashes[name]:
            return False
        path.unlink()
        del self.hashes[name]
        return True

    def write(self, name: str, pieces: Iterable[str]) -> FileState:
        path, digest, state = self.path / name, hashlib.sha256(), FileState.WRITTEN
        if path.is_symlink() or is_input(path) or (path.exists() and not path.is_file()):
            return FileState.KEPT
        try:
            with replacing(path) as stream:
                for piece in pieces:
                    stream.write(piece)
                    digest.update(piece.encode())
                # Looked at last, so that an edit made during a long export is seen too.
                if (present := _hash_of(path)) == digest.hexdigest():
                    state = FileState.UNCHANGED
                elif present not in (None, self.hashes.get(name)):
                    state = FileState.KEPT
                if state is not FileState.WRITTEN:
                    raise _Keep
                append_file(self.path / JOURNAL, f"{digest.hexdigest()} {name}\n")
        except _Keep:
            pass
        if state is not FileState.KEPT:
            self.hashes[name] = digest.hexdigest()
        return state

    def save_manifest(self) -> None:
        self._take_over_journal()
        files = dict(sorted(self.hashes.items()))
        manifest = {"format_version": EXPORT_VERSION, "scope": self.scope, "files": files}
        with replacing(self.path / MANIFEST) as stream:
            json.dump(manifest, stream, indent=2)
            stream.write("\n")
        (self.path / JOURNAL).unlink(missing_ok=True)


def _is_plain(folder: Path, name: str) -> bool:
    """A file right in the folder, whatever an edited manifest says."""
    path = folder / name
    return path.name == name and path.is_file() and not path.is_symlink()


def _hash_of(path: Path) -> str | None:
    if not path.exists():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
