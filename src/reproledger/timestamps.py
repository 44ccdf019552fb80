"""Request and verify RFC 3161 timestamps: an outside authority's word that some bytes existed at some time.

There are no default roots, and an authority is sent only a digest. This is slow to import: do so on first use.
"""

import datetime
import http.client
import urllib.request
from collections.abc import Iterator, Sequence

from cryptography import x509
from rfc3161_client import (
    TimestampRequestBuilder,
    VerificationError,
    VerifierBuilder,
    decode_timestamp_response,
)

from reproledger.errors import FetchError, IntegrityError
from reproledger.limits import MAX_TIMESTAMP_BYTES, MAX_TIMESTAMP_SECONDS

Roots = Sequence[x509.Certificate]


def parse_roots(pem: bytes) -> Roots:
    """Read the certificates in a PEM file. Raises ValueError."""
    try:
        return list(dict.fromkeys(x509.load_pem_x509_certificates(pem)))
    except (ValueError, x509.InvalidVersion):
        raise ValueError("this holds no certificates in PEM form") from None


def _root_sets(roots: Roots) -> Iterator[list[x509.Certificate]]:
    """Given two roots of one name, as after a renewal, OpenSSL tries only one. So each gets its turn."""
    yield list(roots)
    for root in roots:
        others = [other for other in roots if other.subject != root.subject]
        if len(others) + 1 < len(roots):
            yield [root, *others]


def verify_timestamp(token: bytes, message: bytes, roots: Roots, nonce: int | None = None) -> str:
    """Check a token and return the time that it states, as `YYYY-MM-DDTHH:MM:SSZ`. Raises IntegrityError.

    Certificates are judged as of that time, so a token outlives their expiry.
    """
    if len(token) > MAX_TIMESTAMP_BYTES:
        raise IntegrityError(f"a timestamp token holds at most {MAX_TIMESTAMP_BYTES} bytes")
    reason = "no root is trusted"
    for trusted in _root_sets(roots):
        try:
            response = decode_timestamp_response(token)
            VerifierBuilder(roots=trusted, nonce=nonce).build().verify_message(response, message)
        except (VerificationError, ValueError, x509.InvalidVersion, x509.DuplicateExtension) as error:
            reason = " ".join(str(error).split())[:200]
        else:
            return f"{response.tst_info.gen_time.astimezone(datetime.UTC):%Y-%m-%dT%H:%M:%SZ}"
    raise IntegrityError(f"the timestamp does not verify against the trusted roots ({reason})")


def request_timestamp(url: str, message: bytes, roots: Roots) -> bytes:
    """Ask an authority for a token, and verify it. Raises FetchError, whatever went wrong."""
    query = TimestampRequestBuilder().data(message).build()
    request = urllib.request.Request(url, query.as_bytes(), {"Content-Type": "application/timestamp-query"})
    try:
        with urllib.request.urlopen(request, timeout=MAX_TIMESTAMP_SECONDS) as response:
            token: bytes = response.read(MAX_TIMESTAMP_BYTES + 1)
        verify_timestamp(token, message, roots, query.nonce)
    except (OSError, ValueError, http.client.HTTPException, IntegrityError) as error:
        reason = getattr(error, "reason", error)
        raise FetchError(f"the timestamp authority at {url} gave no usable token: {reason}") from None
    return token
