"""A seeded fuzzer for the parsers that we wrote: `python -m tests.fuzz --help`.

Each parser has a module with `SEEDS` to start from, `WORDS` to mix in, and `check(text)`, which
raises if the parser breaks a promise on that text.
"""
