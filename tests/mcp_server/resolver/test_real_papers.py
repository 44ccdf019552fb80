"""Real papers, named as people name them, on this repository's ledger with public registers imported."""

import shutil

import pytest

from tests.render.site.visiting import Visitor
from tests.support.ledgers import REPOSITORY, MadeUpLedger
from tests.support.outside import public_data
from tests.support.resolving import find_in_browser, find_in_python, index_of
from tests.support.serving import served

pytestmark = pytest.mark.slow

STONE_AGE = (
    "Nairne, J. S., & Pandeirada, J. N. S. (2008). Adaptive memory: Remembering with a stone-age brain. "
    "Current Directions in Psychological Science, 17(4), 239–243."
)
DIRTY = "Dirty liberals! Reminders of physical cleanliness influence moral and political attitudes"
# Each is a text, its status, and how the title of the first paper starts.
QUERIES = [
    (f"{STONE_AGE} https://doi.org/10.1111/j.1467-8721.2008.00582.x", "possible", "Adaptive Memory"),
    (STONE_AGE, "possible", "Adaptive Memory"),
    ("Discussion of 'Least angle regression' by Efron et al.", "possible", "Least Angle"),
    ("https://doi.org/10.1214/0090536\n04000000067", "listed", "Least Angle"),
    (DIRTY, "possible", "Dirty Liberals"),
    (
        f"Helzer, E. G., & Pizarro, D. A. (2011a). {DIRTY}. Psychological Science, 22.",
        "listed",
        "Dirty Liberals",
    ),
    ("Breiman, L. (2002). Random forests. Machine Learning, 45(1), 5–32.", "listed", "Random Forests"),
    ("https://projecteuclid.org/journals/a/10.1214/009053604000000067.full", "listed", "Least Angle"),
    (
        "https://onlinelibrary.wiley.com/doi/10.1111/j.1467-9280.2008.02064.x/epdf",
        "listed",
        "Adaptive Memory",
    ),
    ("https://www.nature.com/articles/s41598-019-41695-z", "listed", "From Louvain"),
    ("https://www.nber.org/papers/w25532", "listed", "Synthetic Difference"),
    ("https://huggingface.co/papers/1910.01108", "listed", "DistilBERT"),
    ("https://doi.org/10.1080/01621459.1999.10473858?via=ihub", "listed", "Causal Effects"),
    (
        "Tolman, E. C., Ritchie, B. F., & Kalish, D. (1947). Studies in spatial learning. V. Response learning vs. "
        "place learning by the non-correction method. Journal of Experimental Psychology, 37(4), 285-292.",
        "possible",
        "Studies in spatial learning",
    ),
    (f"Nairne et al. {STONE_AGE[STONE_AGE.index('(2008)') :]}", "possible", "Adaptive Memory"),
    (
        "Nairne, J. S., et al. (2008). Adaptive memory: Is survival processing special? "
        "Journal of Memory and Language, 59(3), 377-385.",
        "possible",
        "Adaptive Memory",
    ),
    (
        "Knobe J, et al. Experimental philosophy. Annu Rev Psychol. 2012;63:81-99.",
        "possible",
        "Experimental Phil",
    ),
    (
        "Ranehill, E., Dreber, A. (2015). Assessing the robustness of power posing. "
        "Psychological Science, 26(5), 653-656.\n10.1177/0956797610383437",
        "possible",
        "Power Posing",
    ),
    (
        "Smith, J. (2020). A failed replication of Carney et al. (2010, doi:10.1177/0956797610383437). PsyArXiv.",
        "possible",
        "Power Posing",
    ),
    (
        "Liu, F. T., Ting, K. M., & Zhou, Z.-H. (2012). Isolation-based anomaly detection. ACM TKDD, 6(1), 1-39. "
        "doi:10.1109/ICDM.2008.17",
        "possible",
        "Isolation Forest",
    ),
    ("A. Clauset, C. R. Shalizi, and M. E. J. Newman, SIAM Rev. 51, 661 (2009).", "possible", "Power-law"),
    ("Dehejia and Wahba 1999", "possible", "Causal Effects"),
    ("Leiden algorithm", "possible", "From Louvain"),
    ("Card (1995) college proximity", "possible", "Using Geographic"),
    ("ego depletion", "possible", "Sweet Future"),
    ("LARS", "listed", "Least Angle"),
    ("UMAP", "possible", "UMAP"),
    ("DistilBERT", "possible", "DistilBERT"),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    flora, rpp = public_data("flora/flora.csv"), public_data("rpp/rpp_data.csv")
    ledger = MadeUpLedger(tmp_path_factory.mktemp("real"))
    for folder in ("ledger", "reports", "site_src"):
        shutil.copytree(REPOSITORY / folder, ledger.root / folder, dirs_exist_ok=True)
    ledger.ok("import", "table", rpp, "--mapping", REPOSITORY / "examples/rpp.mapping.yaml")
    ledger.ok("import", "flora", flora)
    return ledger.build()


def test_the_tool_gives_the_right_paper_first(site, ask):
    for text, status, title in QUERIES:
        checked = ask(site, "check_paper", paper=text)
        first = checked["paper"] or checked["candidates"][0]
        assert (text, checked["status"], first["title"][: len(title)]) == (text, status, title)


def test_the_browser_agrees(site, browser):
    index = index_of(site)
    with served(site) as url, Visitor(browser, url) as visitor:
        page = visitor.open("references/")
        for text, *_ in QUERIES:
            assert find_in_browser(page, url, text) == find_in_python(index, text)
