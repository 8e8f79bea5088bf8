# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
help="usage: sidecrew cancel [RUN] [--json]

Stop a run. Its finished verdicts are kept, and 'sidecrew resume' goes on from there."

parse_run_options "" "$@"
[ ${#json[@]} -gt 0 ] || become state cancel -- "${operands[@]}"
sc state cancel -- "${operands[@]}" >/dev/null && become report status --json -- "${operands[@]}"
