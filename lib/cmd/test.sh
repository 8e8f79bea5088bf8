# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
# shellcheck source=lib/driver/drive.sh
. "$home/lib/driver/drive.sh"

help="usage: sidecrew test [PATH[#FUNCTION]]... [OPTION]...

Write tests for the functions in each PATH (default: this folder), and keep those that pass the gate.

  --write                write them into the project at the end, as 'sidecrew apply' does
  --ignore-existing      measure as if the project had no tests
  --since REF            only functions that were added or changed since a git ref
  --plan FILE            take the tasks from FILE
  --min-score N          reject tests that catch less: 0 to 1, or a percentage as 80%
  --worker W             builtin (default); local, for what 'sidecrew serve' runs; anthropic;
                         a configured name; or a server's URL
  --with-builtin         let builtin try first, and ask the model about what is left
  --model NAME           the model to ask that server for
  --timeout SECONDS      the longest wait for one answer from it
  --max-tokens N         the limit on one answer (default: 2048)
  --max-spend DOLLARS    the most that the run may spend on answers
  --no-cache             ask the model even what it has answered before
  --seed N               the same seed gives the same tests
  --dry-run              show the tasks and prompts, and ask no worker
$lane_help"

dry_run=()
parse_options "--write:write --dry-run:dry_run --ignore-existing:plan --since=:plan --plan=:plan \
--min-score=:plan --worker=:gen --model=:gen --timeout=:gen --seed=:gen --max-spend=:gen \
--max-tokens=:gen --no-cache:gen --with-builtin:gen $lane_spec" "$@"

if [ ${#dry_run[@]} -gt 0 ]; then
	[ ${#write[@]} -eq 0 ] || die 2 '--dry-run makes nothing for --write to write; leave one out'
	check_options
	tasks=$(become plan "${plan[@]}" -- "${operands[@]}") &&
		tasks=$(printf '%s' "$tasks" | become gen --dry-run "${gen[@]}" "${jail[@]}") &&
		printf '%s' "$tasks" | become report dry-run "${json[@]}"
	exit
fi

# A bad worker is refused before there is a run to resume.
[ ${#gen[@]} -eq 0 ] || sc gen "${gen[@]}" </dev/null || exit
start_run test
drive
