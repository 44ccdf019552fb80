import pytest

from tests.support.logs import MadeUpLog


@pytest.mark.parametrize(
    ("stale", "answer"),
    [
        ([], "Yes: 1 of 1 headline claim held."),
        (
            ["out.json"],
            "Yes: 1 of 1 headline claim held; a value was read from a file that the run did not write.",
        ),
    ],
)
def test_a_result_shipped_with_the_code_does_not_pass_for_a_plain_yes(ledger, stale, answer):
    ledger.paper()
    log = MadeUpLog(ledger, read={"error": {"step": "fit", "from": "out.json", "json": "/error"}})
    log.seal().run("", files={"out.json": '{"error": 0.50}'}, stale=stale).finish()
    assert ledger.entry()["answer"] == answer
