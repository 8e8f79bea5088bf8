# Shared by the tests of the model worker. Source it after lib.sh.
# shellcheck shell=bash disable=SC2154

with_model() { "$top/t/tools/with-model.cjs" ../script.json "$@"; }

# replies JSON...: what the stand-in answers, in turn.
replies() { printf '%s\n' "$@" | jq -s '{replies: .}' >../script.json; }
