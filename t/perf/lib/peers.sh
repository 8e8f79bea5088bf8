# Installs and configures the tools that sidecrew is compared with: StrykerJS and oxmutate.
# shellcheck shell=bash disable=SC2154,SC2034 # sourced after common.sh

peers=node_modules/.peers
peer_report=reports/mutation/mutation.json
stryker="node $peers/node_modules/@stryker-mutator/core/bin/stryker.js run"
# By default it lowers its priority, and waits while the machine has lately been busy.
oxmutate="node $peers/node_modules/oxmutate/dist/bin.js run --priority normal --max-load 1000"

peers_stamp() {
	cksum <"$perf/peers/package-lock.json"
}

install_peers() {
	cp -R "$perf/peers" "$cache/peers"
	(cd "$cache/peers" && npm ci --ignore-scripts --no-audit --no-fund >&2)
}

prepare_peers() {
	made_from "$cache/peers" "$(peers_stamp)" install_peers
}

has_native_compiler() {
	local version
	version=$(version_in . typescript)
	[ "${version%%.*}" -ge 7 ]
}

# From inside node_modules the peers find the project's runner and compiler, and change neither.
copy_with_peers() {
	cp -a "$corpus/$1" "$2"
	cd "$2" || exit
	cp -a "$cache/peers" "$peers"
	if has_native_compiler; then
		# StrykerJS's checker wants TypeScript 7 under this name, beside a classic one.
		mkdir -p "$peers/node_modules/@typescript"
		ln -s ../../../typescript "$peers/node_modules/@typescript/native"
	else
		rm -r "$peers/node_modules/typescript"
	fi
}

# enter_theirs PROJECT SUBJECT: the copy that the peers run in, with that subject's test alone.
enter_theirs() {
	local folder=$copies/$1-with-peers
	made_from "$folder" "$(corpus_stamp "$1") $(peers_stamp)" copy_with_peers "$1" "$folder"
	enter "$folder"
	lay_tests "$2"
}

# configure_peers SUBJECT CHECKER TRANSFORM: see peer-config.jq. oxmutate reads the same file.
configure_peers() {
	local native=false
	! has_native_compiler || native=true
	rm -f "$peer_report"
	query peer-config --arg runner "$(runner_here)" --arg checker "$2" --argjson native $native \
		--argjson cores "$cores" --argjson transform "$3" <<<"$1" >stryker.config.json
}
