# Shared by the TAP scripts: source it, call `check` for each test, then `finish`.
# shellcheck shell=bash

top=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd -P)
scratch=$(mktemp -d "${TMPDIR:-/tmp}/sidecrew-test.XXXXXX") && scratch=$(cd "$scratch" && pwd -P) || exit
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
mkdir "$scratch/home"
export PATH="${SIDECREW_TEST_BIN:-$top/bin}:$top/bin:$top/build/t/tools:$PATH"
export HOME="$scratch/home" SIDECREW_DIR="$scratch/state" LC_ALL=C.UTF-8 TZ=UTC
unset SIDECREW_STAGE_PATH SIDECREW_RUN XDG_STATE_HOME XDG_CONFIG_HOME XDG_CACHE_HOME CI
unset SIDECREW_SPARE_MB ANTHROPIC_API_KEY ANTHROPIC_BASE_URL HF_HOME HF_HUB_CACHE
checks=0

# check NAME SCRIPT: run SCRIPT in an empty folder, and show its output only if it fails.
check() {
	checks=$((checks + 1))
	mkdir "$scratch/$checks"
	if (cd "$scratch/$checks" && eval "$2") >"$scratch/log" 2>&1 </dev/null; then
		echo "ok $checks - $1"
	else
		echo "not ok $checks - $1"
		tail -n 40 "$scratch/log" | cut -c1-2000 | sed 's/^/# /' >&2
	fi
}

# skip NAME WHY
skip() {
	checks=$((checks + 1))
	echo "ok $checks - $1 # SKIP $2"
	echo "# skipped: $1 ($2)" >&2
}

finish() {
	echo "1..$checks"
}

# use_fixture NAME: copy it to ./project, give it the checkout's node_modules, and go there.
use_fixture() {
	cp -R "$top/fixtures/$1" project && ln -s "$top/node_modules" project/node_modules && cd project || return
}

# exits_with STATUS COMMAND...
exits_with() {
	local wanted=$1 status=0
	shift
	"$@" || status=$?
	[ "$status" = "$wanted" ] || { echo "expected exit status $wanted, got $status: $*" >&2 && false; }
}

# holds FILTER FILE: the jq filter is true of every record in the file, and there is at least one.
holds() {
	[ "$(jq -s "length > 0 and all(.[]; $1)" "$2")" = true ] || { echo "not true: $1" && cat "$2" && false; }
}

# put PATH [TEXT]: write a file below this folder, making folders as needed.
put() {
	mkdir -p "$(dirname "./$1")" && printf '%s\n' "${2-}" >"./$1"
}
