"""Read file formats as people save them.

Nothing here knows what a row means. Every input is bounded by `limits`, and every item keeps its line.
"""
