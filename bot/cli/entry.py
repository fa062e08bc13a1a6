"""Where the `magi` command starts. A hook runs often, so it loads none of the other commands."""

import signal
import sys


def main() -> None:
    match sys.argv[1:]:
        case ["gate", "claude-code" | "codex" | "gemini" as agent, *options] if not (
            {"-h", "--help"} & set(options)
        ):
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            from bot.gate.hook import run

            run(agent, options)
        case _:
            from bot.cli.main import main as run_command

            run_command()
