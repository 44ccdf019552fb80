"""Make the site-wide files: those that come from many papers, or from none.

Each group of files is a `Section`, defined beside its code and listed in `render.outputs`.

Invariants:
- A section knows a paper only by its part: bytes that are made with the paper and kept in the build cache.
- A part holds no more than its section needs, since any change to it makes the section again.
- Figures never add imported outcomes to computed ones.

`data_files` has the simplest sections.
"""
