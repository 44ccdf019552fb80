"""Rules 1 and wording edition 1: all that a record with `"rules": 1` depends on. Do not edit this folder.

Released bundles are verified by this code for ever, down to the English of its reasons and sentences. A test pins its
digest. A later version imports what it keeps, and overrides the rest: see `ruleset.py`.

From the evidence to the answer, read:

1. `events`, `history`: the event log, and what may follow what in it.
2. `reading`, `results`, `assurance`: the values that the evidence holds, and how far the log vouches for them.
3. `numbers`, `checks`, `claims`: one result against one claim.
4. `qualifiers`, `judge`: the judgement that is frozen into `record.json`, whose shape is in `record`.
5. `notices`, `standing`: what happened to each attempt since, and where that leaves the paper.
6. `answers`, `badge`: the same in words.
"""
