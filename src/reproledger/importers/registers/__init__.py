"""Read each register into a batch, through one `read_<register>` function.

Nothing here reads or writes the ledger folder. `table` takes any spreadsheet; the others take one format each.
"""
