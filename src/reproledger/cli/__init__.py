"""The command line: the only place that prints or exits.

- With --json, standard output holds one object. Text from a user's file never drives the terminal.
- An error becomes a message and an exit code in `main` alone.
- Only the module of the command that is run is imported. A command's docstring is its --help.
"""
