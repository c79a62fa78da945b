"""How large a dump may be, and the refusals that its readers share."""

from ...errors import AuditError

REDUMP = "Dump it again with pg_dump -Fc; under Docker, use `docker exec` without -t."

CHUNK = 2**18

MAX_LINE_BYTES = 16 * 2**20
MAX_UNPACKED_BYTES = 256 * 2**30
# Apart from its rows, a real dump holds only its schema.
MAX_SCRIPT_BYTES = 64 * 2**20
# Real rows shrink about tenfold. A small dump may do better, and costs little to unpack.
MAX_RATIO, ANY_RATIO_BYTES = 1000, 32 * 2**20
MAX_LAYERS = 4
MAX_FILES = 100_000
# Each table or partition that is loaded costs a statement of its own.
MAX_TABLES = 20_000


def over(what: str, limit: int) -> AuditError:
    return too_many(what, f"{limit // 2**20:,} MiB")


def too_many(what: str, limit: str) -> AuditError:
    return AuditError(
        f"The dump is over the limit for {what}, {limit}.",
        "Dump only Honcho's schema (pg_dump -n), or restore it yourself and use --dsn.",
    )


def check_size(unpacked: int, packed: int) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise over("unpacked size", MAX_UNPACKED_BYTES)
    if unpacked > max(ANY_RATIO_BYTES, MAX_RATIO * packed):
        raise AuditError(
            f"The dump is over the limit for unpacked size, {MAX_RATIO:,} times its own.",
            "If you trust it, unpack it yourself and pipe it into --dump -.",
        )


def truncated(sign: str) -> AuditError:
    return AuditError(f"The dump is truncated: {sign}.", REDUMP)


def damaged(where: str, sign: str) -> AuditError:
    return AuditError(f"The dump is damaged at {where}: {sign}.", REDUMP)


def several(dumps: str) -> AuditError:
    return AuditError(
        f"The file holds several {dumps}, one after another.",
        "Give one dump; write it with > and not >>.",
    )


def foreign() -> AuditError:
    return AuditError(
        "This file is not a Postgres dump.", "Give a file from pg_dump or pg_dumpall."
    )
