# Never change ledger_id: feed ids and the release log rest on it. The rest is optional.
# description: One sentence on what this ledger covers.
# contact: ledger@example.org      # where authors reply and readers report errors
# licence: CC-BY-4.0               # of the ledger's own data
# run_by: Who runs the attempts, and who reviews them.
# publish: released                # keep unreleased attempts off the site
# repository: https://github.com/OWNER/NAME   # where contributors send their work
# policy:
#   require_contact: true          # tell the authors before a finding against their paper is released
#   wait_days: 14                  # and give them this long to reply
#   require_review: true           # release no report without a reviewer
