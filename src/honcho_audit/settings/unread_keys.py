"""The keys in the server's files that Honcho does not read."""

from collections.abc import Iterator, Sequence

from ..honcho import server_keys as keys
from ..records import grouped
from ..text import listed
from .server_setup import PROCESSES, GivenValue, ServerSetup

Unread = tuple[GivenValue, str]
"""A value, and why it is not read."""


def unread_values(server: ServerSetup) -> Iterator[Unread]:
    in_use = {file.path for process in PROCESSES for file in server.layers(process)}
    passed_on = {key for service in server.services for key in service.environment.values}
    for given in server.every_value():
        key = given.key
        if keys.is_read(key):
            if given.path not in in_use and key not in passed_on and keys.is_honchos(key):
                yield given, f"no service has {given.path.name} as its env_file"
        elif release := keys.last_release_that_read(key):
            yield given, f"releases after {release} do not read it"
        elif (meant := keys.probably_meant(key)) and not server.given(meant):
            yield given, f"Honcho reads {meant}"


def reasons_for(unread: Sequence[Unread], most_keys: int = 3) -> list[str]:
    return [
        f"{listed((given.key for given, _ in alike), most_keys)} in {name}: {why}"
        for (name, why), alike in grouped(unread, lambda u: (u[0].path.name, u[1])).items()
    ]


def is_about_models(unread: Sequence[Unread]) -> bool:
    words = ("MODEL", "PROVIDER", "BASE_URL")
    return any(word in given.key for given, _ in unread for word in words)
