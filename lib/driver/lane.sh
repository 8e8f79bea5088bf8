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

exec <"$1" >&3 3>&-
become gen "${gen[@]}" "${jail[@]}" |
	become sandbox "${jail[@]}" |
	become compile "${jail[@]}" |
	become run "${jail[@]}" |
	become mutate "${jail[@]}" |
	become verdict |
	become route
