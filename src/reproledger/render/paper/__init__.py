"""Make the files of one paper: its JSON, badges, pages, Markdown copies and bundles.

Invariants:
- Nothing here looks at another paper, so papers can be built apart and in any order.
- Pages show the verdicts of the frozen record, and never decide one.
- No file that an attempt brings can run as a page of the site.

Read `data` for the JSON, then `paper_page` and `attempt_page`. The other modules prepare what those two pages show.
"""
