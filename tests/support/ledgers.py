"""Made-up ledgers for tests. Every id here is plainly invented: arXiv year 30 and the DOI prefix 10.5555."""

import contextlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from reproledger.cli.main import run
from reproledger.folder.yaml_text import dump_yaml

REPOSITORY = Path(__file__).resolve().parents[2]
BASE_URL = "https://example.org/lab/ledger/"
PAPER = "3001.01230"
CHECKER = {"id": "checker-a", "name": "Checker Alpha", "kind": "person"}


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*arguments) -> Ran:
    """Run a command in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = run([str(argument) for argument in arguments])
    return Ran(code, out.getvalue(), err.getvalue())


def start_cli(*arguments, env=None, **options) -> subprocess.Popen:
    """Start a command as a process of its own."""
    environment = {**os.environ, "PYTHONPATH": str(REPOSITORY / "src"), **(env or {})}
    return subprocess.Popen(
        [sys.executable, "-m", "reproledger", *map(str, arguments)], env=environment, **options
    )


def claim(id="error", **fields):
    defaults = {
        "text": "Error on the made-up problem",
        "headline": True,
        "published": "0.50",
        "where": "Table 2",
    }
    return {"id": id, **defaults, "check": {"kind": "point", "rel": "5%"}, **fields}


def tree(folder: Path) -> dict[str, bytes]:
    """Every file under a folder, for comparing two of them."""
    return {
        file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }


def _given(fields):
    return {key: value for key, value in fields.items() if value is not None}


class MadeUpLedger:
    """A ledger folder that starts valid. A field given as None is left out."""

    def __init__(self, root: Path, **site):
        self.root, self.public = root, root / "public"
        self.site(**site)

    def write(self, path, content) -> Path:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        text = dump_yaml(content) if isinstance(content, dict) else content
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return file

    def edit(self, path, old, new):
        text = (self.root / path).read_text(encoding="utf-8")
        assert old in text
        self.write(path, text.replace(old, new))

    def site(self, **fields):
        defaults = {"name": "Made-up Ledger", "base_url": BASE_URL, "ledger_id": "made-up"}
        return self.write("site_src/site.yaml", _given(defaults | fields))

    def paper(self, id=PAPER, **fields):
        defaults = {
            "title": "A Made-up Paper",
            "authors": ["Author Gamma"],
            "year": "2030",
            "claims": [claim()],
        }
        return self.write(f"ledger/papers/{id}.yaml", _given(defaults | fields))

    def attempt(self, id="first", paper=PAPER, report=None, **fields):
        defaults = {"date": "2026-03-09", "by": [CHECKER], "code": "authors", "results": {"error": "0.51"}}
        if report is not None:
            self.write(f"reports/{paper}/{id}/report.md", report)
        return self.write(f"reports/{paper}/{id}/attempt.yaml", _given(defaults | fields))

    def notice(self, kind, attempt="first", paper=PAPER, **fields):
        folder = f"reports/{paper}/{attempt}/notices"
        number = len(list((self.root / folder).glob("*.yaml"))) + 1
        notice = {"kind": kind, "date": "2026-04-01", "reason": "A made-up reason"} | fields
        return self.write(f"{folder}/{number:04}-{kind}.yaml", _given(notice))

    def cli(self, *arguments) -> Ran:
        """A command on this ledger. `--root` goes before any `--`."""
        cut = arguments.index("--") if "--" in arguments else len(arguments)
        return cli(*arguments[:cut], "--root", self.root, *arguments[cut:])

    def ok(self, *arguments) -> Ran:
        """A command that must succeed."""
        ran = self.cli(*arguments, "--verbose")
        assert ran.code == 0, ran.out + ran.err
        return ran

    def build(self, *arguments) -> Path:
        ran = self.cli("build", "--verbose", *arguments)
        assert ran.code == 0, ran.err
        return self.public

    def text(self, path) -> str:
        return (self.public / path).read_text(encoding="utf-8")

    def json(self, path):
        return json.loads(self.text(path))

    def entry(self, paper=PAPER):
        """Build, and give the paper's index.json."""
        self.build()
        return self.json(f"papers/{paper}/index.json")

    def badge(self, name=PAPER):
        """The words of a badge that has been built."""
        return self.json(f"badge/{name}.json")["message"]

    def verify(self, *options) -> Ran:
        return cli("verify", self.public, "--jobs", "1", *options)

    def problems(self) -> list[dict]:
        """What `check` reports, warnings included."""
        return self.cli("check", "--json").json["problems"]
