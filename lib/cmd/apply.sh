# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
help="usage: sidecrew apply [RUN] [--json]

Write a run's tests into the project. No file is overwritten, and a test whose source has changed
since is refused."

parse_run_options "" "$@"
become apply "${json[@]}" -- "${operands[@]}"
