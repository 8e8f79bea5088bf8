# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
help="usage: sidecrew report [RUN] [--skipped] [--json]

Show every task with its verdict, the mutants that it missed, and the cases that killed none.

  --skipped   only the tasks for which no test was made, and why"

filter=()
parse_run_options --skipped:filter "$@"
become report tasks "${filter[@]}" "${json[@]}" -- "${operands[@]}"
