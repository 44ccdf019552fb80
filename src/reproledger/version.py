"""The version of reproledger."""

__version__ = "1.0.0"
