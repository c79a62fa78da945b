"""One pass over the messages for the checks that compare texts word for word."""

from datetime import timedelta

from .audit import Audit, once

MARGIN = timedelta(days=1)
"""How long before --since the first of two equal texts may stand."""
MOST = 200_000


@once
def repeated_texts(audit: Audit) -> list[int] | None:
    """The fingerprints of the texts that occur twice. None if they are too many to be of use."""
    found = audit.db.column("checks/repeated_texts", margin=MARGIN, most=MOST)
    return found if len(found) < MOST else None
