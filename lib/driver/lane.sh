# lane.sh SHARD: the stages after sc-plan, from that file to descriptor 3. sc-lane runs it.
# shellcheck shell=bash
set -o pipefail

# shellcheck source=lib/driver/common.sh
. "${BASH_SOURCE[0]%/*}/common.sh"

gen=() jail=()
while IFS= read -rd '' option; do
	case $option in
	gen:*) gen+=("${option#*:}") ;;
	jail:*) jail+=("${option#*:}") ;;
	esac
done <"$SIDECREW_RUN/options"

# Unless one of the three is replaced, the runner starts once, and works while the compiler does.
measure() {
	local name
	for name in compile run mutate; do
		locate "$name"
		[ "$program" != "$SIDECREW_BIN/sc-$name" ] || continue
		become compile "${jail[@]}" | become run "${jail[@]}" | become mutate "${jail[@]}"
		return
	done
	become compile --preview --gather 1500 "${jail[@]}" | become measure "${jail[@]}"
}

exec <"$1" >&3 3>&-
become gen "${gen[@]}" "${jail[@]}" |
	become sandbox "${jail[@]}" |
	measure |
	become verdict |
	become route
