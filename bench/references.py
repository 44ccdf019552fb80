"""Measure "check my references" on lists made from FLoRA's papers. docs/search.md gives the method and the figures."""

import argparse
import csv
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import sync_playwright

from bench.reference_lists import STYLES, Work, through_pdf, wrapped
from reproledger.formats.paper_ids import lookup_key
from reproledger.model.markup import plain_title
from reproledger.model.spelling import words_of
from tests.support.resolving import check_in_browser, check_in_python, index_of
from tests.support.serving import served

_PER_LIST = 40
_SAMPLE = 500
_WIDTHS = (45, 70, 100, 10_000)


class Cited(NamedTuple):
    """A work in a list, and what the answer should be."""

    work: Work
    kind: str
    """`listed`, `left out` or `report`."""


def _work(row: dict[str, str], side: str) -> Work | None:
    """Read the original (`o`) or the report (`r`) of a row, if FLoRA has enough to cite it."""
    names, year, title, journal, doi = (
        "" if (cell := row[f"{name}_{side}"].strip()) == "NA" else cell
        for name in ("author", "year", "title", "journal", "doi")
    )
    people = json.loads(names) if names.startswith("[") else []
    authors = tuple((one.get("given") or "", one["family"]) for one in people if one.get("family"))
    if not (authors and year and title):
        return None
    return Work(authors, year, plain_title(title), plain_title(journal) or "Preprint", doi.lower())


def _sample(rows: list[dict[str, str]], held_out: bool) -> list[Cited]:
    """The two samples share no original. Work on the rules with the smaller one, and keep the other for the figures."""
    originals = {work.doi: work for row in rows if (work := _work(row, "o")) and work.doi.startswith("10.")}
    dois = sorted(originals)
    random.Random(1).shuffle(dois)
    dois = dois[: 2 * _SAMPLE] if held_out else dois[2 * _SAMPLE :]
    listed = set(dois[::2])
    cited = {originals[doi]: "listed" if doi in listed else "left out" for doi in dois}
    for row in rows:
        report = _work(row, "r")
        if report and row["doi_o"].lower() in listed and report.doi not in originals:
            cited[report] = "report"
    return random.Random(2).sample([Cited(*pair) for pair in cited.items()], len(cited))


def _build(rows: list[dict[str, str]], sample: list[Cited], root: Path) -> Path:
    """Build a ledger of all of FLoRA but the originals that are left out."""
    left_out = {one.work.doi for one in sample if one.kind == "left out"}
    (root / "site_src").mkdir(parents=True)
    (root / "site_src/site.yaml").write_text("name: Benchmark\nbase_url: https://example.org/\nformat: 2\n")
    with (root / "flora.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(row for row in rows if row["doi_o"].lower() not in left_out)
    for command in (["import", "flora", "flora.csv"], ["build"]):
        subprocess.run(
            [sys.executable, "-m", "reproledger", *command], cwd=root, check=True, capture_output=True
        )
    return root / "public"


def _lists(sample: list[Cited]) -> Iterator[tuple[str, list[Cited], list[str]]]:
    for start in range(0, len(sample), _PER_LIST):
        cited = sorted(sample[start : start + _PER_LIST], key=lambda one: one.work.authors[0][1])
        for name, style in STYLES.items():
            for has_dois in (True, False):
                works = [one.work if has_dois else one.work._replace(doi="") for one in cited]
                yield name, cited, [style(work, at + 1).strip() for at, work in enumerate(works)]


def _score(
    cited: list[Cited], written: list[str], results: list[Any], papers: dict[str, str]
) -> Iterator[tuple[str, str]]:
    """Pair each reference with the result that is most like it. Yields what to count, with the text to show."""
    words = [set(words_of(result["text"])) for result in results]
    taken: set[int] = set()
    for one, text in zip(cited, written, strict=True):
        own = set(words_of(text))
        at = max(range(len(results)), key=lambda at: len(own & words[at]) / len(own | words[at]))
        result, right = results[at], papers.get(lookup_key(one.work.doi)) if one.kind == "listed" else None
        shown = f"{result['reason']} {result['paper']}: {result['text']!r}"
        yield ("listed" if right else "others"), ""
        if at in taken:
            yield "missing", shown
        if result["status"] == "listed":
            yield ("found", "") if result["paper"] == right else ("wrong", shown)
        elif right:
            yield ("only possible" if result["paper"] == right else "not found"), shown
        elif result["status"] == "possible":
            yield "others possible", ""
        taken.add(at)
    for at in set(range(len(results))) - taken:
        yield "fragments", repr(results[at]["text"])


def _visible(text: str) -> str:
    return "".join(text.replace("\u00ad", "").split())


def measure(flora: Path, root: Path, held_out: bool, show: bool = False) -> dict[str, Counter[str]]:
    """Count the results by layout and by style. The browser checks the lists of one width and of the PDF."""
    with flora.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    sample = _sample(rows, held_out)
    print(dict(Counter(one.kind for one in sample)))
    site = _build(rows, sample, root)
    index = index_of(site)
    papers = {key: index.papers[min(numbers)] for key, numbers in index.ids.items()}
    counts: dict[str, Counter[str]] = {}
    with sync_playwright() as playwright, served(site) as url:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        printer, page = browser.new_page(), browser.new_page()
        page.goto(f"{url}references/")
        layouts: dict[str, Callable[[list[str]], str]] = {
            f"width {n}": partial(wrapped, width=n) for n in _WIDTHS
        }
        layouts["PDF"] = partial(through_pdf, page=printer)
        for style, cited, written in _lists(sample):
            for layout, lay_out in layouts.items():
                text = lay_out(written)
                results = check_in_python(index, text)
                scored = list(_score(cited, written, results, papers))
                if _visible("".join(result["text"] for result in results)) != _visible(text):
                    scored.append(("lists with lost text", text[:200]))
                if layout in ("width 45", "PDF") and check_in_browser(page, url, text) != results:
                    scored.append(("lists on which the browser differs", text))
                for name, shown in scored:
                    for group in (layout, style, "all"):
                        counts.setdefault(group, Counter())[name] += 1
                    if show and shown:
                        print(f"{name} [{style}, {layout}] {shown}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flora", type=Path, help="FLoRA's flora.csv")
    parser.add_argument("--held-out", action="store_true", help="use the sample that is kept for the figures")
    parser.add_argument("--show", action="store_true", help="print each reference that went wrong")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        counts = measure(options.flora, Path(folder), options.held_out, options.show)
    for group, counted in sorted(counts.items()):
        print(f"{group}: {counted['found'] / counted['listed']:.2%} found; {dict(sorted(counted.items()))}")


if __name__ == "__main__":
    main()
