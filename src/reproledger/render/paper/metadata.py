"""What a page tells machines. It describes our report; the paper is the thing reviewed, never the work cited."""

import re
from typing import Any, NamedTuple
from urllib.parse import quote

import orjson
from markupsafe import Markup

from reproledger.formats.rows import AttemptRow, PaperRow
from reproledger.model.paper import Paper
from reproledger.model.people import Actor
from reproledger.model.site import Site
from reproledger.render.paper.attempts import AttemptView
from reproledger.render.paper.citations import CitedAuthor
from reproledger.render.paper.linked_files import PDF_NAME
from reproledger.render.views import PaperView

_STATUSES = {"current": "Published", "superseded": "Superseded", "withdrawn": "Withdrawn"}
_SPDX_ID = re.compile(r"[A-Za-z0-9.+-]+")
_MOST_LISTED = 50
_DATASET_HOLDS = "Attempts to reproduce published results, with the published value, the observed value and the verdict of each claim."


class Metadata(NamedTuple):
    """What goes in a page's head: Highwire tags, Signposting links and JSON-LD."""

    highwire: list[tuple[str, str]]
    signposts: list[tuple[str, str, str | None]]
    """Relation, address and media type."""
    json_ld: Markup


def paper_links(paper: Paper) -> list[tuple[str, str]]:
    """List where the paper itself is found, each as a text and an address."""
    links = [(f"doi:{paper.doi}", f"https://doi.org/{quote(paper.doi)}")] if paper.doi else []
    if paper.arxiv:
        links.append((f"arXiv:{paper.arxiv}", f"https://arxiv.org/abs/{paper.arxiv}"))
    if paper.url and all(paper.url.lower() != address for _, address in links):
        links.append(("The paper", paper.url))
    return links


def given_fields(fields: dict[str, Any]) -> dict[str, Any]:
    """Leave out the fields of a description that have no value."""
    return {key: value for key, value in fields.items() if value}


def _script_text(fields: dict[str, Any]) -> Markup:
    """With no `<` in it, no title can close the script element."""
    document = orjson.dumps({"@context": "https://schema.org", **given_fields(fields)})
    return Markup(document.replace(b"<", b"\\u003c").decode())


def _reviewed(paper: Paper, paper_id: str) -> dict[str, Any]:
    authors = paper.authors[:_MOST_LISTED]
    return given_fields(
        {
            "@type": "ScholarlyArticle",
            "name": paper.title,
            "identifier": paper.doi or paper.arxiv or paper_id,
            "author": [
                {"@type": "Organization" if author.group else "Person", "name": author.display}
                for author in authors
            ],
            "datePublished": paper.year and str(paper.year),
            "sameAs": [address for _, address in paper_links(paper)],
            "creativeWorkStatus": paper.retracted and "Retracted",
        }
    )


def _orcid_address(actor: Actor) -> str | None:
    return actor.orcid and f"https://orcid.org/{actor.orcid}"


def _licence_address(licence: str | None) -> str | None:
    return f"https://spdx.org/licenses/{licence}" if licence and _SPDX_ID.fullmatch(licence) else None


def _status(attempt: AttemptView) -> str:
    return "Draft" if attempt.compiled.draft else _STATUSES[attempt.standing.status]


def _review(view: PaperView, entry: PaperRow | AttemptRow, licence: str | None) -> dict[str, Any]:
    site = view.site.config
    return {
        "@type": "Review",
        "@id": entry["url"],
        "url": entry["url"],
        "reviewBody": entry["answer"],
        "itemReviewed": _reviewed(view.paper.source, view.paper.id),
        "publisher": {"@type": "Organization", "name": site.name, "url": site.base_url},
        "license": licence,
    }


def _highwire(view: PaperView, attempt: AttemptView) -> list[tuple[str, str]]:
    """None for an imported record, which is no scholarly work of this ledger's, and none for a draft."""
    if attempt.standing.basis == "imported" or attempt.compiled.draft:
        return []
    citation, status = attempt.citation, attempt.standing.status
    tags = [
        ("title", citation.title if status == "current" else f"{status.capitalize()}: {citation.title}"),
        *(("author", author.name) for author in citation.authors),
        ("publication_date", (attempt.entry["published_on"] or "").replace("-", "/")),
        ("technical_report_institution", citation.publisher),
        ("technical_report_number", f"{view.paper.id}/{attempt.id}"),
        ("doi", citation.doi or ""),
        ("fulltext_html_url", citation.url),
        (
            "pdf_url",
            attempt.entry["url"] + PDF_NAME
            if attempt.compiled.report and attempt.compiled.report.pdf
            else "",
        ),
    ]
    return [(f"citation_{name}", value) for name, value in tags if value]


def _signposts(view: PaperView, url: str, licence: str | None) -> list[tuple[str, str, str | None]]:
    links = [
        ("cite-as", url, None),
        ("type", "https://schema.org/Review", None),
        ("type", "https://schema.org/AboutPage", None),
        ("describedby", f"{view.entry['url']}index.json", "application/json"),
    ]
    return [*links, ("license", licence, None)] if licence else links


def _licence_of(view: PaperView, attempt: AttemptView) -> str | None:
    source = attempt.compiled.register
    return _licence_address(
        attempt.compiled.source.licence or (source.licence if source else view.site.config.licence)
    )


def attempt_metadata(view: PaperView, attempt: AttemptView) -> Metadata:
    """Describe an attempt's page as a review of its paper."""
    entry, source, licence = attempt.entry, attempt.compiled.register, _licence_of(view, attempt)
    # An imported record is its register's, whoever ran the attempt.
    cited = [CitedAuthor(source.name, is_person=False)] if source else attempt.citation.authors
    orcids = [] if source else [*map(_orcid_address, attempt.compiled.source.by)]
    authors = [
        given_fields(
            {"@type": "Person" if author.is_person else "Organization", "name": author.name, "sameAs": orcid}
        )
        for author, orcid in zip(cited, orcids or [None], strict=True)
    ]
    review = _review(view, entry, licence) | {
        "name": attempt.citation.title,
        "author": authors,
        "abstract": entry.get("abstract"),
        "sameAs": entry.get("doi") and f"https://doi.org/{quote(entry['doi'])}",
        "datePublished": entry["published_on"],
        "dateModified": entry["updated_on"],
        "version": entry["revision"],
        "creativeWorkStatus": _status(attempt),
        "isBasedOn": source and source.url,
        "isPartOf": view.entry["url"],
    }
    signposts = [
        *_signposts(view, entry["url"], licence),
        ("item", entry["archive"], "application/zip"),
        *(("author", orcid, None) for orcid in orcids if orcid),
    ]
    return Metadata(_highwire(view, attempt), signposts, _script_text(review))


def paper_metadata(view: PaperView, attempts: list[AttemptView], featured: AttemptView) -> Metadata:
    """Describe a paper's page as a review by the ledger. It has Highwire tags only where one attempt decides."""
    licence = _licence_of(view, featured)
    review = _review(view, view.entry, licence)
    review |= {
        "name": f"Does “{view.title}” reproduce?",
        "author": review["publisher"],
        "dateModified": max(attempt.entry["updated_on"] or "" for attempt in attempts),
        "creativeWorkStatus": "Withdrawn" if view.entry["outcome"] == "withdrawn" else _status(featured),
        "hasPart": [
            {"@type": "Report", "url": attempt.entry["url"], "creativeWorkStatus": _status(attempt)}
            for attempt in attempts[-_MOST_LISTED:]
        ],
    }
    highwire = (
        _highwire(view, featured) if len(view.paper.standing.deciding) <= 1 and not view.paper.group else []
    )
    return Metadata(highwire, _signposts(view, view.entry["url"], licence), _script_text(review))


def dataset_description(site: Site) -> Markup:
    """Describe the whole ledger as a schema.org Dataset, in JSON-LD."""
    keeper = {"@type": "Organization", "name": site.name, "url": site.base_url}
    downloads = [
        {
            "@type": "DataDownload",
            "name": path,
            "encodingFormat": media_type,
            "contentUrl": site.base_url + path,
        }
        for table in ("ledger", "claims")
        for path, media_type in ((f"{table}.json", "application/json"), (f"{table}.csv", "text/csv"))
    ]
    return _script_text(
        {
            "@type": "Dataset",
            "name": site.name,
            "description": " ".join(filter(None, [site.description, _DATASET_HOLDS])),
            "url": f"{site.base_url}data/",
            "identifier": site.doi and f"https://doi.org/{quote(site.doi)}",
            "license": _licence_address(site.licence) or site.licence,
            "creator": keeper,
            "inLanguage": site.language,
            "isAccessibleForFree": True,
            "distribution": downloads,
        }
    )
