"""Read and write the files of a ledger folder, with the file and line of every problem.

- A read never follows a link out of the ledger, skips the litter of editors, and stops at a size limit.
- YAML is read as text, so that no value changes its spelling on the way in.
- A write is whole or not at all, whenever the process is killed.
"""
