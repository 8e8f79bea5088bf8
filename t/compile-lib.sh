# Projects and records for the tests of sc-compile. Source it after lib.sh.
# shellcheck shell=bash disable=SC2034,SC2154

good='import { label } from "./label";
label(1);'

# link_packages NAME...: install them from the checkout. Types that a test does not need cost time.
link_packages() {
	local name
	for name; do
		mkdir -p "$(dirname "node_modules/$name")" && ln -s "$top/node_modules/$name" "node_modules/$name" || return
	done
}

# new_project [OPTIONS]: make ./project, with these compilerOptions too, and go there.
new_project() {
	local options=${1-'{}'}
	mkdir project && cd project && link_packages typescript jest &&
		put package.json '{"name":"p","scripts":{"test":"jest"}}' &&
		jq -n --argjson more "$options" '{include: ["src"], compilerOptions: ({strict: true,
			lib: ["es5"], module: "esnext", moduleResolution: "bundler", types: []} + $more)}' >tsconfig.json &&
		put src/types.ts 'export type Label = "low" | "high";' &&
		put src/label.ts 'import type { Label } from "./types";
export function label(n: number): Label {
	return n > 9 ? "high" : "low";
}'
}

# candidate ID TEXT [PATH]: a record that claims to be plain, for src/label.ts#label.
candidate() {
	jq -nc --arg id "$1" --arg text "$2" --arg path "${3-src/label.test.ts}" --arg root "$PWD" \
		'{v: 1, kind: "test", $id, project: {$root}, task: {file: "src/label.ts", function: "label"},
		  candidate: {files: [{$path, $text}]}, sandbox: {plain: true}}'
}

# with_installed_types: a global, a module, and a broken module; the tsconfig names none of them.
with_installed_types() {
	jq 'del(.compilerOptions.types)' tsconfig.json >new && mv new tsconfig.json &&
		put node_modules/@types/script/index.d.ts 'declare const BUILD: number;' &&
		put node_modules/@types/used/index.d.ts 'export const n: number;' &&
		put node_modules/@types/unused/index.d.ts 'export const = no syntax;'
}

uses_installed_types() {
	candidate all "import { n } from \"used\"; $good label(BUILD + n);"
}

# outcomes FILE ID:WORD...: each record's reason for stopping, or else "ok" or "null".
outcomes() {
	local file=$1
	shift
	jq -r '"\(.id):\(.stopped.reason // if .compile.ok then "ok" else .compile.ok end)"' "$file" |
		diff - <(printf '%s\n' "$@") || { jq -c '{id, compile, stopped}' "$file" && false; }
}

# wrap_compiler CODE: give the project a bin/tsc of its own, which runs CODE and then the real one.
wrap_compiler() {
	rm node_modules/typescript &&
		put node_modules/typescript/package.json '{"version":"5.9.0"}' &&
		put node_modules/typescript/bin/tsc "$1
require($(jq -n --arg path "$top/node_modules/typescript/bin/tsc" '$path'));"
}
