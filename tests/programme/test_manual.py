"""The two pages of the manual on programmes, followed as they are written."""

import contextlib
import re
import shlex

from reproledger.folder.yaml_text import parse_yaml
from tests.support.ledgers import PAPER, REPOSITORY, cli


def blocks(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (REPOSITORY / "docs" / page).read_text(encoding="utf-8"), re.DOTALL
    )


def follow(*scripts):
    for line in "".join(scripts).splitlines():
        ran = cli(*shlex.split(line)[1:])
        assert ran.code == 0, f"{line}\n{ran.err}"


def test_every_command_works_in_its_order(ledger_2):
    want, review, contact, *archiving = blocks("programme.md", "sh")
    claim, register, submit = blocks("contributing.md", "sh")
    ledger_2.site(format="2", **parse_yaml(blocks("programme.md", "yaml")[0], ""))
    with contextlib.chdir(ledger_2.root):
        follow(want, claim)
        ledger_2.edit(
            f"ledger/papers/{PAPER}.yaml", "claims:\n", "claims:\n" + blocks("contributing.md", "yaml")[0]
        )
        follow(register, "reproledger release\n", submit, review, contact)
        follow(f"reproledger notice reply {PAPER}/ada --reason Agreed\nreproledger release\n", *archiving)
    (attempt,) = ledger_2.entry()["attempts"]
    assert (attempt["registered"], attempt["doi"], attempt["by"][0]["affiliation"]) == (
        True,
        "10.5555/made-up.1",
        "Made-up University",
    )
    assert ledger_2.json("about.json")["doi"] in ledger_2.text("CITATION.cff")
