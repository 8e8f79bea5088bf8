# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
help="usage: sidecrew status [RUN] [--json]

Say how far a run is."

parse_run_options "" "$@"
become report status "${json[@]}" -- "${operands[@]}"
