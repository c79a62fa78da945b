"""The server's settings are read at all, and give each part what its owner meant."""

import re
from collections.abc import Iterator

from ..analysis import Audit, quoter_of, work_units
from ..analysis.ledger.logged import logged_entries
from ..honcho import server_keys as keys
from ..honcho.log_digest import Occurrence
from ..records import grouped
from ..settings.server_setup import PROCESSES, ModelPart, ServerSetup, host_of
from ..settings.unread_keys import is_about_models, reasons_for, unread_values
from ..states import BalanceState, MemoryStage
from ..text import counted, listed
from .balance import Balance, Balances, Weight, broken_if, share, step
from .quoting import complaint_lines

BASIS = "Honcho's source"
_FAR_OFF = 8
_MUST_AGREE = ("DB_CONNECTION_URI", "DB_SCHEMA", "EMBED", "VECTOR_STORE_", "NAMESPACE")
_LOOPBACK = re.compile(r"(?:localhost|127\.[\d.]+|\[::1\])(?:[:/]|$)")
_FAILED_TO_CONNECT = re.compile(r"(?i)connect(?:ion)?[ _]?(?:error|refused)|connection attempts")


def _logged(audit: Audit, pattern: re.Pattern[str]) -> list[Occurrence]:
    found = logged_entries(audit).complaints
    wordings = {occurrence.complaint for occurrence in found}
    matching = {c for c in wordings if pattern.search(f"{c.text} {c.reason}")}
    return [occurrence for occurrence in found if occurrence.complaint in matching]


def _failures_of(audit: Audit, model: str) -> list[Occurrence]:
    """Only if something failed for good, since one attempt may fail anywhere."""
    found = _logged(audit, re.compile(re.escape(model)))
    gave_up = any(o.complaint.is_error for o in logged_entries(audit).complaints)
    return found if gave_up else []


def _names(parts: list[ModelPart]) -> str:
    """'summaries, dreams and 4 chat levels'."""
    names = []
    for kind, alike in grouped(parts, lambda part: part.name.split()[0]).items():
        plural = "dreams" if kind == "dream" else f"{len(alike)} chat levels"
        names.append(plural if alike[1:] else alike[0].name.replace("deriver", "the deriver"))
    return listed(names, len(names))


def models(audit: Audit, server: ServerSetup) -> Balances:
    parts = server.model_parts()
    left = [part for part in parts if part.is_default]
    chosen = [part for part in parts if not part.is_default]
    failures = _failures_of(audit, keys.DEFAULT_MODEL) if left else []
    # With OpenAI itself, the default model is as good a choice as any.
    astray = [p for p in left if p.address or not server.text("LLM_OPENAI_API_KEY")]
    state = BalanceState.OK
    if chosen and (astray or failures):
        state = broken_if(failures)
    where = "at " + listed(dict.fromkeys(part.address or "OpenAI" for part in left), 2)
    first = keys.MODEL_PREFIXES[left[0].name] if left else ""
    yield Balance(
        stage=MemoryStage.SETTINGS,
        what="Each part has the model that its owner meant",
        expected="a model for each part"
        + (f"; the settings name one for {_names(chosen)}" if chosen and left else ""),
        seen=f"{share(len(left), len(parts), 'part')} ask for the default, {keys.DEFAULT_MODEL}, "
        f"{where}."
        if left
        else f"All {len(parts)} name one.",
        state=state,
        basis=BASIS,
        evidence=complaint_lines(audit, failures, 1),
        summary=f"{share(len(left), len(parts), 'part')} use the default model, {where}",
        cause=f"No model is set for {_names(left)}, so Honcho asks for {keys.DEFAULT_MODEL} {where}"
        + (", and fails." if failures else ", which may not have it."),
        step=step(f"Give each of those parts a model, starting with {first}MODEL."),
        weight=Weight.CAUSE if failures else Weight.USUAL,
    )


def addresses(audit: Audit, server: ServerSetup) -> Balances:
    parts = [*server.model_parts(), server.embedder()]
    refused = _logged(audit, _FAILED_TO_CONNECT)
    services = [s for s in server.services if not s.on_host_network]
    local = [part for part in parts if _LOOPBACK.match(part.address or "")]
    if services and local and any(o.complaint.is_error for o in refused):
        yield _address_balance(
            local,
            f"{local[0].address}, which in a container is the container itself",
            "Name the host instead, such as host.docker.internal.",
            complaint_lines(audit, refused, 1),
        )
    shared = server.text("LLM_OPENAI_BASE_URL")
    astray = [p for p in parts if shared and not p.address and p.transport == "openai"]
    # A model that was left at its default has a balance of its own.
    if astray := [part for part in astray if not part.is_default or part is parts[-1]]:
        errors = [o for o in logged_entries(audit).complaints if o.complaint.is_error]
        yield _address_balance(
            astray,
            "OpenAI itself, since LLM_OPENAI_BASE_URL does not apply to embeddings or to a part "
            "with its own key",
            "If that is not meant, set OVERRIDES__BASE_URL in that part's MODEL_CONFIG.",
            complaint_lines(audit, errors, 1),
        )


def _address_balance(parts: list[ModelPart], where: str, fix: str, errors: list[str]) -> Balance:
    return Balance(
        stage=MemoryStage.SETTINGS,
        what="Each part calls the address that its owner meant",
        expected="each part reaches your model server",
        seen=f"The calls of {_names(parts)} go to {where}.",
        state=broken_if(errors),
        basis=BASIS,
        evidence=errors,
        summary=f"the calls of {_names(parts)} go to {where.partition(',')[0]}",
        cause=f"The calls of {_names(parts)} go to {where}.",
        step=step(fix),
        weight=Weight.CAUSE if errors else Weight.REMARK,
    )


def unread_keys(audit: Audit, server: ServerSetup) -> Balances:
    unread = list(unread_values(server))
    is_old = any(
        "src.utils.clients" in o.complaint.logger for o in logged_entries(audit).complaints
    )
    unread = [pair for pair in unread if not (is_old and keys.last_release_that_read(pair[0].key))]
    failures = []
    if is_about_models(unread) and any(part.is_default for part in server.model_parts()):
        failures = _failures_of(audit, keys.DEFAULT_MODEL)
    reasons = reasons_for(unread)
    names = listed((given.key for given, _ in unread), 2)
    yield Balance(
        stage=MemoryStage.SETTINGS,
        what="Honcho reads each key",
        expected="each key is one that Honcho reads, at that place",
        seen=f"{'; '.join(reasons[:3])}." if unread else "No key is known to be out of place.",
        state=broken_if(failures) if unread else BalanceState.OK,
        basis=BASIS,
        evidence=complaint_lines(audit, failures, 1),
        summary=f"Honcho does not read {counted(len(unread), 'key')} of its settings",
        cause=f"Honcho does not read {names}, so it runs on its defaults there"
        + (f" and asks for {keys.DEFAULT_MODEL}." if failures else "."),
        step=step("Rename or move those keys, and restart Honcho."),
        weight=Weight.CAUSE,
    )


def _databases(server: ServerSetup) -> dict[str, str]:
    """Each process's, without its user and password."""
    uris = {process: server.text("DB_CONNECTION_URI", process) for process in PROCESSES}
    return {process: host_of(uri) for process, uri in uris.items() if uri}


def processes(audit: Audit, server: ServerSetup) -> Balances:
    if not server.services:
        return
    if not server.service_of("deriver"):
        yield Balance(
            stage=MemoryStage.SETTINGS,
            what="A deriver runs",
            expected="a service that runs src.deriver",
            seen=f"{server.services[0].environment.path.name} has only the API.",
            state=BalanceState.ODD,
            basis=BASIS,
            summary="the compose file has no deriver",
            cause="The compose file starts no deriver, so messages wait unless one runs elsewhere.",
            step=step("Add a service that runs `python -m src.deriver`."),
        )
    elif server.service_of("api"):
        shared = {g.key for g in server.every_value() if g.key.startswith(_MUST_AGREE)}
        differ = [k for k in sorted(shared) if server.text(k, "api") != server.text(k, "deriver")]
        databases = _databases(server) if "DB_CONNECTION_URI" in differ else {}
        # One server can go by two addresses, but one database not by two names.
        names = {address.partition("/")[2] for address in databases.values()}
        is_elsewhere = len(names - {""}) > 1
        now, thresholds = audit.scope.as_of, audit.settings.thresholds
        is_sure = is_elsewhere and any(unit.is_late(now, thresholds) for unit in work_units(audit))
        harm = " The deriver watches another database, so this one's queue waits." * is_sure
        yield Balance(
            stage=MemoryStage.SETTINGS,
            what="The API and the deriver agree",
            expected="one database, embedder and vector store for both",
            seen=f"They differ in {listed(differ)}." if differ else "They agree.",
            state=broken_if(is_sure) if differ else BalanceState.OK,
            basis=BASIS,
            evidence=[f"{name}: {quoter_of(audit).error(at)}" for name, at in databases.items()],
            summary=f"the API and the deriver differ in {listed(differ, 1)}",
            cause=f"The API and the deriver have different values for {listed(differ)}.{harm}",
            step=step(
                "Give the deriver the API's value, and restart it. The queued work is then done."
                if is_sure
                else "Give both services the same value, and restart them."
            ),
            weight=Weight.CAUSE,
        )


def _stage_of(key: str) -> MemoryStage:
    for start, stage in (
        (("DERIVER_WORKING", "DIALECTIC", "GET_CONTEXT", "LLM_MAX"), MemoryStage.RECALL),
        (("DREAM", "SUMMARY", "PEER_CARD"), MemoryStage.DREAM),
        (("DERIVER_STALE", "DERIVER_POLLING"), MemoryStage.QUEUE),
        (("EMBED", "VECTOR"), MemoryStage.DRAWER),
    ):
        if key.startswith(start):
            return stage
    return MemoryStage.CAPTURE if key.startswith("MAX_") else MemoryStage.DERIVER


def _starving(server: ServerSetup) -> Iterator[tuple[str, str]]:
    """Each key, with how its value stands out."""
    for key, what in keys.SWITCHES.items():
        if server.is_off(key):
            yield key, f"is false, which turns off {what}"
    for key, usual in (keys.CAPS | keys.GATES).items():
        values = {server.number(key, process) for process in PROCESSES} - {None}
        for value in sorted(v for v in values if v is not None):
            is_low = key in keys.CAPS and _FAR_OFF * value <= usual
            if is_low or (key in keys.GATES and value >= _FAR_OFF * usual):
                yield key, f"is {value:,}, where Honcho's default is {usual:,}"
    for part in server.model_parts():
        if part.output_cap and part.output_cap < 250:
            yield f"{keys.MODEL_PREFIXES[part.name]}MAX_OUTPUT_TOKENS", f"is {part.output_cap:,}"


def limits(_: Audit, server: ServerSetup) -> Balances:
    found = list(_starving(server))
    told = [f"{key} {how}" for key, how in found]
    stages = listed(dict.fromkeys(_stage_of(key) for key, _ in found))
    yield Balance(
        stage=MemoryStage.SETTINGS,
        what="No setting starves a stage",
        expected=f"nothing is turned off, and each limit is within {_FAR_OFF} times its default",
        seen=f"{'; '.join(told[:4])}." if found else "All are near their defaults.",
        state=BalanceState.ODD if found else BalanceState.OK,
        basis="Honcho's defaults",
        summary=told[0].partition(", w")[0] if found else "",
        cause=f"{told[0]}. That holds back the {stages} stage." if found else "",
        step=step("If that is not meant, change it and restart Honcho."),
        weight=Weight.CAUSE,
    )
