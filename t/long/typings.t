#!/usr/bin/env bash
# Before version 6, TypeScript reads every package in node_modules/@types unasked.
# shellcheck source=t/long/kits.sh
. "${0%/*}/kits.sh"
. "${0%/*}/../lib.sh"
# shellcheck source=t/compile-lib.sh
. "${0%/*}/../compile-lib.sh"

check 'of the installed types, those that are only modules are read only when imported' '
	new_project && rm node_modules/typescript &&
	ln -s "$(kit_folder vitest-3)/node_modules/typescript" node_modules/typescript &&
	with_installed_types && uses_installed_types | sc-compile >../out && outcomes ../out all:ok
'
finish
