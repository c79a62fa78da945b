"""The deriver may keep a password and drop the word for it. Its message still has both."""

from collections.abc import Collection

from ..text import Quoter
from .audit import Audit, quoter_of
from .rows import Link, Message


def learn_from_messages(audit: Audit, quoter: Quoter, observation_ids: Collection[str]) -> None:
    if observation_ids:
        links = audit.db.rows("trace/links_of_observations", Link, ids=list(observation_ids))
        ids = list({link.message for link in links})
        for message in audit.db.stream("messages_by_id", Message, ids=ids):
            quoter.learn(message.content)


def let_a_secret_through(audit: Audit) -> bool:
    """Whether a quoted text has a value that a later row, or its message, shows to be secret."""
    quoter = quoter_of(audit)
    learn_from_messages(audit, quoter, quoter.suspect_ids)
    return quoter.showed_a_secret
