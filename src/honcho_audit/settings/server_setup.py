"""The value that each of Honcho's two processes really has for a setting."""

from collections.abc import Iterator, Sequence
from dataclasses import field
from pathlib import Path
from urllib.parse import urlsplit

from ..honcho import as_flag
from ..honcho.server_keys import DEFAULT_EMBEDDER, DEFAULT_MODEL, EMBEDDER_PREFIX, MODEL_PREFIXES
from ..records import Record
from ..text import MASK
from .server import ServerFile

PROCESSES = ("api", "deriver")
EMBEDDINGS = "embeddings"
_TRANSPORTS = ("anthropic", "gemini", "openai")


class Service(Record):
    """One in a compose file."""

    name: str
    parts: frozenset[str]
    """Which of PROCESSES it runs."""
    environment: ServerFile
    env_files: Sequence[ServerFile]
    """The one that wins comes first."""
    mounts_env_file: bool
    on_host_network: bool
    missing_env_files: Sequence[Path] = ()


class GivenValue(Record):
    key: str
    value: str = field(repr=False)
    path: Path


class ModelPart(Record):
    """Something that calls a model."""

    name: str
    model: str
    is_default: bool
    transport: str
    address: str | None
    """Its host and port. None is the provider's own."""
    output_cap: int | None


class ServerSetup(Record):
    files: Sequence[ServerFile] = ()
    services: Sequence[Service] = ()

    def __bool__(self) -> bool:
        return bool(self.files or self.services)

    def service_of(self, process: str) -> Service | None:
        return next((service for service in self.services if process in service.parts), None)

    def layers(self, process: str) -> list[ServerFile]:
        """The one that wins comes first."""
        env_files = [file for file in self.files if not file.is_toml]
        tomls = [file for file in self.files if file.is_toml]
        if not (service := self.service_of(process)):
            return [*env_files, *tomls]
        # The image has config.toml and no .env. One that is mounted overrides the environment.
        mounted = env_files if service.mounts_env_file else []
        return [*mounted, service.environment, *service.env_files, *tomls]

    def given(self, key: str, process: str = "deriver") -> GivenValue | None:
        files = (file for file in self.layers(process) if key in file.values)
        return next((GivenValue(key, str(file.values[key]), file.path) for file in files), None)

    def text(self, key: str, process: str = "deriver") -> str | None:
        given = self.given(key, process)
        return given.value if given else None

    def number(self, key: str, process: str = "deriver") -> int | None:
        text = (self.text(key, process) or "").replace("_", "").removesuffix(".0")
        return int(text) if text.isdecimal() and len(text) < 12 else None

    def is_off(self, key: str) -> bool:
        return any(as_flag(self.text(key, process)) is False for process in PROCESSES)

    def every_value(self) -> Iterator[GivenValue]:
        """Also those that another file overrides."""
        files = [*(file for process in PROCESSES for file in self.layers(process)), *self.files]
        values = (
            GivenValue(k, str(v), file.path) for file in files for k, v in file.values.items()
        )
        return iter(dict.fromkeys(values))

    def model_parts(self) -> list[ModelPart]:
        """The parts that write text. Those that are turned off are left out."""
        switches = {"summaries": "SUMMARY_ENABLED", "dream": "DREAM_ENABLED"}
        return [
            self._part(name, prefix, "api" if name.startswith("chat") else "deriver")
            for name, prefix in MODEL_PREFIXES.items()
            if not self.is_off(switches.get(name.split()[0], ""))
        ]

    def embedder(self) -> ModelPart:
        return self._part(EMBEDDINGS, EMBEDDER_PREFIX, "deriver")

    def _part(self, name: str, prefix: str, process: str) -> ModelPart:
        model = self.text(f"{prefix}MODEL", process)
        transport = self.text(f"{prefix}TRANSPORT", process) or "openai"
        address = self.text(f"{prefix}OVERRIDES__BASE_URL", process)
        has_own_key = any(
            self.text(f"{prefix}OVERRIDES__{key}", process) for key in ("API_KEY", "API_KEY_ENV")
        )
        # A part with a key of its own gets a client of its own, as embeddings always do.
        if not (address or has_own_key or name == EMBEDDINGS) and transport in _TRANSPORTS:
            address = self.text(f"LLM_{transport.upper()}_BASE_URL", process)
        address = address or self.text(f"{transport.upper()}_BASE_URL", process)
        level_cap = self.number(prefix.replace("MODEL_CONFIG__", "MAX_OUTPUT_TOKENS"), process)
        return ModelPart(
            name=name,
            model=model or (DEFAULT_EMBEDDER if name == EMBEDDINGS else DEFAULT_MODEL),
            is_default=model is None,
            transport=transport,
            address=host_of(address) if address else None,
            output_cap=self.number(f"{prefix}MAX_OUTPUT_TOKENS", process)
            or (level_cap if name.startswith("chat") else None),
        )


def host_of(url: str) -> str:
    """Without a user, a password or a query, any of which may be a key."""
    try:
        parts = urlsplit(url if "//" in url else f"//{url}")
    except ValueError:
        return "?"
    # A password with a bare /, ? or # runs on past what was taken for the host.
    if "@" in parts.path + parts.query + parts.fragment:
        return MASK
    return parts.netloc.rpartition("@")[2] + parts.path.rstrip("/")
