"""Each reader of untrusted bytes, with a valid sample. A reader may refuse its input, but only as it says it will."""

import contextlib
import io
import json
import tempfile
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import reproledger
from bench.content import made_up_paper
from bench.ledger import SITE, write_file, write_ledger_paper
from reproledger.compiler.claim_lint import paper_problems
from reproledger.errors import IntegrityError, RuleError, UnsupportedError
from reproledger.folder.document import parse_document
from reproledger.formats.addresses import safe_path
from reproledger.formats.bundle import Member, bundle_chunks, format_sums
from reproledger.formats.paper_ids import lookup_key
from reproledger.model.attempt import Attempt
from reproledger.model.dates import parse_date
from reproledger.model.identifiers import slug_fault
from reproledger.model.paper import Paper
from reproledger.model.problems import RecordError
from reproledger.rules.v1.events import event_line, parse_event, parse_log
from reproledger.rules.v1.history import replay
from reproledger.rules.v1.members import RECORD_FILE, SUMS_FILE
from reproledger.rules.v1.numbers import parse_number
from reproledger.rules.v1.reading import NoValueError, read_value
from reproledger.rules.versions import RULES_1
from reproledger.tlog.checkpoints import parse_checkpoint
from reproledger.tlog.notes import parse_verifier_key
from reproledger.tlog.proofs import parse_inclusion_proof
from reproledger.verify.bundle import verify_bundle

_HASH = "47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU="
_CHECKPOINT = f"made-up\n1\n{_HASH}\n\n— made-up {'A' * 91}=\n"


@cache
def _samples() -> dict[str, bytes]:
    """A made-up attempt's files, by their names in its bundle, with the bundle and the two records."""
    with tempfile.TemporaryDirectory() as folder:
        root, paper = Path(folder), made_up_paper(0)
        write_file(root / "site_src/site.yaml", SITE)
        write_ledger_paper(root, paper)
        bundle = (reproledger.build(root).out / f"bundles/{paper.id}/first.zip").read_bytes()
        records = {
            "paper": f"ledger/papers/{paper.id}.yaml",
            "attempt": f"reports/{paper.id}/first/attempt.yaml",
        }
        files = {f"/{name}": (root / path).read_bytes() for name, path in records.items()}
    with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
        return {"/bundle": bundle, **files, **{name: archive.read(name) for name in archive.namelist()}}


def numbers(data: bytes) -> None:
    with contextlib.suppress(RuleError):
        number = parse_number(data.decode(errors="replace"))
        assert abs(float(number.value)) < float("inf")
        assert number.last_digit > 0


def ids(data: bytes) -> None:
    text = data.decode(errors="replace")
    if key := lookup_key(text):
        assert slug_fault(safe_path(key)) is None
    with contextlib.suppress(ValueError):
        date = parse_date(text)
        assert parse_date(date) == date


def yaml(data: bytes) -> None:
    with contextlib.suppress(RecordError):
        paper = parse_document(Paper, data, "paper.yaml")
        list(paper_problems("made-up", paper, [claim.frozen() for claim in paper.value.claims], RULES_1))
    with contextlib.suppress(RecordError):
        parse_document(Attempt, data, "attempt.yaml").value.declared()


def values(data: bytes) -> None:
    for way in ({"json": "/a/0"}, {"csv": {"column": "a"}}, {"regex": r"a=(\S+)", "match": "last"}):
        with contextlib.suppress(NoValueError):
            assert 1 <= read_value(io.BytesIO(data), {"from": "stdout", **way}).line <= data.count(b"\n") + 1  # type: ignore[typeddict-item]


def log(data: bytes) -> None:
    """The chain is made to fit, or no change would get past it."""
    with contextlib.suppress(IntegrityError):
        parse_log(data)
    events = []
    try:
        for fields in map(json.loads, data.splitlines()):
            previous = events[-1] if events else None
            line = event_line(previous, fields["time"], fields["actor"], fields["type"], fields["data"])
            events.append(parse_event(line[:-1], previous))
    except (ValueError, KeyError, TypeError, RecursionError, IntegrityError):
        return
    with contextlib.suppress(IntegrityError, UnsupportedError, RuleError):
        if events:
            RULES_1.log_facts(
                replay(events), lambda digest: io.BytesIO(_samples().get(f"evidence/{digest}", b""))
            )


def notes(data: bytes) -> None:
    for parse in (
        parse_checkpoint,
        parse_inclusion_proof,
        lambda raw: parse_verifier_key(raw.decode(errors="replace")),
    ):
        with contextlib.suppress(IntegrityError, ValueError):
            parse(data)


def bundle(data: bytes) -> None:
    with contextlib.suppress(IntegrityError, UnsupportedError):
        verify_bundle(data)
        assert data == _samples()["/bundle"], "a changed bundle passed"


def record(data: bytes) -> None:
    """The digests are made to fit, or no change would get past them."""
    files = {path: content for path, content in _samples().items() if path[0] != "/" and path != SUMS_FILE}
    members = [Member.of(path, content) for path, content in (files | {RECORD_FILE: data}).items()]
    sums = Member.of(SUMS_FILE, format_sums({member.path: member.sha256 for member in members}))
    with contextlib.suppress(IntegrityError, UnsupportedError):
        verify_bundle(b"".join(bundle_chunks([*members, sums])))


TARGETS: dict[Callable[[bytes], None], Callable[[], list[bytes]]] = {
    numbers: lambda: [text.encode() for text in ("6.7×10^-4", "(2.4 ± 0.1)e3 ms", "1.95(2)%", "−1,234.5")],
    ids: lambda: [
        b"arXiv:3001.01230v2",
        b"https://doi.org/10.5555/A%2Fb",
        b"19 March 2026",
        b"3/19/26 10:00",
    ],
    yaml: lambda: [_samples()["/paper"][:900], _samples()["/attempt"]],
    values: lambda: [b'{"a": [1.50, {"b": null}], "c": "d"}', b'a,b\n"1",2\n', b"a=1\r\na=2\n"],
    log: lambda: [_samples()["log.jsonl"]],
    notes: lambda: [
        _CHECKPOINT.encode(),
        f"c2sp.org/tlog-proof@v1\nindex 0\n{_HASH}\n\n{_CHECKPOINT}".encode(),
    ],
    bundle: lambda: [_samples()["/bundle"]],
    record: lambda: [_samples()[RECORD_FILE]],
}
