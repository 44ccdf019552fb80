"""Compile one paper with its attempts. Papers are independent, so this is the unit of caching."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from reproledger.compiler.attempts import PaperContext, Scope, as_released, compile_attempt, read_attempt
from reproledger.compiler.ids import PaperIds, changed_id_problems, logged_paper_problems, paper_ids
from reproledger.compiler.lint import paper_problems
from reproledger.compiler.policy import awaiting_policy
from reproledger.folder.attempt_folder import AttemptFolder
from reproledger.folder.document import Document, read_document
from reproledger.folder.layout import REPORTS_FOLDER, attempt_folder
from reproledger.folder.reading import case_collisions, entries
from reproledger.model.attempt import Attempt
from reproledger.model.compiled import CompiledAttempt, CompiledPaper, PaperListing, Settings
from reproledger.model.identifiers import attempt_id_fault
from reproledger.model.paper import Paper
from reproledger.model.problems import Problem, RecordError, did_you_mean, errors_among
from reproledger.rules.v1.ruleset import Edition
from reproledger.rules.v1.standing import Standing
from reproledger.rules.versions import merged_standing


@dataclass(slots=True)
class LoadedPaper:
    """What came of compiling one paper."""

    listing: PaperListing
    source: Paper | None = None
    ids: PaperIds | None = None
    compiled: CompiledPaper | None = None
    """None if the paper has an error, or no attempt within the scope."""
    unpublished: list[str] = field(default_factory=list)
    """Attempts outside the scope: drafts, unfinished logs, and perhaps unreleased ones."""
    problems: list[Problem] = field(default_factory=list)


def _attempt_folders(root: Path, listing: PaperListing, problems: list[Problem]) -> list[AttemptFolder]:
    reports, folders = f"{REPORTS_FOLDER}/{listing.id}", []
    for item in entries(root, reports):
        if item.name.startswith(".") or item.name.lower() == "readme.md":
            continue
        if not item.is_dir():
            remedy = f"An attempt is a folder: {reports}/<attempt>/attempt.yaml."
            problems.append(
                Problem(f"{reports}/{item.name}", 1, "stray-file", "this is not read", remedy, "warning")
            )
        elif fault := attempt_id_fault(item.name):
            problems.append(Problem(f"{reports}/{item.name}", 1, "bad-id", fault, "Rename the folder."))
        elif (folder := AttemptFolder.scan(root, listing.id, item.name)).files:
            folders.append(folder)
    problems += case_collisions(reports, [(folder.id, folder.id) for folder in folders])
    for attempt in {entry.id.attempt for entry in listing.released} - {folder.id for folder in folders}:
        remedy = (
            "Restore it from git. To take it back, keep the folder and use "
            f"`reproledger notice withdrawal {listing.id}/{attempt} --reason TEXT`."
        )
        message = "this attempt has been released, and its folder is gone"
        problems.append(Problem(attempt_folder(listing.id, attempt), 1, "released-removed", message, remedy))
    return folders


def _supersession_problems(
    documents: Mapping[str, Document[Attempt]], compiled: Sequence[CompiledAttempt]
) -> Iterator[Problem]:
    findings = {attempt.id for attempt in compiled if attempt.latest.judged.is_finding}
    targets = {name: doc.value.supersedes for name, doc in documents.items() if doc.value.supersedes}
    for name, target in targets.items():
        document, at, chain = documents[name], ("supersedes",), [name]
        while chain[-1] in targets and len(chain) <= len(targets):
            chain.append(targets[chain[-1]].attempt)
        if target.attempt not in documents:
            remedy = did_you_mean(target.attempt, documents.keys() - {name})
            yield document.problem(
                at, "bad-supersedes", f"this paper has no attempt {target.attempt!r}", remedy
            )
        elif name in chain[1:]:
            yield document.problem(at, "bad-supersedes", "attempts cannot supersede each other in a circle")
        elif target.reason is None and target.attempt in findings:
            remedy = f"Write `supersedes: {{attempt: {target.attempt}, reason: ...}}`."
            yield document.problem(at, "bad-supersedes", "superseding a finding needs a reason", remedy)


def _listing_problems(paper: Document[Paper], compiled: Sequence[CompiledAttempt]) -> Iterator[Problem]:
    computed = [attempt for attempt in compiled if attempt.register is None]
    if computed and paper.value.title is None:
        yield paper.problem((), "missing-key", "`title` is missing", "Only imported records can go without.")
    if any(not attempt.record["judgement"]["headline_total"] for attempt in computed):
        message = "no claim is a headline, so an attempt can only be inconclusive"
        yield paper.problem(
            ("claims",), "no-headline", message, "Mark the main claims `headline: true`.", "warning"
        )


def _within_scope(
    attempts: Sequence[CompiledAttempt], folders: Sequence[AttemptFolder], settings: Settings, scope: Scope
) -> list[CompiledAttempt]:
    waiting = awaiting_policy(attempts, settings.format.number) if scope is Scope.CLEARED else set()
    by_id = {folder.id: folder for folder in folders}
    shown = (
        as_released(by_id[attempt.id], attempt, scope)
        if scope is Scope.RELEASED or attempt.id in waiting
        else attempt
        for attempt in attempts
    )
    return list(filter(None, shown))


def standing_of(
    paper: Paper,
    attempts: Sequence[CompiledAttempt],
    group: Sequence[CompiledPaper],
    edition: Edition,
    size: int | None = None,
) -> Standing | None:
    """Weigh a paper's attempts with those of its other records, now or when the release log had this size."""
    own = list(filter(None, (attempt.as_of(size) for attempt in attempts)))
    others = filter(None, (attempt.as_of(size) for other in group for attempt in other.attempts))
    retracted = paper.retracted or any(other.source.retracted for other in group)
    return merged_standing(edition, own, others, retracted) if own else None


def _compile_paper(root: Path, loaded: LoadedPaper, settings: Settings, scope: Scope) -> None:
    listing, problems, context = loaded.listing, loaded.problems, None
    try:
        paper = read_document(Paper, root, listing.file)
        loaded.source, claims = paper.value, [claim.frozen() for claim in paper.value.claims]
        problems += paper_problems(listing.id, paper, claims, settings.format.rules)
        problems += logged_paper_problems(listing, paper, settings)
        loaded.ids = paper_ids(listing, paper.value, ())
        context = PaperContext(paper, claims, settings, scope, problems)
    except RecordError as error:
        problems += error.problems
    claims_are_sound, documents, compiled = not errors_among(problems), {}, []
    folders = _attempt_folders(root, listing, problems)
    for folder in folders:
        released = [entry for entry in listing.released if entry.id.attempt == folder.id]
        try:
            documents[folder.id] = document = read_attempt(folder)
            if (
                context
                and claims_are_sound
                and (attempt := compile_attempt(context, folder, document, released))
            ):
                compiled.append(attempt)
            else:
                loaded.unpublished.append(folder.id)
        except RecordError as error:
            problems += error.problems
    if context is None or len(documents) < len(folders):
        return
    if not errors_among(problems):  # An attempt with an error may hold the notice.
        problems += changed_id_problems(listing, context.paper, compiled)
    shown = _within_scope(compiled, folders, settings, scope)
    loaded.unpublished += sorted({one.id for one in compiled} - {one.id for one in shown})
    problems += [*_supersession_problems(documents, shown), *_listing_problems(context.paper, shown)]
    loaded.ids = paper_ids(listing, context.paper.value, shown)
    if shown and not errors_among(problems):
        others = (load_paper(root, other, settings, scope).compiled for other in listing.group)
        group = tuple(filter(None, others))
        standing = standing_of(context.paper.value, shown, group, settings.format.edition)
        assert standing is not None
        by_id = {item.id: item for item in shown}
        attempts = tuple(by_id[item.id] for item in standing.attempts)
        loaded.compiled = CompiledPaper(
            listing.id, context.paper.value, attempts, standing, listing.merge, group
        )


def load_paper(root: Path, listing: PaperListing, settings: Settings, scope: Scope) -> LoadedPaper:
    """Compile one paper. It never raises for a wrong record: the problems come back with whatever could be read."""
    loaded = LoadedPaper(listing)
    try:
        _compile_paper(root, loaded, settings, scope)
    except RecordError as error:
        loaded.problems += error.problems
    return loaded
