"""What Honcho's plugins set on purpose."""

from collections.abc import Sequence

from .client import Client
from .drawer import Reader


def self_observers(clients: Sequence[Client], readers: Sequence[Reader]) -> set[tuple[str, str]]:
    """The (workspace, peer) pairs that lack observe_others by design, under config schema 2.

    A peer that something else asks about others still needs it.
    """
    asked = {(r.workspace, r.observer) for r in readers if r.observer != r.observed}
    asked |= {
        (client.workspace, observer)
        for client in clients
        for observer, observed in client.named_reads()
        if observer and observer != observed
    }
    return {
        (client.workspace, peer)
        for client in clients
        if client.schema > 1 and client.workspace and client.reads
        for peer in filter(None, (client.agent, *client.users))
        if asked.isdisjoint([(client.workspace, peer), (None, peer)])
    }
