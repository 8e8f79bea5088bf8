# What bench, check-stryker and yield share: folders, messages, and copies of the corpus projects.
# shellcheck shell=bash disable=SC2034 # sets variables for the scripts that source it
set -euo pipefail
shopt -s inherit_errexit
unset CDPATH

perf=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd)
top=${perf%/t/perf}
seed=${SEED:-1}
corpus=${CORPUS:?is not set; run this through make}
cache=${PERF_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sidecrew/perf}
copies=$cache/${0##*/}/copies
out=$cache/${0##*/}/latest
cores=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

# ts-jest without its type check, as the gate runs it. The floor gets the same.
quick_ts_jest='{"^.+[.]tsx?$":["ts-jest",{"isolatedModules":true,"diagnostics":false}]}'

export SIDECREW_DIR=$out/state PATH=$top/bin:$PATH

say() { echo "${0##*/}: $*" >&2; }
die() { say "$*" && exit 3; }

# query PROGRAM JQ-ARGUMENT...: run lib/PROGRAM.jq.
query() {
	jq -c -f "$perf/lib/$1.jq" "${@:2}"
}

# field SUBJECTS NAME
field() {
	jq -r --arg name "$2" '.[$name]' <<<"$1"
}

# made_from FOLDER STAMP MAKER...: unless FOLDER was made from STAMP, remove it and run the maker.
made_from() {
	local folder=$1 stamp=$2
	[ ! -d "$folder" ] || [ ! -f "$folder.stamp" ] || [ "$(<"$folder.stamp")" != "$stamp" ] || return 0
	say "making $folder"
	rm -rf "$folder" "$folder.stamp"
	mkdir -p "${folder%/*}"
	"${@:3}"
	echo "$stamp" >"$folder.stamp"
}

# Leaves out the commit, which differs each time that the same project is laid out.
corpus_stamp() {
	git -C "$corpus/$1" rev-parse 'HEAD^{tree}'
}

# enter FOLDER: go to a copy of a project, and undo whatever was done to it.
enter() {
	cd "$1"
	git checkout -q .
	git clean -fdq
}

# enter_ours PROJECT: the copy that sidecrew and the plain tools run in.
enter_ours() {
	[ -d "$corpus/$1" ] || die "there is no project '$1' in $corpus"
	made_from "$copies/$1" "$(corpus_stamp "$1")" cp -a "$corpus/$1" "$copies/$1"
	enter "$copies/$1"
}

runner_here() {
	if [ -d node_modules/vitest ]; then echo vitest; else echo jest; fi
}

# version_in FOLDER PACKAGE
version_in() {
	jq -r .version "$1/node_modules/$2/package.json"
}

# expect_counts VARIABLE...: of those that are set.
expect_counts() {
	local name
	for name; do
		[[ ${!name:-1} =~ ^[1-9][0-9]{0,8}$ ]] || die "$name is '${!name}'; give a whole number from 1 up"
	done
}

start_output() {
	expect_counts SEED JOBS
	rm -rf "$out"
	mkdir -p "$out"
}
