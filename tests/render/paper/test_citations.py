import bibtexparser
import pytest
import yaml
from bibtexparser.middlewares import SeparateCoAuthors
from cffconvert import Citation as CffCitation
from hypothesis import given
from hypothesis import strategies as st
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from reproledger.compiler.ledger import load_ledger
from reproledger.render.paper.citations import Citation, CitedAuthor, cite
from reproledger.render.views import PaperView, SiteView
from tests.render.paper.reading import json_ld, page
from tests.render.site.visiting import parsed
from tests.support.ledgers import BASE_URL, PAPER
from tests.support.varied import HOSTILE_TITLE

# Standard LaTeX that pylatexenc lacks, or reads as a look-alike.
_MACROS = {"textbraceleft": "{", "textbraceright": "}", "textasciicircum": "^"}
_CONTEXT = get_default_latex_context_db()
_CONTEXT.add_context_category(
    "kernel", macros=[MacroTextSpec(*pair) for pair in _MACROS.items()], prepend=True
)
as_text = LatexNodes2Text(latex_context=_CONTEXT).latex_to_text


def parsed_back(citation):
    library = bibtexparser.parse_string(citation.bibtex, append_middleware=[SeparateCoAuthors()])
    [entry] = library.blocks
    return as_text(entry["title"]), [as_text(name) for name in entry["author"]]


def citation_of(ledger, paper):
    loaded = load_ledger(ledger.root)
    compiled = loaded.papers[paper]
    return cite(PaperView(SiteView(loaded.settings, {}), compiled), compiled.attempts[0])


def test_a_report_is_cited_by_those_who_ran_it(varied):
    assert citation_of(varied, PAPER).plain == (
        "Checker Alpha (2026). Reproduction report on “A Made-up Paper”. Made-up Ledger. "
        f"Attempt “first”, revision 1, current. {BASE_URL}papers/{PAPER}/first/"
    )


def test_bibtex_parses_back_to_the_same_title_and_authors(varied):
    title, authors = parsed_back(citation_of(varied, "hostile"))
    assert title == f"Reproduction report on “{HOSTILE_TITLE}”"
    assert authors == ["Checker Alpha", "Search and Rescue Lab"]


PIECES = [*"{}\\&%$#_~^<>|@\"'`-!?,é漢", " and ", "others", r"\input{x}", "@misc{a,", "a b"]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map(
    lambda parts: " ".join(f"x{''.join(parts)}".split())
)


@given(hostile, hostile, st.booleans())
def test_any_text_survives_bibtex(title, name, is_person):
    citation = Citation(
        "key", title, (CitedAuthor(name, is_person), CitedAuthor("B", True)), None, name, title, "u"
    )
    assert parsed_back(citation) == (title, [name, "B"])
    depth = 0
    for character in citation.bibtex[:-1].partition("{")[2]:  # BibTeX itself counts escaped braces too.
        depth += {"{": 1, "}": -1}.get(character, 0)
        assert depth >= 0
    assert depth == 0


def test_a_withdrawn_report_is_cited_as_withdrawn(varied):
    assert "note = {Attempt “first”, revision 1, withdrawn}" in citation_of(varied, "gone").bibtex


def test_an_import_credits_its_source_and_gets_no_invented_year(varied):
    citation = citation_of(varied, "undated")
    assert citation.plain.startswith(
        "Made-up Register (no date). Imported record of a reproduction attempt on “undated”."
    )
    assert (
        "Imported from Made-up Register (record R-1; https://example.org/r/1) and not recomputed"
        in citation.plain
    )
    assert "year" not in citation.bibtex


def test_an_imported_attempts_authors_are_credited_with_their_own_work_and_no_other(ledger):
    fields = {
        "report_title": "Our Own Title",
        "report_journal": "Made-up Letters",
        "report_doi": "10.5555/own",
    }
    source = {"name": "Made-up Register", "verdict": "failed", "url": "https://example.org/own"}
    for paper, known in (("known", {"fields": fields}), ("unknown", {})):
        ledger.paper(paper)
        ledger.attempt(paper=paper, date="2021", results=None, source=source | known)
    known, unknown = citation_of(ledger, "known"), citation_of(ledger, "unknown")
    assert known.plain.startswith(
        f"Checker Alpha (2021). Our Own Title. Made-up Letters. Listed in Made-up Ledger at {BASE_URL}papers/known/first/:"
    )
    assert known.plain.endswith("https://example.org/own doi:10.5555/own")
    assert parsed_back(known) == ("Our Own Title", ["Checker Alpha"])
    assert unknown.plain.startswith("Made-up Register (2021). Imported record of")
    assert "Run by Checker Alpha." in unknown.plain
    ledger.build()
    assert json_ld(page(ledger, "known/first/"))["author"] == [
        {"@type": "Organization", "name": "Made-up Register"}
    ]


def valid_cff(ledger):
    CffCitation(ledger.text("CITATION.cff")).validate()
    return yaml.safe_load(ledger.text("CITATION.cff"))


def test_the_ledger_is_citable_as_a_data_set(varied):
    cff = valid_cff(varied)
    assert (cff["type"], cff["license"], cff["date-released"], cff["url"]) == (
        "dataset",
        "CC-BY-4.0",
        "2026-04-01",
        BASE_URL,
    )


@pytest.mark.parametrize(
    "site",
    [
        {"name": "1.10", "licence": "MIT OR Apache-2.0"},
        {"name": HOSTILE_TITLE, "licence": "CDLA-Permissive-2.0", "repository": "https://example.org/a b"},
        {"name": "cff-version: 9 \\ 😀", "description": "2026-01-01", "base_url": "http://127.0.0.1:8000/"},
    ],
)
def test_odd_settings_still_give_a_valid_citation_file(ledger, site):
    ledger.site(**site)
    ledger.build()
    cff = valid_cff(ledger)
    assert (cff["title"], cff["authors"]) == (site["name"], [{"name": site["name"]}])
    assert "url" in cff
    assert not {"license", "date-released"} & set(cff)


def test_the_data_page_describes_the_ledger_as_a_dataset(ledger):
    ledger.site(name="</script> Ledger", licence="CC0-1.0", doi="10.5555/ledger")
    ledger.build()
    dataset = json_ld(parsed(ledger, "data/"))
    assert (dataset["@type"], dataset["name"]) == ("Dataset", "</script> Ledger")
    assert dataset["license"] == "https://spdx.org/licenses/CC0-1.0"
    assert dataset["identifier"] == "https://doi.org/10.5555/ledger"
    files = [download["contentUrl"].removeprefix(BASE_URL) for download in dataset["distribution"]]
    assert [file for file in files if (ledger.public / file).exists()] == [
        "ledger.json",
        "ledger.csv",
        "claims.json",
        "claims.csv",
    ]


def test_a_register_is_never_the_author_or_the_journal_of_an_outside_work(ledger):
    fields = {"report_title": "Is It So?", "report_doi": "https://example.org/no-doi"}
    source = {"name": "Made-up Register", "verdict": "failed", "fields": fields}
    for paper, by in (("named", {}), ("unnamed", {"by": None})):
        ledger.paper(paper)
        ledger.attempt(paper=paper, date="2021", results=None, source=source, **by)
    named = citation_of(ledger, "named")
    assert named.plain.startswith("Checker Alpha (2021). Is It So? Listed in") and "doi" not in named.plain
    assert "Is It So" not in citation_of(ledger, "unnamed").plain
