"""Every command that reads a database, with arguments that suit the `sample` fixture."""

DATABASE_COMMANDS = {
    "why": "why rye --from {transcript} --from {client} --verbose {source} --json",
    "drawers": "drawers {source} --json",
    "one drawer": "drawers bot:ada -w home {source} --json",
    "growth": "drawers --by day {source} --json",
    "trace": "trace rye {source} --json",
    "memory": "memory {source} --json",
    "review": "review {source} --json",
    "config": "config {source} --json",
    "grep": "grep rye -C 1 --in all {source} --json",
    "messages": "messages {source} --json",
    "check": "check --reader bot:ada {source} --json",
    "pipeline": "pipeline {source} --json",
    "diff": "diff {dsn} {dsn} --json",
    "init": "init {source} -o -",
    "clients": "clients {client} {source} --json",
    "capture": "capture {transcript} {source} --json",
    "export": "export {folder} {source} --json",
    "plan": "plan {source} --json",
    "recall": "recall Bread? --expect rye --reader home/bot:ada --dry-run --url {url} {source} "
    "--json",
    "replay": "recall --replay --reader home/bot:ada {source} --json",
}
WITHOUT_A_DATABASE = {"skill", "demo", "explain"}
