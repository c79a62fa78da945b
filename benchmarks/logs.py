"""A healthy log of the size asked for, in the proportions that Hermes gives it."""

_ACCESS = 'api-1      | INFO:     10.0.0.7:5012 - "{} /v3/workspaces/bench/{} HTTP/1.1" {} OK\n'
_OWN = "{}| 2099-01-01 09:00:00,250 - src.{} - {} - {}\n"


def _turn(number):
    session = f"sessions/session-{1990 + number // 50 % 10}"
    chat = f"dialectic_chat_{number} | output_tokens={101 + number % 400} | total_duration=900ms"
    batch = f"minimal_deriver_{number}_p | total_processing_time=800ms | observation_count=3"
    lines = [
        _ACCESS.format("POST", f"{session}/messages", 201),
        _ACCESS.format("GET", f"{session}/context?summary=true", 200),
        _ACCESS.format("GET", f"peers/hermes/context?target=person-t&search_query={number}", 200),
        _OWN.format("api-1      ", "telemetry.logging", "INFO", f"PERFORMANCE {chat}"),
        _ACCESS.format("POST", "peers/hermes/chat", 200),
        _OWN.format("deriver-1  ", "telemetry.logging", "INFO", f"PERFORMANCE {batch}"),
    ]
    if number % 20 == 0:
        retry = f"Error on attempt 1/3 with openai/small: Error code: 429 - request {number}"
        lines.append(_OWN.format("deriver-1  ", "llm.api", "WARNING", retry))
    return "".join(lines)


def write_log(path, megabytes):
    with path.open("w", encoding="utf-8") as file:
        written = number = 0
        while written < megabytes * 10**6:
            written += file.write(_turn(number))
            number += 1
    return path
