"""A long list as `index.html`, `page-2.html`, `page-3.html` and so on, in one folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


def page_name(number: int) -> str:
    """Return a page's address inside its folder."""
    return "" if number == 1 else f"page-{number}.html"


@dataclass(frozen=True, slots=True)
class Pager:
    """One page's place in a long list."""

    folder: str
    number: int
    size: int
    total: int

    @property
    def pages(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def path(self) -> str:
        return self.folder + (page_name(self.number) or "index.html")

    @property
    def first(self) -> int:
        return (self.number - 1) * self.size + 1

    @property
    def last(self) -> int:
        return min(self.number * self.size, self.total)

    def href(self, number: int) -> str:
        """Return the link from this page to another of the list."""
        return page_name(number) or "./"

    def offered(self) -> list[int]:
        """Choose the pages to link to: both ends, the neighbours, and jumps, so that none is many clicks away."""
        jumps = (self.number + sign * step for step in (0, 1, 2, 10, 100) for sign in (-1, 1))
        return sorted({1, self.pages, *(number for number in jumps if 1 <= number <= self.pages)})


def paged(folder: str, items: Sequence[Item], size: int) -> Iterator[tuple[Pager, Sequence[Item]]]:
    """Split a list into pages. An empty list still has its first page."""
    for number, start in enumerate(range(0, len(items) or 1, size), 1):
        yield Pager(folder, number, size, len(items)), items[start : start + size]
