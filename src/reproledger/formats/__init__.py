"""What a ledger publishes, as its writer and its verifier both know it. Standard library only.

- Each published shape is declared once, as a TypedDict whose docstrings are its field reference.
- Addresses, the bytes of a bundle and the leaves of the release log never change once they are released.
- A JSON file only gains fields and codes, and a CSV file only gains columns at its end. A field that is added after a
  release is `NotRequired`, since sites that were built before it still have to verify.
"""
