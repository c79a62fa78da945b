"""Logs in the shapes that Honcho, its web servers and their keepers give them."""

import textwrap
from pathlib import Path


def request(path, status=200, method="POST", workspace="home"):
    route = f"{method} /v3/workspaces/{workspace}/{path}"
    return f'INFO:     10.0.0.7:5012 - "{route} HTTP/1.1" {status} OK'


def folded(line):
    """As `fastapi run` prints a request."""
    rows = textwrap.wrap(line.removeprefix("INFO:     ").removesuffix(" OK"), 67)
    return "\n".join(f"{'' if n else 'INFO':>10}   {row:67}" for n, row in enumerate(rows))


def compact(name, time="2026-03-09 09:00:00", **metrics):
    values = " | ".join(f"{key}={value}" for key, value in metrics.items())
    return f"{time},250 - src.telemetry.logging - INFO - PERFORMANCE {name} | {values}"


def chat(run, tokens, milliseconds, time="2026-03-09 09:00:00"):
    cached = {"cache_read_input_tokens": 5, "uncached_input_tokens": tokens - 5}
    metrics = {"input_tokens": tokens, **cached, "output_tokens": 10}
    return compact(f"dialectic_chat_{run}", time, **metrics, total_duration=f"{milliseconds}ms")


def derivation(message, milliseconds, time="2026-03-09 09:00:00"):
    times = {"llm_call_duration": "1ms", "total_processing_time": f"{milliseconds}ms"}
    return compact(f"minimal_deriver_{message}_ada", time, **times)


def chat_panel(run, tokens, milliseconds, observer="ada", observed="ada", query="Why?"):
    metrics = [
        ("Input Tokens", tokens, "tokens"),
        ("Uncached Input Tokens", 1, "tokens"),
        ("Output Tokens", 10, "tokens"),
        ("Total Duration", milliseconds, "ms"),
    ]
    rows = ["", *(f" {name:30} {value:>15}  {unit}" for name, value, unit in metrics), ""]
    rows += ["context:", "workspace: home", "session: (global)", f"observer: {observer}"]
    rows += [f"observed: {observed}", "reasoning_level: low", "", "query:", *query.splitlines()]
    top = f" PERFORMANCE - dialectic_chat_{run} ".center(78, "─")
    return "\n".join([f"╭{top}╮", *(f"│  {row:76}│" for row in rows), f"╰{'─' * 78}╯"])


def write_log(*entries, prefix="", name="honcho.log"):
    lines = "\n".join(entries).splitlines()
    Path(name).write_text("".join(f"{prefix}{line}\n" for line in lines), encoding="utf-8")
    return Path(name)
