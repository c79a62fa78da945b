"""The settings by which a plugin's user, who cannot edit its calls, changes what it does."""

from collections.abc import Sequence

from ...honcho import Client, Drawer

_MEMBER_SETTINGS = {
    ("claude-honcho", "agent", "observe_others"): 'observationMode to "directional"',
    ("grok", "agent", "observe_others"): 'observationMode to "directional"',
    ("hermes", "agent", "observe_others"): "observation.ai.observeOthers to true",
    ("hermes", "agent", "observe_me"): "observation.ai.observeMe to true",
    ("hermes", "user", "observe_others"): "observation.user.observeOthers to true",
    ("hermes", "user", "observe_me"): "observation.user.observeMe to true",
    ("opencode", "agent", "observe_me"): "agentObserveMe to true",
    ("kilo", "agent", "observe_me"): "agentObserveMe to true",
    ("openclaw", "user", "observe_others"): "ownerObserveOthers to true",
}
_PICKS_THE_DRAWER = {
    "claude-honcho": "observationMode",
    "grok": "observationMode",
    "dsh": "observationMode",
    "hermes": "observation.ai.observeOthers",
}
_CLAUDE_RESET = (
    "Version 0.2.2 sets observe_me false for its agent whenever a session starts, so upgrade it."
)


def how_to_read(client: Client, drawer: Drawer, instead: Sequence[Drawer]) -> str:
    """`instead` are the drawers about the same peer that this plugin reads now."""
    if client.schema > 1:
        return (
            f"Under config schema 2, {client.name} has no setting that reads {drawer}; that takes "
            "a hook of your own."
        )
    if client.kind == "claude-honcho" and drawer.is_own and drawer.observer == client.agent:
        return (
            f'For {client.name}, add "assistantContext" to injection.perTurn in {client.path}. '
            + _CLAUDE_RESET
        )
    if (
        client.kind == "kilo"
        and drawer.observer == client.agent
        and drawer.observed in client.users
    ):
        return f'For {client.name}, set observationMode to "directional" in {client.path}.'
    if client.kind == "kilo" and drawer.is_own and drawer.observer in (client.agent, *client.users):
        return f'For {client.name}, set recallMode to "hybrid" in {client.path}.'
    if instead and drawer.observed != client.agent and client.kind in _PICKS_THE_DRAWER:
        copy = " `audit plan` copies the past into the one that it reads." if drawer.is_own else ""
        return (
            f"{client.name} reads one drawer about {drawer.observed}, which "
            f"{_PICKS_THE_DRAWER[client.kind]} in {client.path} picks. Switching would only lose "
            f"{instead[0]}.{copy}"
        )
    return f"{client.name} has no setting that reads {drawer}; that takes a hook of your own."


def how_to_turn_on(client: Client, peer: str, setting: str) -> str:
    """Empty unless the plugin sets up that peer."""
    role = "agent" if peer == client.agent else "user" if peer in client.users else ""
    # Under schema 2 the settings below are gone, and observe_me is on already.
    if client.schema > 1:
        return ""
    if client.kind in ("omp", "kilo") and (role, setting) == ("agent", "observe_others"):
        return f'For new sessions, set observationMode to "directional" in {client.path} too.'
    if (client.kind, role, setting) == ("pi", "agent", "observe_me"):
        return f"{client.name} turns this off in each session that it starts."
    if (client.kind, role, setting) == ("cursor", "agent", "observe_me"):
        return f"{client.name} undoes this whenever a session starts."
    if own := _MEMBER_SETTINGS.get((client.kind, role, setting)):
        also = " That also makes it read the new drawer, and not the user's own."
        return (
            f"{client.name} sets up new sessions itself, and may undo this: set {own} in "
            f"{client.path} too.{also if (role, setting) == ('agent', 'observe_others') else ''}"
        )
    is_reset = (client.kind, role, setting) == ("claude-honcho", "agent", "observe_me")
    return f"{client.name} may undo this. {_CLAUDE_RESET}" if is_reset else ""
