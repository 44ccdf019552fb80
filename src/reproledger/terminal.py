"""Text that quotes a stranger's file must not drive the reader's terminal."""

import re

_TERMINAL_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless_at_terminal(text: str) -> str:
    """Replace each control character with its escape, such as `\\x1b`."""
    return _TERMINAL_CONTROL.sub(lambda match: repr(match[0])[1:-1], text)
