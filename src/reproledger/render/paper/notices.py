"""Notices for readers, and which of them a page must show at its top."""

from dataclasses import dataclass

from markupsafe import Markup

from reproledger.formats.leaves import LogEntry
from reproledger.model.compiled import CompiledAttempt
from reproledger.model.notice import Notice
from reproledger.model.site import Site
from reproledger.render.markdown import no_files, prose
from reproledger.render.paper.data import actor_name
from reproledger.rules.v1.standing import AttemptStanding
from reproledger.rules.versions import NEWEST_LABELS

_SHORT_TEXT_CHARS = 1500


@dataclass(frozen=True, slots=True)
class NoticeView:
    """One notice, as pages show it."""

    id: str
    attempt: str
    source: Notice
    label: str
    by: str | None
    released: LogEntry | None

    @property
    def reason(self) -> str:
        return self.source.reason + ("" if self.source.reason.endswith((".", "?", "!")) else ".")

    @property
    def is_short(self) -> bool:
        """A long text is given in full only in its attempt's history."""
        return len(self.source.text or "") <= _SHORT_TEXT_CHARS

    def text(self, place: str) -> Markup:
        """Render the notice's text. `place` tells apart the copies on one page."""
        return prose(self.source.text or "", f"{place}:{self.attempt}:{self.id}", 3, no_files)


def notice_views(attempt: CompiledAttempt, site: Site) -> list[NoticeView]:
    """Prepare each of an attempt's notices for its pages."""
    return [
        NoticeView(
            notice.id,
            attempt.id,
            notice.source,
            NEWEST_LABELS.NOTICE_TERMS[notice.source.kind].label,
            actor_name(notice.source.by, site) if notice.source.by else None,
            notice.released,
        )
        for notice in attempt.notices
    ]


def last_withdrawal(notices: list[NoticeView], standing: AttemptStanding) -> NoticeView | None:
    """Find the notice by which an attempt stands withdrawn, if it does."""
    withdrawal = standing.notices.withdrawal
    return next(notice for notice in notices if notice.id == withdrawal["id"]) if withdrawal else None


def banner_notices(notices: list[NoticeView], standing: AttemptStanding) -> list[NoticeView]:
    """Choose the notices for the top of a page: each open dispute, and the newest of most other kinds."""
    disputed = {item["claim"] for item in standing.qualifiers if item["code"] == "disputed"}
    newest: dict[tuple[str, str | None], NoticeView] = {}
    for notice in notices:
        kind, claim = notice.source.kind, notice.source.claim
        if kind == "dispute" and claim in disputed:
            newest[kind, claim] = notice
        elif not notice.source.adds_credit and kind in ("correction", "redaction", "reply", "id_change"):
            newest[kind, None] = notice
    return sorted(newest.values(), key=lambda notice: notice.source.kind != "dispute")
