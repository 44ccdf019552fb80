"""From what someone typed or pasted to the papers that it names: listed, possible or not listed.

The site's scripts do the same in `templates/assets/search/`, in files of the same names, and
`tests/mcp_server/resolver/vectors.yaml` holds the two together. Change both or neither.

- "Listed" hands over a verdict, so any doubt makes a paper only "possible".
- Every line of a pasted list ends up in one reference.
- Only the standard library is used, and only patterns and arithmetic that JavaScript reads alike.

Read `find` first. It uses `ids`, `citation`, `comparison` and `ranking`. `bibliography` and `exports` cut up a list.
"""
