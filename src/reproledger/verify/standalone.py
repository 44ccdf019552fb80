"""The command line of the one-file verifier."""

from __future__ import annotations

import argparse
import json
import sys
from typing import Any, TextIO

from reproledger.errors import EXIT_INTERRUPTED, LedgerError, exit_code_for
from reproledger.terminal import harmless_at_terminal
from reproledger.verify.faults import crash_message
from reproledger.verify.request import VERIFY_HELP, VERIFY_OPTIONS, VerifyRequest, run_verification
from reproledger.version import __version__


def _argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="verify.py",
        allow_abbrev=False,
        description=VERIFY_HELP,
        epilog="Checking who signed a timestamp needs installed libraries: use `reproledger verify --tsa-roots FILE`.",
    )
    parser.add_argument("target", metavar="BUNDLE|ARCHIVE|SITE_DIR|URL")
    for flag, metavar, meaning in VERIFY_OPTIONS:
        takes: dict[str, Any] = {"metavar": metavar} if metavar else {"action": "store_true"}
        parser.add_argument(flag, help=meaning, **takes)
    parser.add_argument(
        "--jobs",
        type=int,
        choices=range(1, 62),
        metavar="N",
        help="How many processes to use. Default: every core.",
    )
    parser.add_argument("--json", action="store_true", help="Print one JSON object instead of text.")
    parser.add_argument("--version", action="version", version=f"verify.py of reproledger {__version__}")
    return parser


def _write(text: str, stream: TextIO) -> None:
    encoding = stream.encoding or "ascii"
    stream.write(harmless_at_terminal(text).encode(encoding, "backslashreplace").decode(encoding) + "\n")
    stream.flush()


def standalone_main() -> int:
    """Run `verify.py`, and return its exit code."""
    options = vars(_argument_parser().parse_args())
    as_json = options.pop("json")
    try:
        findings = run_verification(VerifyRequest(**options))
        _write(
            json.dumps({"ok": True, **findings.as_json()}, indent=2)
            if as_json
            else "\n".join(findings.lines()),
            sys.stdout,
        )
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except Exception as error:
        message = str(error) if isinstance(error, (LedgerError, OSError)) else crash_message(error)
        if as_json:
            _write(json.dumps({"ok": False, "error": message, "problems": []}, indent=2), sys.stdout)
        else:
            _write(f"error: {message}", sys.stderr)
        return exit_code_for(error)
    return 0
