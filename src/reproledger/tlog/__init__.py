"""A transparency log in the C2SP formats: the Merkle tree, signed checkpoints, tiles and proofs. Standard library only.

It knows nothing of papers: an entry is some bytes. Every format here has one spelling, and other implementations
read it. A `parse_` function checks form alone, so signatures and roots are always a separate step.
"""
