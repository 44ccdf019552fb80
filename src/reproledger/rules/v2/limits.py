"""The limits that rules 2 adds. What is judged or refused depends on them, so they are as fixed as the rules."""

MAX_TABLE_CELLS = 2000
MAX_VARIATIONS = 500
MAX_SAMPLE_SIZE = 10**12
