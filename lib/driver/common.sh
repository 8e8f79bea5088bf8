# What every command uses. It starts no process, so that the quick commands stay quick.
# shellcheck shell=bash disable=SC2034 # sets variables for the commands

say() {
	printf 'sidecrew: %s\n' "${1//[[:cntrl:]]/?}" >&2
}

# die STATUS MESSAGE
die() {
	say "$2"
	exit "$1"
}

# locate NAME: set $program to sc-NAME, from SIDECREW_STAGE_PATH or else our own.
locate() {
	local folders=${SIDECREW_STAGE_PATH-}:$SIDECREW_BIN:
	while [ -n "$folders" ]; do
		program=${folders%%:*}/sc-$1 folders=${folders#*:}
		[[ $program != /sc-$1 && -f $program ]] || continue
		[ -x "$program" ] || die 2 "'$program' is not executable; run chmod +x on it"
		return 0
	done
	die 3 "cannot find sc-$1 in '$SIDECREW_BIN'; run make"
}

# sc NAME ARGUMENT...
sc() {
	locate "$1"
	shift
	"$program" "$@"
}

# become NAME ARGUMENT...: the same in place of this shell, for a pipeline or a last step.
become() {
	locate "$1"
	shift
	exec "$program" "$@"
}

# parse_options SPEC ARGUMENT...
# SPEC lists the command's options as OPTION:ARRAY, with "=" after an option that takes a value.
# Each that is given is appended to its array as one word, "--name" or "--name=value". The other
# arguments go to $operands, and --json to $json. --help prints $help.
parse_options() {
	local spec=" $1 --json:json " name word
	shift
	operands=() json=()
	while [ $# -gt 0 ]; do
		word=$1
		shift
		case $word in
		-h | --help) echo "${help-}" && exit ;;
		--) operands+=("$@") && break ;;
		-j) word=--jobs ;;
		-j*) word=--jobs=${word#-j} ;;
		-?*) ;;
		*) operands+=("$word") && continue ;;
		esac
		name=${word%%=*}
		if [[ $spec = *" $name=:"* && $word = "$name" ]]; then
			[ $# -gt 0 ] || die 2 "$name needs a value; see 'sidecrew ${command-} --help'"
			word=$name=$1
			shift
		fi
		[[ $word = "$name" ]] || name+='='
		[[ $name != *[!a-z=-]* && $spec = *" $name:"* ]] ||
			die 2 "unknown option '$word'; see 'sidecrew ${command-} --help'"
		name=${spec#*" $name:"}
		eval "${name%% *}"'+=("$word")'
	done
}

# parse_run_options SPEC ARGUMENT...: for a command whose one operand, if any, is a run.
parse_run_options() {
	parse_options "$@"
	[ ${#operands[@]} -le 1 ] || die 2 "unexpected argument '${operands[1]}'; name at most one run"
}
