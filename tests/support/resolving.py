"""The two resolvers, asked the same question about a built site: the MCP server's, and the browser's."""

import json

from reproledger_mcp.resolver.bibliography import split_references
from reproledger_mcp.resolver.find import find
from reproledger_mcp.resolver.index import Index, indexed

_IN_BROWSER = """async ([root, text, isList]) => {
  const load = (name) => import(`${root}assets/search/${name}.js`);
  const [{ withIndex }, { find }, { splitReferences }] = await Promise.all(["files", "find", "bibliography"].map(load));
  return withIndex(async (index) => {
    const [{ papers }, results] = [await index.file("papers"), []];
    for (const one of isList ? splitReferences(text) : [text]) {
      const { status, reason, numbers, exact } = await find(index, one);
      const all = numbers.map((number) => papers[number]);
      results.push({ text: one, status, reason, paper: all[0] ?? null, papers: all, exact });
    }
    return results;
  });
}"""


def index_of(site) -> Index:
    about, ledger, claims = (
        json.loads((site / f"{name}.json").read_bytes()) for name in ("about", "ledger", "claims")
    )
    texts = [(claim["paper"], claim["text"] or "") for claim in claims["claims"]]
    return Index([indexed(item) for item in ledger["papers"]], about["base_url"], lambda: texts)


def find_in_python(index, text):
    found = find(index, text)
    papers = [index.papers[number] for number in found.numbers]
    answer = {"status": found.status, "reason": found.reason, "paper": papers[0] if papers else None}
    return {"text": text, **answer, "papers": papers, "exact": found.exact}


def check_in_python(index, text):
    return [find_in_python(index, reference) for reference in split_references(text)]


def find_in_browser(page, url, text):
    return page.evaluate(_IN_BROWSER, [url, text, False])[0]


def check_in_browser(page, url, text):
    return page.evaluate(_IN_BROWSER, [url, text, True])
