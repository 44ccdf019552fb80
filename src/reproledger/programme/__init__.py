"""Run a programme: the commands that take a paper from wanted to a credited, archived report.

- A command that edits writes only what a person could have typed, keeps their comments, and is one transaction.
- An edit that would give the ledger a new error is refused.
- Nothing is sent anywhere. A finding that is held back is written only where git ignores it.

`editing` is what the edits share. In a paper's order, read `taking`, `credit`, `status`, `letters` and `archiving`.
"""
