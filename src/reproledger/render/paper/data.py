"""One paper as JSON: its item in `ledger.json`, its own `index.json`, and the brief form of a large one.

`formats.rows` gives the fields that a verifier recomputes. Names and addresses are added here.
"""

from collections.abc import Iterator
from typing import cast

from reproledger.formats.addresses import (
    badge_path,
    brief_json_path,
    paper_json_path,
    paper_path,
)
from reproledger.formats.brief_answers import paper_brief
from reproledger.formats.claim_rows import ClaimRow
from reproledger.formats.rows import (
    SCHEMA_VERSION,
    ActorRow,
    AttemptRow,
    PaperRow,
    SourceRow,
    attempt_addresses,
    attempt_verdict,
    paper_verdict,
)
from reproledger.limits import MAX_ANSWER_BYTES
from reproledger.model.compiled import CompiledAttempt, CompiledPaper, Settings
from reproledger.model.people import Actor
from reproledger.model.site import Site
from reproledger.render.files import Output, json_bytes
from reproledger.rules.v1.standing import AttemptStanding


def actor_name(actor: Actor, site: Site) -> str:
    """Return the name to show for a person, group or agent. One given in the site's settings wins."""
    return site.names.get(actor.id) or actor.name or actor.id


def actor_row(actor: Actor, site: Site) -> ActorRow:
    """Describe a person, group or agent for the data files."""
    row = {
        "id": actor.id,
        "kind": actor.kind,
        "model": actor.model,
        "name": actor_name(actor, site),
        "orcid": actor.orcid,
    }
    return cast(ActorRow, row | actor.model_dump(include={"affiliation", "roles"}, exclude_defaults=True))


def _attempt_row(attempt: CompiledAttempt, standing: AttemptStanding, settings: Settings) -> AttemptRow:
    source = attempt.register
    credit = attempt.source.model_dump(include={"doi", "licence", "code_url"}, exclude_none=True)
    if attempt.source.reviewed_by and settings.format.number > 1:
        credit["reviewed_by"] = [actor_row(actor, settings.site) for actor in attempt.source.reviewed_by]
    judges = {"audit": attempt.audit and attempt.audit.auditor, "rubric": attempt.grader}
    if by_model := [score for score, judge in judges.items() if judge and judge.kind == "agent"]:
        credit["scored_by_model"] = by_model
    row = {
        **attempt_verdict(standing, settings.format.edition),
        "by": [actor_row(actor, settings.site) for actor in attempt.source.by],
        "source": cast(SourceRow, source.model_dump()) if source else None,
        "draft": attempt.draft,
        "released": attempt.latest.released is not None,
        "published_on": attempt.published_on,
        "updated_on": attempt.updated_on,
        "notices": [notice.frozen for notice in attempt.notices],
        **attempt_addresses(attempt.record, settings.site.base_url),
    }
    return cast(AttemptRow, row | credit)


def paper_row(paper: CompiledPaper, settings: Settings) -> PaperRow:
    """Build a paper's item of `ledger.json`, with its attempts."""
    details, site = paper.source, settings.site
    merged = {"merged_into": paper.merge and paper.merge["into"]} if settings.format.number > 1 else {}
    row = {
        "id": paper.id,
        "title": details.title,
        **details.model_dump(include={"short_name"}, exclude_none=True),
        "authors": [author.display for author in details.authors],
        "year": details.year,
        "arxiv": details.arxiv,
        "doi": details.doi,
        "aliases": details.aliases,
        "venue": details.venue,
        "field": details.field,
        "retracted": details.retracted,
        "url": site.base_url + paper_path(paper.id),
        "paper_url": details.url,
        "code_urls": details.code_url,
        "badge": site.base_url + badge_path(paper.id, "svg"),
        **merged,
        **paper_verdict(paper.standing, settings.format.edition),
        "attempts": [_attempt_row(*pair, settings) for pair in paper.attempts_with_standing()],
    }
    return cast(PaperRow, row)


def paper_json(row: PaperRow, claims: list[ClaimRow]) -> bytes:
    """Write a paper's `index.json`: its item of `ledger.json`, with its claims."""
    return json_bytes({"schema_version": SCHEMA_VERSION, **row, "claims": claims})


def brief_path(paper: str, full_json: bytes) -> str | None:
    """Return where a paper's brief JSON goes, or None if the full one is small enough for a quick look-up."""
    return brief_json_path(paper) if len(full_json) >= MAX_ANSWER_BYTES else None


def json_files(row: PaperRow, claims: list[ClaimRow]) -> Iterator[Output]:
    """Make a paper's `index.json` and, if that is large, its brief form."""
    content = paper_json(row, claims)
    yield Output(paper_json_path(row["id"]), content, is_data=True)
    if path := brief_path(row["id"], content):
        yield Output(path, json_bytes(paper_brief(row)), is_data=True)
