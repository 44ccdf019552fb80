"""Rules 2 and wording edition 2. What they keep of version 1, they import.

They hold to three things:

- What was not tested counts neither for a paper nor against it.
- A paper is judged claim by claim over all its attempts, and a reproduction is never pooled with a replication.
- A finding that once counted either still counts or leaves a mark on the badge.

From one attempt to the answer, read:

1. `record`, `imported`, `judge`, `qualifiers`: the judgement that is frozen into `record.json`.
2. `questions`: what the attempts of one kind add up to, whichever rules froze them.
3. `set_aside`, `standing`: what no longer counts, and where that leaves the paper.
4. `phrases`, `counts`, `answers`, `badge`, `labels`: the same in words.
"""
