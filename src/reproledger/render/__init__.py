"""Turn the compiled ledger into the files of the site.

Invariants:
- Rendering is pure. It reads no clock, network or ledger folder, so the same input gives the same bytes.
- A paper's files depend only on that paper, the settings and the theme. A site-wide section sees a paper only
  through the part that it declares. Incremental builds are correct because of these two.
- Text from the ledger folder is escaped or goes through `markdown`, and a page loads nothing from another host.
- Template names, and the values and filters in docs/theming.md, are promised to those who override templates.

Read `outputs` for all that is made, `views` and `files` for what a renderer takes and gives, then `paper` or `site`.
"""
