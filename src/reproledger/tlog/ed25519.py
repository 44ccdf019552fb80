"""Verify Ed25519 signatures (RFC 8032), also on a Python with nothing installed."""

from __future__ import annotations

import hashlib

_FIELD_PRIME = 2**255 - 19
_GROUP_ORDER = 2**252 + 27742317777372353535851937790883648493
_CURVE_D = -121665 * pow(121666, -1, _FIELD_PRIME) % _FIELD_PRIME
_ENCODED_BASE_POINT = b"\x58" + b"\x66" * 31

_CurvePoint = tuple[int, int, int, int]
"""Extended coordinates X, Y, Z, T, where x = X/Z, y = Y/Z and xy = T/Z."""


def _add_points(one: _CurvePoint, other: _CurvePoint) -> _CurvePoint:
    a = (one[1] - one[0]) * (other[1] - other[0]) % _FIELD_PRIME
    b = (one[1] + one[0]) * (other[1] + other[0]) % _FIELD_PRIME
    c = 2 * _CURVE_D * one[3] * other[3] % _FIELD_PRIME
    d = 2 * one[2] * other[2] % _FIELD_PRIME
    e, f, g, h = b - a, d - c, d + c, b + a
    return e * f % _FIELD_PRIME, g * h % _FIELD_PRIME, f * g % _FIELD_PRIME, e * h % _FIELD_PRIME


def _multiply_point(point: _CurvePoint, factor: int) -> _CurvePoint:
    total = (0, 1, 1, 0)
    while factor:
        if factor & 1:
            total = _add_points(total, point)
        point, factor = _add_points(point, point), factor >> 1
    return total


def _decode_point(encoded: bytes) -> _CurvePoint:
    """Raises ValueError if the bytes are no point of the curve."""
    x_is_odd, y = divmod(int.from_bytes(encoded, "little"), 2**255)
    x_squared = (y * y - 1) * pow(_CURVE_D * y * y + 1, -1, _FIELD_PRIME) % _FIELD_PRIME
    x = pow(x_squared, (_FIELD_PRIME + 3) // 8, _FIELD_PRIME)
    if x * x % _FIELD_PRIME != x_squared:
        x = x * pow(2, (_FIELD_PRIME - 1) // 4, _FIELD_PRIME) % _FIELD_PRIME
    if x * x % _FIELD_PRIME != x_squared:
        raise ValueError("not on the curve")
    x = x if x & 1 == x_is_odd else -x % _FIELD_PRIME
    return x, y, 1, x * y % _FIELD_PRIME


def _encode_point(point: _CurvePoint) -> bytes:
    inverse = pow(point[2], -1, _FIELD_PRIME)
    x, y = point[0] * inverse % _FIELD_PRIME, point[1] * inverse % _FIELD_PRIME
    return (y | (x & 1) << 255).to_bytes(32, "little")


def ed25519_holds_unaided(public_key: bytes, signature: bytes, message: bytes) -> bool:
    """Check a signature in plain integer arithmetic. It handles no secret, so its timing does not matter."""
    commitment, response = signature[:32], int.from_bytes(signature[32:], "little")
    if len(public_key) != 32 or len(signature) != 64 or response >= _GROUP_ORDER:
        return False
    try:
        x, y, z, t = _decode_point(public_key)
    except ValueError:
        return False
    challenge = int.from_bytes(hashlib.sha512(commitment + public_key + message).digest(), "little")
    expected = _add_points(
        _multiply_point(_decode_point(_ENCODED_BASE_POINT), response),
        _multiply_point((-x, y, z, -t), challenge % _GROUP_ORDER),
    )
    return _encode_point(expected) == commitment


def ed25519_holds(public_key: bytes, signature: bytes, message: bytes) -> bool:
    """Check a signature, with `cryptography` if it is installed."""
    try:
        from cryptography.exceptions import InvalidSignature
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
    except ImportError:
        return ed25519_holds_unaided(public_key, signature, message)
    try:
        Ed25519PublicKey.from_public_bytes(public_key).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True
