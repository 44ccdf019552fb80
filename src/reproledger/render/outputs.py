"""All that a build makes, apart from the manifest. To add an output, add it to one of these two lists.

The order of each list is the order of its files in `release.json`, so changing it changes published bytes.
"""

from collections.abc import Callable, Iterable

from reproledger.render.files import Output
from reproledger.render.paper import attempt_page, badges, data, paper_page
from reproledger.render.site import (
    board,
    collections,
    data_files,
    dropped_ids,
    feed,
    hosting,
    listing,
    llms,
    llms_full,
    people,
    plain_pages,
    reference_pages,
    release_log,
    statistics,
)
from reproledger.render.views import PaperView, Section

PAPER_RENDERERS: list[Callable[[PaperView], Iterable[Output]]] = [
    attempt_page.bundle_files,
    badges.badge_files,
    paper_page.page_files,
    lambda view: data.json_files(view.entry, view.claims),
    paper_page.redirect_files,
    paper_page.id_answer_files,
]

# The build cache keeps each section's parts and receipt under its name.
SECTIONS: dict[str, Section] = {
    "assets": hosting.ASSETS,
    "badge_page": reference_pages.BADGE,
    "board": board.BOARD,
    "bundles_page": reference_pages.BUNDLES,
    "citation_file": data_files.CITATION_FILE,
    "claims_csv": data_files.CLAIMS_CSV,
    "claims_json": data_files.CLAIMS_JSON,
    "collections": collections.COLLECTIONS,
    "data_page": reference_pages.DATA,
    "datapackage": data_files.DATA_PACKAGE,
    "dropped_ids": dropped_ids.DROPPED_IDS,
    "feed": feed.FEED,
    "headers": hosting.HEADERS,
    "ledger_csv": data_files.LEDGER_CSV,
    "ledger_json": data_files.LEDGER_JSON,
    "listing": listing.LISTING,
    "llms": llms.INDEX,
    "llms_full": llms_full.FULL_TEXT,
    "lookup": data_files.LOOKUP,
    "methods_page": reference_pages.METHODS,
    "people": people.PEOPLE,
    "plain_pages": plain_pages.PLAIN_PAGES,
    "registrations": board.REGISTRATIONS,
    "release_log": release_log.RELEASE_LOG,
    "schemas": data_files.SCHEMAS,
    "sitemap": hosting.SITEMAP,
    "stats": statistics.STATISTICS,
    "verifier": reference_pages.VERIFY,
}
