"""A program that runs the JavaScript on its stdin in QuickJS, inside WebAssembly."""

import asyncio
import os
import sys

from quickjs_rs import QuickJSError, Runtime

_CONSOLE = """
const __show = (x) =>
    typeof x == "object" && !(x instanceof Error) ? JSON.stringify(x) : String(x);
globalThis.print = (...values) => __write(values.map(__show).join(" "));
globalThis.console = {log: print, info: print, warn: print, error: print, table: print};
0
"""


def main() -> None:
    seconds = float(os.environ["BACKSTOP_SECONDS"])
    with (
        Runtime(memory_limit=128 << 20) as runtime,
        runtime.new_context(timeout=seconds) as context,
    ):
        context.register("__write", _write)
        context.eval(_CONSOLE)
        try:
            value = asyncio.run(context.eval_async(sys.stdin.read()))
        except QuickJSError as error:
            sys.exit(str(error))
    if isinstance(value, str | int | float):  # models often end on an expression
        print(value)


def _write(line: str) -> None:
    print(line)


if __name__ == "__main__":
    main()
