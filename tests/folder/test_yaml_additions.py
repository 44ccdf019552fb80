import itertools

import pytest

from reproledger.folder.yaml_additions import with_additions
from reproledger.folder.yaml_text import parse_yaml

LAYOUTS = [
    "# keep\ntitle: é 😀\nclaims:\n  - id: a  # keep\n# keep\nvenue: V\n",
    "claims:\n- id: a\n  check: {kind: exact}  # keep",
    "claims:\n    -   id: a\n        text: |\n          Two\n\n          lines\n\nvenue: V  # keep\n",
    "claims:\n  -\n    id: a\n    quote:\n...\n",
    "claims: [{id: a},]  # keep\n",
    "claims: [\n  {id: a}  # keep\n]\n",
    "claims: []  # keep\nyear: ~  # keep\n",
    "claims:  # keep\nyear:  # keep\nvenue: V\n",
    "{title: T, claims: [{id: a}]}  # keep\n",
    "  title: T  # keep\n  claims:\n    - id: a\n",
    "# keep\n",
    "---\n# keep\n",
    "{}\n",
]
TEXTS = ["plain", "a: b # c", "two\n\nlines", 'say "x", {y}']


@pytest.mark.parametrize(("text", "words"), list(itertools.product(LAYOUTS, TEXTS)))
def test_additions_keep_the_values_and_comments_that_are_there(text, words):
    before, new = parse_yaml(text, "f") or {}, {"id": "b", "text": words}
    after = with_additions(text, "f", {"year": 2030, "claims": [new]})
    assert parse_yaml(after, "f") == before | {"year": "2030", "claims": [*(before.get("claims") or ()), new]}
    assert after.count("# keep") == text.count("# keep")
