"""Compile a ledger folder into judged papers: check what people wrote, freeze each attempt, and apply the rules.

- It only reads. Every problem is found in one run, each with its file and line.
- A released revision is never made again from its inputs. It is read back, held to its digest in the release log, and
  judged by the rules that it names. Anything that differs from it is an error.
- A paper depends on no other paper, so it is the unit of work and of caching.

Read from the top: `ledger`, `papers`, `attempts`, then `freezing` and `revisions`.
"""
