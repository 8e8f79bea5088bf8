# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
help="usage: sidecrew bench [OPTION]...

Measure how fast a model reads and writes. A run that stays far below that uses fewer lanes.

  --determinism          instead, ask the same thing five times; exit with 1 if the answers differ
  --worker W             as for 'sidecrew test' (default: local)
  --model NAME, --seed N, --timeout SECONDS, --max-spend DOLLARS
                         likewise
  --json                 print the result as JSON"

bench=() worker=()
parse_options "--determinism:bench --worker=:worker --model=:bench --seed=:bench --timeout=:bench \
--max-spend=:bench" "$@"
become models "${json[@]}" "${worker[@]:---worker=local}" "${bench[@]}" -- bench "${operands[@]}"
