# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
help="usage: sidecrew models [--json]
       sidecrew models pull [MODEL] [--json]

List the models that 'sidecrew serve' can run, and say which fit this machine.

'pull' downloads one (default: the one marked in the list), checks it and pins it. MODEL may also
be a .gguf file, or a folder of safetensors, which is pinned where it is."

parse_options "" "$@"
[[ ${operands[0]-pull} = pull ]] || die 2 "unexpected argument '${operands[0]}'; see 'sidecrew models --help'"
become models "${json[@]}" -- "${operands[0]-list}" "${operands[@]:1}"
