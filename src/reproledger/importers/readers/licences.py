"""Recognise the licence of a folder by the opening words of its licence file."""

import re
from pathlib import Path

from reproledger.limits import KIB

_FILE_NAME = re.compile(r"(licen[cs]e|copying)(\.(md|txt|rst))?", re.IGNORECASE)
_VERSION = r"(?: as published by the free software foundation either)? (?:version |v)"
_BSD = "redistribution and use in source and binary forms"
# By SPDX id. The text is compared in lower case, without its punctuation.
_OPENINGS = {
    "MIT": "permission is hereby granted free of charge to any person obtaining a copy",
    "Apache-2.0": "apache license version 2 0",
    "GPL-2.0": f"gnu general public license{_VERSION}2",
    "GPL-3.0": f"gnu general public license{_VERSION}3",
    "LGPL-2.1": f"gnu lesser general public license{_VERSION}2 1",
    "LGPL-3.0": f"gnu lesser general public license{_VERSION}3",
    "AGPL-3.0": f"gnu affero general public license{_VERSION}3",
    "MPL-2.0": "mozilla public license version 2 0",
    "EUPL-1.2": "european union public licence v 1 2",
    "ISC": "for any purpose with or without fee is hereby granted provided that",
    "Unlicense": "this is free and unencumbered software released into the public domain",
    "CC0-1.0": "cc0 1 0 universal",
    "CC-BY-4.0": "attribution 4 0 international",
    "CC-BY-SA-4.0": "attribution sharealike 4 0 international",
    "CC-BY-ND-4.0": "attribution noderivatives 4 0 international",
    "CC-BY-NC-4.0": "attribution noncommercial 4 0 international",
    "CC-BY-NC-SA-4.0": "attribution noncommercial sharealike 4 0 international",
    "CC-BY-NC-ND-4.0": "attribution noncommercial noderivatives 4 0 international",
}


def _licences_in(text: str) -> list[str]:
    words = " ".join(re.findall(r"[a-z0-9]+", text.lower()))
    found = [name for name, opening in _OPENINGS.items() if re.search(opening, words[:KIB])]
    if _BSD in words[:KIB]:
        clauses = 2 + ("to endorse or promote" in words) + ("all advertising materials" in words)
        found.append(f"BSD-{clauses}-Clause")
    return found


def licence_of(folder: Path) -> str | None:
    """Give the SPDX id of a folder's licence, or None if its files name none or several."""
    found = set()
    for file in folder.iterdir():
        if _FILE_NAME.fullmatch(file.name) and file.is_file():
            with open(file, encoding="utf-8-sig", errors="replace") as stream:
                found.update(_licences_in(stream.read(4 * KIB)))
    return found.pop() if len(found) == 1 else None
