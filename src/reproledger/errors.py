"""Error families, told apart by what the caller should do next."""

from __future__ import annotations

EXIT_INTERRUPTED = 130


class LedgerError(Exception):
    """The ledger or its evidence is wrong. The base of every error raised on purpose."""


class IntegrityError(LedgerError):
    """Bytes contradict a digest, a chain, a signature or the rules: do not trust them."""


class UntrustedAuthorityError(IntegrityError):
    """A timestamp's certificates lead to none of the trusted roots. It is the one fault that other roots can mend."""


class FetchError(LedgerError):
    """Something could not be read, reached or written, so nothing is known either way."""


class UnsupportedError(FetchError):
    """Something names a version or a code that a later release may have added, so it cannot be checked."""


class UsageError(LedgerError):
    """The request itself makes no sense, whatever the ledger holds."""


class RuleError(ValueError):
    """The rules cannot judge their input, and the caller says where it came from. `field` names the key at fault, where one is."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


def exit_code_for(error: Exception) -> int:
    """Choose the exit code for an error: 1 for wrong, 2 for wrong usage, 3 for not known."""
    if isinstance(error, UsageError):
        return 2
    # A fault of our own says nothing about the ledger, so it must not read as "wrong" or "tampered".
    return 1 if isinstance(error, LedgerError) and not isinstance(error, FetchError) else 3
