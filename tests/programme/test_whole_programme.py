"""A programme from ten wanted papers to an archive, through a bare repository, as its people would run it."""

import datetime
import json
import subprocess
import sys
import zipfile

import pytest

from reproledger.folder.yaml_text import dump_yaml
from reproledger.release.releasing import utc_today
from tests.support.ledgers import MadeUpLedger, claim, cli, tree
from tests.support.releases import git, new_key

PAPERS = [f"3001.{number:05}" for number in range(1, 11)]
TAKEN = dict(zip(("ada", "bo", "cy"), PAPERS, strict=False))


class Clone(MadeUpLedger):
    def __init__(self, remote, name):
        self.root, self.public = remote.parent / name, remote.parent / name / "public"
        git(remote.parent, "clone", "-q", remote, name)

    def push(self, branch="main"):
        git(self.root, "add", "-A")
        git(self.root, "commit", "-q", "-m", "A made-up commit")
        git(self.root, "push", "-q", "origin", f"HEAD:refs/heads/{branch}")

    def branch(self, name):
        git(self.root, "fetch", "-q")
        git(self.root, "switch", "-q", "-c", name, "origin/main")

    def merge(self, branch):
        git(self.root, "fetch", "-q")
        git(self.root, "merge", "-q", "--no-ff", "--no-edit", f"origin/{branch}")
        summary = self.ok("check", "--base", "HEAD^1").out
        git(self.root, "push", "-q", "origin", "main")
        return summary

    def append(self, path, fields):
        self.write(path, (self.root / path).read_text().replace("claims:\n", "") + dump_yaml(fields))


def states(ledger):
    ledger.build()
    return {paper["id"]: paper["state"] for paper in ledger.json("wanted.json")["papers"]}


@pytest.mark.slow
def test_from_wanted_to_archived(tmp_path):
    git(tmp_path, "init", "-q", "--bare", "-b", "main", "remote")
    organiser = Clone(remote := tmp_path / "remote", "organiser")
    git(organiser.root, "symbolic-ref", "HEAD", "refs/heads/main")
    assert cli("init", organiser.root, "--name", "Made-up Challenge").code == 0
    # The only YAML that is typed is the policy and the claims, which are decisions.
    organiser.append("site_src/site.yaml", {"policy": {"wait_days": "14", "require_review": True}})
    key = new_key(organiser)

    def publish():
        organiser.ok("release", "--key", key.file)
        organiser.push()

    for number, paper in enumerate(PAPERS):
        organiser.ok("want", paper, "--title", f"Made-up Paper {number}")
    organiser.push()
    assert states(organiser) == dict.fromkeys(PAPERS, "wanted")
    assert organiser.json("ledger.json")["papers"] == []

    people = {name: Clone(remote, name) for name in TAKEN}
    for name, clone in people.items():
        clone.branch(f"{name}-claims")
        clone.ok("claim", TAKEN[name], "--by", name, "--name", f"{name.title()} Example")
        clone.push(f"{name}-claims")
        organiser.merge(f"{name}-claims")
    assert [states(organiser)[paper] for paper in PAPERS[2:4]] == ["claimed", "wanted"]

    for name, clone in people.items():
        clone.branch(f"{name}-registers")
        clone.append(f"ledger/papers/{TAKEN[name]}.yaml", {"claims": [claim()]})
        clone.ok("register", f"{TAKEN[name]}/{name}", "--by", name, "--code", "authors")
        clone.push(f"{name}-registers")
        assert "check: within 5% of the published value" in organiser.merge(f"{name}-registers")
    publish()
    seen = tmp_path / "seen"
    seen.write_bytes((organiser.root / "ledger/log/checkpoint").read_bytes())
    assert {states(organiser)[paper] for paper in TAKEN.values()} == {"under_way"}

    ada, bo, cy = (f"{paper}/{name}" for name, paper in TAKEN.items())
    for name, command in {
        "ada": ("submit", ada, "--result", "error=0.51"),
        "bo": ("submit", bo, "--result", "error=0.93217"),
        "cy": ("notice", "abandonment", cy, "--reason", "The data were not to be had"),
    }.items():
        people[name].branch(f"{name}-ends")
        people[name].ok(*command)
        people[name].push(f"{name}-ends")
        organiser.merge(f"{name}-ends")
    status = organiser.ok("status", "--json").json
    assert (status["awaiting_review"], [one["id"] for one in status["to_contact"]]) == ([ada, bo], [bo])

    for attempt in (ada, bo):
        organiser.ok("credit", attempt, "--reviewer", "rey", "--name", "Rey Viewer")
    letter, _ = organiser.ok("status", "--letter", bo, "--json").json["files"]
    with open(letter, encoding="utf-8") as text:
        assert "0.932 against a published" in " ".join(text.read().split())
    organiser.ok("notice", "contacted", bo, "--reason", "Wrote to the first author")
    publish()
    (waiting,) = organiser.ok("status", "--json").json["waiting"]
    assert waiting["until"] == str(utc_today() + datetime.timedelta(14))
    assert [states(organiser).get(paper) for paper in TAKEN.values()] == [None, "under_way", "wanted"]
    assert [path for path, content in tree(organiser.public).items() if b"0.932" in content] == []
    badge = organiser.badge(TAKEN["ada"])

    organiser.ok("notice", "reply", bo, "--reason", "The authors answered", "--text", "We see the same.")
    organiser.ok("credit", ada, "--by", "dee", "--name", "Dee Forgotten", "--reason", "She was left out")
    publish()

    stranger = Clone(remote, "stranger")
    assert list(states(stranger)) == PAPERS[2:]
    assert stranger.badge(TAKEN["ada"]) == badge and "authors replied" in stranger.badge(TAKEN["bo"])
    assert "Dee Forgotten (dee)" in stranger.text("ledger.csv")
    assert "Ada Example and Dee Forgotten (" in stranger.text(f"papers/{ada}/index.html")
    assert stranger.verify("--key", key.public, "--since", seen, "--require-released").code == 0
    stranger.ok("archive", archive := tmp_path / "ledger.zip")
    with zipfile.ZipFile(archive) as unpacking:
        unpacking.extractall(unpacked := tmp_path / "unpacked")
    for target in (".", archive):
        command = [sys.executable, "-I", "-S", "verify/verify.py", target, "--key", key.public, "--jobs", "2"]
        assert subprocess.run(command, cwd=unpacked, capture_output=True, text=True).stdout.startswith(
            "Verified: "
        )
    metadata = json.loads((unpacked / ".zenodo.json").read_bytes())
    assert [one["name"] for one in metadata["contributors"]] == ["Ada Example", "Bo Example", "Dee Forgotten"]
