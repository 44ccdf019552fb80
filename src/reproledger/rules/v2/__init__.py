"""Rules 2 and wording edition 2. What they keep of version 1, they import.

They hold to four things:

- What was not tested counts neither for a paper nor against it.
- Noise is not a finding: a test that cannot tell is `undetermined`, and neither a hold nor a miss.
- A paper is judged claim by claim over all its attempts, and a reproduction is never pooled with a replication.
- A finding that once counted either still counts or leaves a mark on the badge.

From one attempt to the answer, read:

1. `record`, `history`, `results`, `notebooks`: what a record and its log hold, and how a value is read.
   `corrections`, `registrations`: how a record is mended, and what was planned.
2. `values`, `measurements`, `estimates`, `distributions`: from a printed value to an estimate with its noise.
3. `checks`, `statistical_checks`, `tables`, `claims`: one result against one claim.
4. `imported`, `judge`, `qualifiers`: the judgement that is frozen into `record.json`.
5. `questions`, `robustness`: what the attempts add up to, whichever rules froze them.
6. `set_aside`, `standing`: what no longer counts, and where that leaves the paper.
7. `phrases`, `counts`, `answers`, `badge`, `labels`: the same in words.
"""
