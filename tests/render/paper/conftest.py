import pytest

from tests.render.paper.showcase import build_showcase
from tests.support.ledgers import MadeUpLedger


@pytest.fixture(scope="package")
def showcase(tmp_path_factory):
    return build_showcase(MadeUpLedger(tmp_path_factory.mktemp("showcase")))
