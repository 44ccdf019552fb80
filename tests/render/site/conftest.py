from typing import NamedTuple

import pytest

from tests.render.site.visiting import Visitor
from tests.render.site.whole_ledger import upgraded, whole_ledger
from tests.support.ledgers import MadeUpLedger
from tests.support.serving import served


class WholeSite(NamedTuple):
    ledger: MadeUpLedger
    url: str


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The ledger with every kind of page, built and served under a sub-path."""
    root = tmp_path_factory.mktemp("whole") / "ledger"
    with served(root / "public") as url:
        ledger = whole_ledger(root, url)
        ledger.build()
        yield WholeSite(ledger, url)


@pytest.fixture(scope="session")
def site_2(tmp_path_factory):
    """The same ledger, upgraded to format 2 and with the pages that only that format has."""
    root = tmp_path_factory.mktemp("whole-2") / "ledger"
    with served(root / "public") as url:
        ledger = upgraded(whole_ledger(root, url))
        ledger.build()
        yield WholeSite(ledger, url)


@pytest.fixture(params=["site", pytest.param("site_2", marks=pytest.mark.slow)])
def either_site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def visitor(browser, site):
    """A browser tab. The test fails if it meets a console error or asks another host for anything."""
    with Visitor(browser, site.url) as visiting:
        yield visiting
