# Projects and records for the tests of sc-compile. Source it after lib.sh.
# shellcheck shell=bash disable=SC2034,SC2154

good='import { label } from "./label";
label(1);'

# new_project [OPTIONS]: make ./project, with these compilerOptions too, and go there.
new_project() {
	local options=${1-'{}'}
	mkdir project && cd project && ln -s "$top/node_modules" node_modules &&
		put package.json '{"name":"p","scripts":{"test":"vitest"}}' &&
		jq -n --argjson more "$options" '{include: ["src"], compilerOptions: ({strict: true,
			lib: ["es2020"], module: "esnext", moduleResolution: "bundler", types: []} + $more)}' >tsconfig.json &&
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

# outcomes FILE ID:WORD...: each record's reason for stopping, or else "ok" or "null".
outcomes() {
	local file=$1
	shift
	jq -r '"\(.id):\(.stopped.reason // if .compile.ok then "ok" else .compile.ok end)"' "$file" |
		diff - <(printf '%s\n' "$@") || { jq -c '{id, compile, stopped}' "$file" && false; }
}

# wrap_compiler CODE: give the project a bin/tsc of its own, which runs CODE and then the real one.
wrap_compiler() {
	rm node_modules && mkdir node_modules && ln -s "$top/node_modules/vitest" node_modules &&
		put node_modules/typescript/package.json '{"version":"5.9.0"}' &&
		put node_modules/typescript/bin/tsc "$1
require($(jq -n --arg path "$top/node_modules/typescript/bin/tsc" '$path'));"
}
