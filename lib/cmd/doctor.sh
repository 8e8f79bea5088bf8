# shellcheck shell=bash disable=SC2034,SC2154 # sourced by bin/sidecrew
# shellcheck source=lib/driver/drive.sh
. "$home/lib/driver/drive.sh"

help="usage: sidecrew doctor [PATH] [--json] [--expose PATH] [--env NAME] [--no-jail]

Check that this machine, and the project at PATH (default: this folder), have what a run needs."

parse_options "$jail_spec" "$@"
become doctor "${json[@]}" "${jail[@]}" -- "${operands[@]}"
