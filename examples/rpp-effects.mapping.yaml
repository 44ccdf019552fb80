# The Reproducibility Project: Psychology, from rpp_data.csv as it is published (https://osf.io/fgjvw/).
# Unlike rpp.mapping.yaml, it also tests each pair of effects, and so needs format 2:
#
#   reproledger import table rpp_data.csv --mapping examples/rpp-effects.mapping.yaml
#
# Add `--check consistent` for the other criterion. Either way, each paper's outcome is the replicating team's own.

only:
  Completion (R): 1          # the other rows are studies that were never finished
missing: [X]
# Dates come as 7/25/14 and as 1-7-2015. Each of the first form has a day over 12 and none of the second
# has, which suggests that a spreadsheet rewrote those it could read and kept their order.
dates: month_first

columns:
  title: Study Title (O)     # there is no DOI column
  authors: Authors (O)
  venue: Journal (O)
  claim: study-{Study Num}   # two papers have two studies each
  text: Description of effect (O)
  published: T_r..O.         # both effects as correlations, with the sizes of their samples
  published_n: T_N..O.
  observed: T_r..R.
  observed_n: T_N..R.
  attempt: rpp-{Study Num}
  date: Analysis completion date (R)
  by: Contact Researcher (R)
  source_id: Study Num
  source_url: Project URL
  verdict: Replicate (R)     # the replicating team's own yes or no
  wording: "Replicate (R): {Replicate (R)}"

values:
  venue:
    PS: Psychological Science
    JPSP: Journal of Personality and Social Psychology
    JEPLMC: "Journal of Experimental Psychology: Learning, Memory, and Cognition"

defaults:
  year: 2008                 # the project sampled articles of that year
  field: Psychology
  headline: yes
  scale: correlation
  check: significance
  claim_source: secondary    # the values are the project's, not read from the papers
  kind: replication
  source_name: "Reproducibility Project: Psychology"
  credit: Open Science Collaboration (2015), doi:10.1126/science.aac4716; the Center for Open Science
  licence: CC0-1.0           # as others report it; confirm on OSF before you publish

fields:
  original_significant: T_sign_O
  replication_significant: T_sign_R
  original_p: T_pval_USE..O.
  replication_p: T_pval_USE..R.
  original_within_interval: O within CI R
  pooled_significant: Meta-analysis significant

collection:
  id: rpp
  name: "Reproducibility Project: Psychology"
  description: Replications, on new data, of studies from three psychology journals. Each verdict is the replicating team's own.
  url: https://doi.org/10.1126/science.aac4716
  credit: Open Science Collaboration (2015); the Center for Open Science
  licence: CC0-1.0
