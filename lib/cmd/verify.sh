# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
# shellcheck source=lib/driver/drive.sh
. "$home/lib/driver/drive.sh"

help="usage: sidecrew verify TESTFILE... [OPTION]...
       sidecrew verify --since REF [OPTION]...

Gate tests that anyone wrote: each must be honest, compile, pass, repeat, and catch a deliberate bug.
A folder stands for the tests in it.

  --target FILE#FUNCTION the function under test (default: each one that the test calls)
  --since REF            the tests that were added or changed since a git ref
  --min-score N          reject tests that catch less: 0 to 1, or a percentage as 80%
$lane_help"

plan=(--verify)
parse_options "--target=:plan --since=:plan --min-score=:plan $lane_spec" "$@"
start_run verify
drive
