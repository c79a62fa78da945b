"""Connection strings. No message here repeats one, since it may hold a password."""

import re
from dataclasses import field
from os import environ, path
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from sqlalchemy.engine import make_url
from sqlalchemy.exc import ArgumentError

from ...errors import UsageError
from ...records import Record

_DEFAULTS = {
    "connect_timeout": 10,
    "fallback_application_name": "honcho-audit",
    # A peer that vanishes is noticed within half a minute instead of hours.
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}
# For the embedded server, so that no PG* variable or service can fill these in. PGHOSTADDR would
# send the dump loader's writes to the user's server, and the others would be refused.
_PINNED = {
    "hostaddr": "",
    "options": "",
    "replication": "false",
    "target_session_attrs": "any",
    "requirepeer": "",
    "require_auth": "",
    "channel_binding": "disable",
    "gssencmode": "disable",
    "sslmode": "disable",
    "sslcertmode": "disable",
    "sslnegotiation": "postgres",
    "sslrootcert": "",
}
# Prisma's and Supabase's settings for a client's own pool. One plain connection needs none.
_POOL_PARAMETERS = (
    "pgbouncer", "connection_limit", "pool_timeout", "socket_timeout", "statement_cache_size",
    "max_connection_lifetime", "max_idle_connection_lifetime", "supa", "workaround",
)  # fmt: skip
_BEFORE_PARAMETERS = re.compile(
    r"[\w+]+://(?:[^/?@]*@)?(?:\[[^\]]*\]|[^/?@:]*)(?::\d+)?(?:/[^?@]*)?\?(?=\w+=)"
)


class Target(Record):
    """Where to connect, as libpq's keywords."""

    keywords: dict[str, Any] = field(repr=False)
    embedded: bool = False
    schema: str | None = None
    """From the `schema=` of a Prisma URL."""

    def value(self, keyword: str) -> str:
        variable = {"dbname": "PGDATABASE"}.get(keyword, f"PG{keyword.upper()}")
        return str(self.keywords.get(keyword) or environ.get(variable, ""))

    @property
    def address(self) -> str:
        host = self.value("host") or self.value("hostaddr") or "the local socket"
        return host if host.startswith("/") else f"{host}:{self.value('port') or 5432}"

    @property
    def label(self) -> str:
        return f"database {self.value('dbname') or self.value('user')} at {self.address}"

    def files(self) -> list[Path]:
        """Those that libpq may read."""
        named = map(self.value, ("passfile", "servicefile", "sslcert", "sslkey", "sslrootcert"))
        usual = map(path.expanduser, ("~/.pgpass", "~/.pg_service.conf"))
        return [Path(name) for name in (*named, *usual) if name]

    def without_password(self, text: str) -> str:
        password = self.value("password")
        return text.replace(password, "[masked]") if password else text

    def connect(self, **options: Any) -> psycopg.Connection[Any]:
        keywords: dict[str, Any] = _DEFAULTS | self.keywords | {"client_encoding": "UTF8"}
        if self.embedded:
            known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
            keywords |= {name: value for name, value in _PINNED.items() if name in known}
        return psycopg.connect(make_conninfo(**keywords), prepare_threshold=None, **options)


def parse_dsn(dsn: str, origin: str) -> Target:
    dsn = dsn.strip()
    try:
        keywords = _url_keywords(dsn) if re.match(r"[\w+]+://", dsn) else conninfo_to_dict(dsn)
        schema = keywords.pop("schema", None)
        make_conninfo(**keywords)
    except (ArgumentError, ValueError, psycopg.Error) as error:
        raise _refusal(dsn, origin, str(error)) from None
    return Target(keywords, schema=str(schema) if schema else None)


def _refusal(dsn: str, origin: str, complaint: str) -> UsageError:
    subject = f"The connection string from {origin}"
    if re.match(r"""(?:export +)?[A-Z_]+ *= *["']?[\w+]+://""", dsn):
        return UsageError(f"{subject} starts with a variable's name.", "Give only its value.")
    unknown = re.match(r'invalid connection option "([\w.-]{1,40})"', complaint)
    # The rest of a password that lacks its quoting can look like a parameter.
    if not unknown or re.search(r"://.*\?.*@", dsn):
        return UsageError(
            f"{subject} is not a Postgres URL or keyword list.",
            "Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any @ in the password "
            "as %40, and only parameters that libpq knows. For a dump file, use --dump.",
        )
    if re.search(rf"password\s*=\s*[^'\s&]*[\s&]+{re.escape(unknown[1])}\s*=", dsn):
        return UsageError(
            f"{subject} has an unknown parameter right after its password.",
            "Remove it. If it is part of the password, percent-encode that in a URL, or put it "
            "in single quotes in a keyword list.",
        )
    return UsageError(
        f"{subject} has an unknown parameter, {unknown[1]}.",
        "Remove it, or use libpq's name for it, such as sslmode or connect_timeout.",
    )


def _url_keywords(dsn: str) -> dict[str, Any]:
    # SQLAlchemy would take an @ in a parameter, as in Azure's user=me@server, to end a password.
    if address := _BEFORE_PARAMETERS.match(dsn):
        dsn = address[0] + dsn[address.end() :].replace("@", "%40")
    url = make_url(dsn)
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise ValueError("another database")
    if "@" in f"{url.host}{url.database}":
        raise ValueError("part of the password was read as the host")
    keywords: dict[str, Any] = url.translate_connect_args(username="user", database="dbname")
    if "host" in keywords:
        keywords["host"] = unquote(keywords["host"])
    query = {name: ",".join(values) for name, values in url.normalized_query.items()}
    return keywords | {name: query[name] for name in query if name not in _POOL_PARAMETERS}
