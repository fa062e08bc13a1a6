"""A program that runs the JavaScript on its stdin in QuickJS, inside WebAssembly."""

import asyncio
import os
import sys

from quickjs_rs import MarshalError, QuickJSError, Runtime

_CONSOLE = """
{
    // JSON alone would give {} for a Map, null for Infinity, and an error for a BigInt.
    const plain = (_, x) =>
        x instanceof Map || x instanceof Set ? [...x]
        : typeof x == "bigint" || (typeof x == "number" && !isFinite(x)) ? String(x)
        : x;
    const show = (x) =>
        typeof x == "object" && !(x instanceof Error) ? JSON.stringify(x, plain) : String(x);
    const log = (...values) => __write(values.map(show).join(" ").toWellFormed());
    globalThis.console = {log, debug: log, info: log, warn: log, error: log, table: log};
}
0
"""


def main() -> None:
    seconds = float(os.environ["BACKSTOP_SECONDS"])
    with (
        Runtime(memory_limit=128 << 20) as runtime,
        runtime.new_context(timeout=seconds) as context,
    ):
        context.register("__write", print)
        context.eval(_CONSOLE)
        try:
            value = asyncio.run(context.eval_async(sys.stdin.read()))
        except MarshalError:  # the script ran, and ended on a function or a promise
            return
        except QuickJSError as error:
            sys.exit(str(error))
    if isinstance(value, str | int | float | list | dict):  # models often end on an expression
        print(value)


if __name__ == "__main__":
    main()
