"""Where the `magi` command starts. A hook runs often, so it loads none of the other commands."""

import gc
import signal
import sys


def main() -> None:
    match sys.argv[1:]:
        case ["gate", "claude-code" | "codex" | "gemini" as agent, *options] if not (
            {"-h", "--help"} & set(options)
        ):
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            gc.disable()  # collecting, above all at exit, is a good part of so short a run
            from bot.gate.hook import run

            run(agent, options)
            gc.freeze()
        case _:
            from bot.cli.main import main as run_command

            run_command()
