"""llama.cpp's OpenAI-compatible server, as a program that `server.py` starts.

It has a process of its own because loading a model holds Python's interpreter lock, which would
stop the bot from answering. It reads its settings from stdin, prints its address or why it has
none, and ends when stdin closes, so it cannot outlive the bot.
"""

import json
import os
import signal
import sys
from contextlib import suppress

CONTEXT_TOKENS = 4096
"""The room in one slot for a prompt and its reply."""

BAD_MODEL = 3
"""The exit code for a file that cannot be loaded."""

_SLOTS = 2
"""One for the units and one for the clerk, so that each keeps its prompt's start cached."""


def serve(model_file: str, threads: int, api_key: str, slot_folder: str) -> None:
    # A Windows console or a service manager signals every process, and the bot may have a vote to
    # finish.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    try:
        import xllamacpp
    except (ImportError, OSError) as error:
        print(ascii(error), flush=True)
        return

    params = xllamacpp.CommonParams()
    params.model.path = model_file
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [api_key]
    params.ui, params.endpoint_slots, params.verbosity = False, False, 1
    params.n_parallel, params.n_ctx = _SLOTS, _SLOTS * CONTEXT_TOKENS
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.n_batch = params.n_ubatch = 128  # it reports its progress after each batch
    params.cache_ram_mib = 512
    params.slot_save_path = slot_folder
    try:
        server = xllamacpp.Server(params)
    except RuntimeError:
        sys.exit(BAD_MODEL)
    server.handle_completions({"prompt": "Hi", "n_predict": 1})  # an answer shows that it is ready
    with suppress(OSError):  # the bot ended while the model was loading
        print(server.listening_address, flush=True)
        sys.stdin.read()
    os._exit(0)  # without waiting for an answer that is being written


if __name__ == "__main__":
    serve(**json.loads(input()))
