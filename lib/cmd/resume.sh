# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
# shellcheck source=lib/driver/drive.sh
. "$home/lib/driver/drive.sh"

help="usage: sidecrew resume [RUN] [OPTION]...

Finish a run that was stopped, with the options that it began with and these besides.

$lane_help"

parse_run_options "$lane_spec" "$@"
check_options
run=$(become state find -- "${operands[@]}") || exit
drive
