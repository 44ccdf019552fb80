"""Turn spreadsheets and other registers into files of the ledger folder.

Invariants:
- An import is all or nothing. The compiler checks the result in a staging folder before any file is moved in.
- It only adds. Where the ledger says something else, the ledger is kept and the difference is reported. An
  attempt that is released or has an event log is never added to.
- Running it again changes nothing. Where a row now gives another id than it once did, it also carries the former
  one, and stays with the paper or attempt that has it.
- Papers are joined by their ids. A likely duplicate is reported, and never merged.
- Every row is accounted for, and a problem with a row points at its line of the input.
- Words of a register that the rules do not know never become a verdict.
- E-mail addresses are never imported.

Read `run` first, and then what it calls: `batch`, `matching`, `changes`, `applying` and `report`. A module of
`registers` makes the batch, with the help of `readers`, `values`, `people` and `references`.
"""
