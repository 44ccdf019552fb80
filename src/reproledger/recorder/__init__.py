"""Record an attempt: seal its plan, run its commands, keep their evidence and close its event log.

- The event log only grows, and only under the attempt's lock. Evidence is on disk before an event names it.
- A run is logged before it starts. After a kill, the next command ends it with the output that was spooled.
- Results are read from the evidence by the plan's rules. Only a `judged` claim takes the attempter's word.
- Private text is scrubbed from output before it is stored. A plan or an artifact cannot be scrubbed, so it is checked.

Read `recording` first, then an attempt's life: `starting`, `inputs`, `sealing`, `runs` or `handing_in`, `finishing`.
"""
