"""Databases written by real Honcho servers. They are kept outside the repository."""

import gzip
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from honcho_audit.sources.database.embedded import install_directory

FOLDER = Path(os.getenv("HONCHO_AUDIT_TEST_CORPUS") or Path(__file__).parents[2] / "shared/corpus")
ANSWERS = {
    path.name.removesuffix(".expected.json"): json.loads(path.read_text())
    for path in sorted(FOLDER.glob("*.expected.json"))
}
if not ANSWERS and "corpus" in os.getenv("HONCHO_AUDIT_TEST_REQUIRE", ""):
    raise FileNotFoundError(f"the corpus is required, and {FOLDER} has none")

needs_corpus = pytest.mark.skipif(not ANSWERS, reason=f"no corpus at {FOLDER}")


def having(key):
    return [name for name, answers in ANSWERS.items() if key in answers]


def dump(name):
    return FOLDER / ANSWERS[name]["dump"]


def restore(name, database, *, whole=False):
    """Runs the dump's own SQL, so the tables, types and indexes are Honcho's."""
    binaries, path = install_directory() / "bin", dump(name)
    if path.suffix == ".gz":
        script = gzip.decompress(path.read_bytes())
    else:
        script = subprocess.check_output([binaries / "pg_restore", "--no-owner", "-f", "-", path])
    if not whole:
        # The embedded server lacks the extensions behind 3.6's text indexes, and its pgvector
        # build crashes on processors without AVX-512.
        optional = rb"^(CREATE|COMMENT) .*(hnsw|pg_trgm|btree_gin|gin .(tenant_id|workspace)).*$"
        script = re.sub(optional, b"", script, flags=re.MULTILINE)
    # Servers before 17 lack this setting.
    script = script.replace(b"SET transaction_timeout = 0;", b"")
    psql = [binaries / "psql", "-X", "-q", "-v", "ON_ERROR_STOP=1", "-d", database.dsn]
    subprocess.run(psql, input=script, stdout=subprocess.DEVNULL, check=True)
    return database.as_reader(ANSWERS[name]["schema"])
