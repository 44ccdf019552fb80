"""Add to published history, by a release or a notice, and check that nothing else has changed it.

- The release log only grows. A release is all or nothing, and does nothing when it is run twice.
- Every other change is one transaction, so one that is refused or cut off leaves no file changed.
- Once the release log is signed, every release needs its key, and a change of key is published.

To follow a release, read `validation`, `pending`, `git_checks`, `signing` and `releasing`. To follow a notice, start at `notices`.
"""
