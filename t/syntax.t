#!/usr/bin/env bash
# The functions and imports that lib/syntax finds.
# shellcheck source=t/lib.sh
. "${0%/*}/lib.sh"

shapes=$top/fixtures/function-shapes

# functions FILE...: one line for each.
functions() {
	mutants --show functions "$@" >functions.ndjson &&
		jq -r '[.name, .kind, .export // "-", (to_entries[] | select(.value == true).key)] | join(" ")' functions.ndjson
}

# finds TEXT EXPECTED: in a TypeScript file.
finds() {
	printf '%s\n' "$1" >a.ts && functions a.ts >found && printf '%s\n' "$2" | diff - found
}

check 'every shape of function in a module' '
	functions "$shapes/module.ts" >found && diff "$shapes/module.ts.expected" found
'
check 'every shape of CommonJS export' '
	functions "$shapes/common.cjs" >found && diff "$shapes/common.cjs.expected" found
'
check 'a whole module that is one function, class or object' '
	finds "export default function slug() {}" "slug plain default" &&
	finds "const slug = () => 1; export default slug" "slug plain default" &&
	finds "export default class { run() {} }" "default.run method default" &&
	finds "export default { run() {} }" "default.run static default" &&
	finds "export default memo(() => 1)" "default factory_made default" &&
	finds "module.exports = function slug() {}" "slug plain module.exports" &&
	finds "exports = module.exports = () => 1" "default plain module.exports" &&
	finds "function slug() {} export = slug" "slug plain module.exports"
'
check 'a function is found by the name that it is exported under' '
	mutants --show functions --function aliased "$shapes/module.ts" >out && holds ".name == \"local\"" out
'
check 'all eight endings, with JSX or casts as each allows' '
	for ending in tsx js jsx mjs cjs; do echo "const f = () => <b>x</b>" >"a.$ending"; done &&
	for ending in ts mts cts; do echo "const f = () => <b>x" >"a.$ending"; done &&
	functions a.* >found && [ "$(grep -cx "f plain -" found)" = 8 ]
'
check 'imports, re-exports, require() and import()' '
	mutants --show imports "$shapes/module.ts" "$shapes/common.cjs" >out &&
	jq -c "[.specifier, .bindings, .reexport, .type_only]" out >found && diff - found <<-EOF
	["./one",{"fallback":"default","renamed":"named"},false,false]
	["./two",{"whole":"*"},false,false]
	["./three",{"Only":"Only"},false,true]
	["./four",{"legacy":"*"},false,false]
	["./five",{"placed":"moved"},true,false]
	["./six",{"*":"*"},true,false]
	["./seven",{},false,false]
	["./one",{"one":"one","renamed":"two"},false,false]
	["./two",{"picked":"picked"},false,false]
	EOF
'
check 'a variable named out is not taken for a variance mark' '
	finds "export const f = (a, out) => g(a, out as T, out in a, a < out instanceof B)" "f plain f"
'
check 'a broken function is unreadable, and its neighbour is not' '
	finds "export function bad() { return 1 +* ; }
export function good() {}" "bad plain bad unreadable
good plain good"
'
check 'functions that an error swallows are still named' '
	printf "%s\n" "export function open() { if (a) {" "export function next() {}" "export const last = () => 1" >a.ts &&
	mutants --show functions a.ts >out &&
	[ "$(jq -r .name out | xargs)" = "open next last" ] && holds ".name != \"open\" or .unreadable" out
'
check 'a function nested too deeply is unreadable, and overflows nothing' '
	node -p "\"const f = () => \" + \"[\".repeat(1e5) + \"]\".repeat(1e5)" >a.ts &&
	functions a.ts >found && grep -qx "f plain - unreadable" found &&
	mutants --show switched a.ts >/dev/null && mutants --show imports a.ts
'
finish
