"""The rules that turn evidence into verdicts, and verdicts into a paper's answer. Standard library only.

Each released version is a folder that nobody edits. `versions.py` lists them, and is the way in: a record names
its rules, and `ruleset_of(record)` finds them.

- Judging is pure and exact. It reads no clock, no setting and no file, and uses no floating point.
- Input that cannot be judged raises RuleError. It never passes for a miss.
- Other packages may import a version's types, constants and labels. They judge a record only through its Ruleset,
  and a paper only through the site's Edition.
"""
