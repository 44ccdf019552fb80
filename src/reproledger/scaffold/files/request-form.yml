name: Request a re-run
description: Suggest a paper for this ledger to test. A request is no promise of a re-run.
title: "Re-run request: "
body:
  - type: input
    id: paper
    attributes:
      label: The paper's DOI or arXiv id
    validations:
      required: true
  - type: textarea
    id: result
    attributes:
      label: Which result matters to you, and why?
      description: Name the table, figure or sentence. This issue is public.
    validations:
      required: true
  - type: input
    id: code
    attributes:
      label: Where are its code and data?
  - type: checkboxes
    id: offer
    attributes:
      label: Can you help?
      options:
        - label: I could run it myself.
        - label: I am one of the paper's authors.
