# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
help="usage: sidecrew review [RUN] [--json]

Show the test files that 'sidecrew apply' would write, and the possible bugs that were found."

parse_run_options "" "$@"
become report review "${json[@]}" -- "${operands[@]}"
