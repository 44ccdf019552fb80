"""The files that people write, as models, and the compiled ledger that is made of them. Nothing here reads a file.

An input model is lenient about spelling and strict about keys, and its docstrings are the field reference.
Its `frozen()` gives the part that goes into a record, which leaves out names and links so that those can change.
"""
