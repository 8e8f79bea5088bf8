# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
help="usage: sidecrew escalate [RUN] [--json]

Print a line for each task that needs a person or a stronger worker."

parse_run_options "" "$@"
become report escalated "${json[@]}" -- "${operands[@]}"
