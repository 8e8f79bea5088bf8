# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
help="usage: sidecrew serve [MODEL] [OPTION]...
       sidecrew serve --stop

Run a model from 'sidecrew models' in the background, for 'sidecrew test --worker local'.

  --wait                 wait until there is memory for it
  --allow-unpinned       take a local file that 'sidecrew models pull' has not pinned
  --context TOKENS       the room for a prompt and its answer (default: 8192)
  --threads N            the threads that it may use
  --port N               the port on loopback (default: a free one)
  --json                 print the result as JSON"

serve=() stop=()
parse_options "--stop:stop --wait:serve --allow-unpinned:serve --context=:serve --threads=:serve \
--port=:serve" "$@"
[ ${#stop[@]} -eq 0 ] || become models "${json[@]}" -- stop "${operands[@]}"
become models "${json[@]}" "${serve[@]}" -- serve "${operands[@]}"
