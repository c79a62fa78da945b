"""What the clients' names for sessions and peers say about who is talking.

The patterns are Postgres regular expressions. Hermes and older OpenClaw name a direct chat after
the gateway's key, `agent:<profile>:<platform>:dm:<chat>[:<thread>]`, with hyphens for the colons.
"""

# The bot and its platform. One person has a chat id of their own for each.
CHANNEL = r"^(agent-.+?)-(?:dm|direct)-."
# These make up an id for each conversation, so two ids need not be two people.
WITHOUT_ACCOUNTS = r"-(?:api|api[_-]server|webhook|web|webui|webchat|local|cli|tui|desktop|cron)$"
# Up to the chat id. Slack may put its team first, and iMessage the service.
BEFORE_CHAT = r"^-(?:dm|direct)-(?:[TE][A-Z0-9]{6,}-(?=[DUW])|(?:iMessage|SMS|any)-)?"
# A thread may follow the first part that looks like an id. The group is what stays.
AFTER_CHAT = r"(^\d+(?=-\d+$)|(?:^|-)(?:(?=[^-]*\d)[^-]{5,}|[^-]{16,}))-.*"
# The peers that a client writes to when it cannot tell who sent a message.
CATCH_ALL = r"^(?:owner|user|user-(?:default|agent)-.+)$"
