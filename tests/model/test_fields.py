import pytest

from reproledger.model.attempt import Attempt
from reproledger.model.audit import Audit
from reproledger.model.paper import Paper


def test_a_web_address_is_fit_for_a_link():
    paper = Paper(url="https://doi.org/10.5555/(SICI)1<2::A B>3.0?q=%41")
    assert paper.url == "https://doi.org/10.5555/(SICI)1%3C2::A%20B%3E3.0?q=%41"


@pytest.mark.parametrize("actor", ["checker-a", {"id": "checker-a", "name": "Checker Alpha"}])
def test_an_actor_is_an_id_or_a_mapping_wherever_one_is_named(actor):
    result = {"judged": "held", "by": actor, "reason": "Made up"}
    attempt = Attempt.model_validate({"by": [actor], "results": {"figure": result}})
    assert attempt.declared()["by"] == [{"id": "checker-a", "kind": "person", "model": None}]
    assert attempt.results["figure"].frozen() == result | {"by": "checker-a"}
    assert Audit.model_validate({"auditor": actor, "score": "9"}).frozen(2)["auditor"] == "checker-a"
