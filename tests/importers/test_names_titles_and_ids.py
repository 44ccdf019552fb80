"""Every importer reads names, markup and ids alike, and finds what version 1 filed under another id."""

import csv
import io
import json

import pytest

from reproledger.importers.references import ids_in, paper_reference
from reproledger.importers.values import id_from_title
from reproledger.model.markup import plain_title
from tests.support.importing import import_table, imported, put, record, warnings


def as_csv(**cells):
    csv.writer(text := io.StringIO()).writerows([cells, cells.values()])
    return text.getvalue()


def import_paper(ledger, importer, title="T", doi="10.5555/a", authors="Ada Alpha"):
    if importer == "table":
        text = as_csv(title=title, doi=doi, authors=authors, source_name="Demo", source_id="1")
    elif importer == "flora":
        row = {"doi_r": "10.5555/r", "url_r": "", "outcome": "failed", "type": "replication"}
        text = as_csv(title_o=title, doi_o=doi, author_o=authors, **row)
    elif importer == "bibtex":
        text = f"@misc{{a, title={{{title}}}, doi={{{doi}}}, author={{{authors}}}}}"
    else:
        text = json.dumps({"certificate": "2030-001", "paper": {"title": title, "reference": doi}})
    return imported(ledger, importer, put(ledger, "in.yml" if importer == "codecheck" else "in", text))


EVERY_IMPORTER = pytest.mark.parametrize("importer", ["table", "flora", "bibtex", "codecheck"])


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("&lt;i&gt;B. demo&lt;/i&gt; &amp;amp; <scp>DNA</scp>", "B. demo & DNA"),
        ("10<sup>5</sup> of CO<sub>2</sub> in the 21<sup>st</sup>", "10⁵ of CO₂ in the 21st"),
        ('<span class="nocase">pH</span><br/>and <mml:math><mml:mi>k</mml:mi></mml:math>', "pH and k"),
        (r"M{\"u}ller's $\alpha$ \& \emph{more}", "Müller's α & more"),
        (r"Q\&A for $5 or $10", "Q&A for $5 or $10"),
    ],
)
def test_markup_becomes_plain_text(text, plain):
    assert plain_title(text) == plain


@pytest.mark.parametrize(
    "text", ["a<b and c>d", "List<T> and the <b> tag", "R&D &notes; $5 -- $10 {sic}", r"\demo{} \& more"]
)
def test_what_only_looks_like_markup_stays(text):
    assert plain_title(text) == text


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("https://doi.org/10.5555/abc?via=ihub", "10.5555/abc"),
        ("http://dx.doi.org/10.5555/ABC/#sec1", "10.5555/abc"),
        ("https://doi.org/10.5555/a%3Fb", "10.5555/a?b"),
        ("https://doi.org/10.5555/(sici)1:1<1::aid>3.0.co;2-#", "10.5555/(sici)1:1<1::aid>3.0.co;2-#"),
        ("10.5555/a#b", "10.5555/a#b"),
        ("https://example.org/doi/epdf/10.5555/abc?x=1", "10.5555/abc"),
        ("https://example.org/articles/10.5555/abc.1/full", "10.5555/abc.1"),
        ("https://example.org/article?id=10.5555%2Fabc&type=printable", "10.5555/abc"),
        ("https://example.org/doi/10.5555/abc/123/456", None),
    ],
)
def test_a_doi_is_found_in_a_link_only_where_its_end_is_clear(text, doi):
    assert ids_in(text).get("doi") == doi


def test_a_citation_with_one_doi_gives_it():
    assert paper_reference("Alpha (2030). T (https://doi.org/10.5555/a(1)).") == {"doi": "10.5555/a(1)"}


@EVERY_IMPORTER
def test_titles_and_links_are_read_alike(ledger, importer):
    import_paper(
        ledger, importer, "<i>B. demo</i> in salt &amp; light", "https://doi.org/10.5555/a/?via=ihub"
    )
    paper = record(ledger, "ledger/papers/10.5555_a.yaml")
    assert (paper["title"], paper["doi"]) == ("B. demo in salt & light", "10.5555/a")


@EVERY_IMPORTER
def test_an_arxiv_id_may_stand_in_the_place_of_a_doi(ledger, importer):
    import_paper(ledger, importer, doi="arXiv:3001.01230v2")
    assert record(ledger, "ledger/papers/3001.01230.yaml")["arxiv"] == "3001.01230"


@pytest.mark.parametrize("importer", ["table", "flora"])
@pytest.mark.parametrize(
    ("cell", "authors", "said"),
    [
        (
            '[{"given": "Ada", "family": "Alpha"}, "Bo Beta"]',
            [{"family": "Alpha", "given": "Ada"}, "Bo Beta"],
            "",
        ),
        ("Zo&eacute; Alpha; Bo Beta", ["Zoé Alpha", "Bo Beta"], ""),
        ("Ada Alpha; et al.", ["Ada Alpha"], "cut short"),
        ("Ada Alpha (0000-0002-1825-0098)", ["Ada Alpha"], "check digit"),
        ('[{"given": "Ada", "fam', None, "not valid JSON"),
    ],
)
def test_authors_are_read_alike(ledger, importer, cell, authors, said):
    report = import_paper(ledger, importer, authors=cell)
    assert record(ledger, "ledger/papers/*").get("authors") == authors
    assert said in warnings(report) and len(report["problems"]) == bool(said)


@pytest.mark.parametrize("importer", ["table", "flora", "codecheck"])
def test_a_paper_filed_under_a_link_with_a_query_is_found_again(ledger, importer):
    ledger.write("ledger/papers/old.yaml", "title: T\ndoi: 10.5555/a?via=ihub\n")
    ledger.write("ledger/papers/twin.yaml", "title: T\ndoi: 10.5555/a\n")
    report = import_paper(ledger, importer, doi="https://doi.org/10.5555/a?via=ihub")
    assert (report["papers_added"], report["rows"][0]["paper"]) == (0, "old")
    assert "belongs to the paper twin" in warnings(report)


def test_a_paper_filed_under_a_title_with_markup_is_found_again(ledger):
    old = id_from_title("<i>T</i>", "Demo")
    ledger.write(f"ledger/papers/{old}.yaml", "title: <i>T</i>\n")
    sheet = as_csv(title="<i>T</i>", url="https://example.org/doi/10.5555/a", source_name="Demo")
    assert import_table(ledger, sheet)["rows"][0]["paper"] == old
    assert record(ledger, "ledger/papers/*")["doi"] == "10.5555/a"


def test_a_bibtex_entry_filed_without_its_subtitle_is_found_again(ledger):
    old = id_from_title("T", "None []")
    ledger.write(f"ledger/papers/{old}.yaml", "title: T\n")
    text = "@misc{a, title={T}, subtitle={S}, oops\n year={2030}}"
    assert imported(ledger, "bibtex", put(ledger, "a.bib", text))["rows"][0]["paper"] == old


def test_a_former_id_does_not_join_two_papers_that_were_imported_apart(ledger):
    file = put(ledger, "a.bib", "@misc{a, title={T}}\n@misc{b, title={T}, subtitle={Part Two}}")
    assert imported(ledger, "bibtex", file)["papers_added"] == 2
    assert imported(ledger, "bibtex", file)["counts"]["unchanged"] == 2
    sheet = "title,url,source_id\nU,,1\nU,https://example.org/doi/10.5555/u,2\n"
    assert import_table(ledger, sheet, "--source-name", "Demo")["papers_added"] == 2
    assert import_table(ledger, sheet, "--source-name", "Demo")["counts"]["unchanged"] == 2


def test_an_entrys_doi_goes_before_that_of_its_link(ledger):
    ledger.write("ledger/papers/other.yaml", "title: Other\ndoi: 10.5555/other\n")
    text = "@misc{a, title={T}, doi={10.5555/a}, url={https://doi.org/10.5555/other}}"
    assert imported(ledger, "bibtex", put(ledger, "a.bib", text))["rows"][0]["paper"] == "10.5555_a"


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"\texttt{torch} in \mbox{3D}", "torch in 3D"),
        (r"$\alpha$ costs $5", "α costs $5"),
        ("10<sup>2.5</sup>, 10<sup>–5</sup>, 2<sup>nd</sup>", "10^2.5, 10⁻⁵, 2nd"),
        ("<mfrac><mn>1</mn><mn>2</mn></mfrac> <msqrt><mn>3</mn></msqrt>", "1/2 √3"),
        ("<p>One</p><p>Two</p>", "One Two"),
    ],
)
def test_no_word_or_number_changes_with_its_markup(text, plain):
    assert plain_title(text) == plain


def test_a_doi_ends_before_a_publishers_additions():
    assert ids_in("https://www.biorxiv.org/content/10.5555/123v1.article-info") == {"doi": "10.5555/123"}
    assert ids_in("https://example.org/doi/10.5555/1.2;jsessionid=x") == {"doi": "10.5555/1.2"}


def test_a_bibtex_note_can_cite_another_paper_and_a_comment_loses_no_field_in_silence(ledger):
    text = "@misc{a, title={T}, note={A reply to:\n arXiv:3001.00001},\n % url = {old}\n year={2030}}"
    report = imported(ledger, "bibtex", put(ledger, "a.bib", text))
    assert "arxiv" not in record(ledger, "ledger/papers/*")
    assert [one["message"] for one in report["problems"]] == ["a comment runs into `year`"]
