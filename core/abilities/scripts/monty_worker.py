"""A program that runs the Python on its stdin in Monty, which is given no way to the host."""

import os
import sys

from pydantic_monty import Monty, MontyError, MontyRuntimeError, MontySyntaxError, ResourceLimits


def main() -> None:
    limits: ResourceLimits = {
        "max_feed_duration_secs": float(os.environ["BACKSTOP_SECONDS"]),
        "max_memory": 128 << 20,
    }
    try:
        with (
            Monty(max_processes=1) as pool,
            pool.checkout(limits=limits, os_policy={"sleep": "zero"}) as session,
        ):
            value = session.feed_run(sys.stdin.read(), print_callback=_print)
    except (MontyRuntimeError, MontySyntaxError) as error:
        sys.exit(error.display())
    except MontyError as error:
        sys.exit(str(error))
    if value is not None:  # models often end on an expression, as in a notebook
        print(value)


def _print(stream: str, text: str) -> None:
    sys.stdout.write(text)


if __name__ == "__main__":
    main()
