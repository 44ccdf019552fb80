"""The `verify` command, which adds timestamp checks and progress bars to the verifier."""

from functools import partial
from typing import Any

import click

from reproledger.cli.options import jobs_option, json_option
from reproledger.cli.printing import print_json, progress_bars, say
from reproledger.errors import UsageError
from reproledger.verify.request import (
    VERIFY_HELP,
    VERIFY_OPTIONS,
    VerifyRequest,
    read_small_file,
    run_verification,
)
from reproledger.verify.timestamps import Authority


def _vouched_time(pem: bytes, token: bytes, message: bytes) -> str:
    from reproledger.timestamps import parse_roots, verify_timestamp

    return verify_timestamp(token, message, parse_roots(pem))


def _authority_under(roots_file: str) -> Authority:
    from reproledger.timestamps import parse_roots

    try:
        parse_roots(pem := read_small_file(roots_file))
    except ValueError as error:
        raise UsageError(f"--tsa-roots: {roots_file}: {error}") from None
    return partial(_vouched_time, pem)  # The text, because certificates cannot be sent to a worker.


@click.command(
    "verify",
    help=VERIFY_HELP,
    params=[
        click.Option([flag], metavar=metavar, is_flag=metavar is None, help=meaning)
        for flag, metavar, meaning in VERIFY_OPTIONS
    ],
)
@click.argument("target", metavar="BUNDLE|ARCHIVE|SITE_DIR|URL")
@click.option(
    "--tsa-roots",
    metavar="FILE",
    help="PEM certificates of the timestamp authorities that you trust. There is no default.",
)
@jobs_option
@json_option
def verify_command(
    target: str, tsa_roots: str | None, jobs: int | None, as_json: bool, **options: Any
) -> None:
    authority = None if tsa_roots is None else _authority_under(tsa_roots)
    with progress_bars() as progress:
        findings = run_verification(VerifyRequest(target, jobs=jobs, **options), authority, progress)
    if as_json:
        print_json(findings.as_json())
    else:
        say("\n".join(findings.lines()))
