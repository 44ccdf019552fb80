"""Check a bundle or a built site, and recompute its verdicts. Standard library only: `verify.py` is made of this.

There are three answers. Right is a return. Wrong is an IntegrityError that names the place. Not known is anything else.

- Whatever comes from the bundle or the site is untrusted. It is held to its declared shape before it is used, and it is
  never run, unpacked or followed out of the site.
- The log's key and its continuity are checked before any version is looked at.
- A version, entry, notice or code that a later release may have added is noted as unknown, and all that does not depend
  on it is still checked. One unknown keeps the answer from being right, and one fault makes it wrong.
- A crash of the verifier is not known, never wrong. So nothing here turns a stray exception into a fault.
- What can only be taken on trust is listed as a gap, so that it cannot pass for something checked.

Start at `request`. A bundle is checked in `bundle` and `record`; a site in `site`, and from there in `release_log`,
`paper`, `attempt` and `statements`.
"""
