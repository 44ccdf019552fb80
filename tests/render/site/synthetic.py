"""The listing section's files for a big made-up ledger, from parts alone, with no build."""

import random
from itertools import accumulate

import orjson

from reproledger.compiler.settings import read_theme
from reproledger.model.compiled import Settings
from reproledger.model.site import Site
from reproledger.render.outputs import SECTIONS
from reproledger.render.site.listed_papers import listed_paper
from reproledger.render.views import SectionInput, SiteView
from tests.support.ledgers import BASE_URL, REPOSITORY

COMMON = "of for and the in with learning a models on via neural networks language to deep data from analysis"
SYLLABLES = (
    "con re in pro de com tion ing al er ver ma li ti na ra so pe gra phi mo du sta lo ca ble ent ic wa zu ko"
)
ANSWER = (
    "Yes, within a broad bound: 3 of 3 headline claims held; the error was 3.21× the published value, "
    "inside a 10× ceiling; a stricter 2× check did not hold."
)


def _zipf(chance, words):
    """A way to draw words as a language does: a few very often, most hardly ever."""
    weights = list(accumulate(1 / (rank + 2) for rank in range(len(words))))
    return lambda count: chance.choices(words, cum_weights=weights, k=count)


def entries(count):
    chance, syllables = random.Random(1), SYLLABLES.split()
    coined = ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(9 * count)]
    title = _zipf(chance, [*COMMON.split(), *coined[: 3 * count]])
    name, venue = _zipf(chance, coined[3 * count :]), _zipf(chance, coined[: count // 5])
    for number in range(count):
        yield {
            "id": f"30{number % 12 + 1:02}.{number:05}",
            "title": " ".join(title(chance.randint(6, 15))).title(),
            "authors": [" ".join(name(2)).title() for _ in range(chance.randint(2, 8))],
            "arxiv": None,
            "doi": f"10.5555/30{number % 12 + 1:02}.{number:05}",
            "aliases": [],
            "paper_url": None,
            "year": chance.randint(1990, 2030),
            "venue": f"Journal of {venue(1)[0].title()} Studies",
            "field": f"Field {number % 30}",
            "outcome": chance.choice(["reproduced", "partially_reproduced", "could_not_reproduce"]),
            "basis": "computed",
            "assurance": chance.choice(["reported", "sealed"]),
            "answer": ANSWER,
            "qualifiers": [{"code": "broad_bound"}],
            "lead_attempt": "first",
            "attempts": [
                {
                    "id": "first",
                    "collection": None,
                    "source": None,
                    "updated_on": f"2030-03-{number % 28 + 1:02}",
                }
            ],
        }


def listing_files(papers) -> dict[str, bytes]:
    site = SiteView(Settings(Site(name="Made-up Ledger", base_url=BASE_URL), {}, ()), read_theme(REPOSITORY))
    words = " ".join(paper["title"] for paper in papers).split()
    chance = random.Random(2)
    # As if each paper had five claims of eight words.
    parts = [orjson.dumps(tuple(listed_paper(site, paper, chance.choices(words, k=40)))) for paper in papers]
    sections = (SECTIONS[name] for name in ("listing", "assets"))
    return {
        file.path: file.content
        for section in sections
        for file in section.outputs(SectionInput(site, parts, {}))
    }
