"""Reading a built site: in a browser that notes all that goes wrong, or as parsed HTML."""

from lxml import html


def parsed(ledger, path):
    return html.fromstring(ledger.text(path + "index.html" if not path or path.endswith("/") else path))


def words(element) -> str:
    return " ".join(element.text_content().split())


def listed_ids(ledger, path) -> list[str]:
    return parsed(ledger, path).xpath("//main//li/@data-paper")


class Visitor:
    def __init__(self, browser, url, **options):
        self.url, self.faults, self.requests = url, [], []
        self.context = browser.new_context(**options)
        self.context.route(lambda address: not address.startswith(url), self._refuse)
        self.page = self.context.new_page()
        self.page.on("console", lambda said: said.type == "error" and self.faults.append(said.text))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request))
        self.page.on(
            "dialog", lambda dialog: (self.faults.append("a script opened a dialog"), dialog.dismiss())
        )

    def _refuse(self, route):
        self.faults.append(f"a request left the site: {route.request.url}")
        route.abort()

    def open(self, path):
        self.page.goto(self.url + path)
        return self.page

    def call(self, module, function, inputs):
        """One of the site's own JavaScript functions, on each input."""
        script = "async ([url, name, inputs]) => { const f = (await import(url))[name]; return inputs.map((x) => f(...x)); }"
        return self.page.evaluate(script, [f"{self.url}assets/search/{module}.js", function, inputs])

    def __enter__(self):
        return self

    def __exit__(self, error_type, *_):
        self.context.close()
        assert error_type or self.faults == []
