#!/usr/bin/env bash
# sc-compile with the real compiler: what it accepts, what it refuses, and on which projects.
# shellcheck disable=SC2016
. "${0%/*}/lib.sh"
. "${0%/*}/compile-lib.sh"

# Makes the compiler crash unless it is given six tests and one copy of the target at once.
only_all_together='if (require("fs").readdirSync("src").filter((f) => f.includes("sidecrew")).length !== 7) throw 1;'

mixed_batch() {
	candidate good "$good" &&
		candidate wrong-type "$good
const n: number = label(1);" &&
		candidate syntax "$good
const = (;" &&
		candidate declares "$good
declare global { var lent: number }" &&
		candidate borrows "$good
lent.toFixed();" &&
		candidate expects-at-end "$good
// @ts-expect-error" &&
		candidate javascript "label(" test/label.test.js
}

check 'batched, reversed and single runs agree' '
	new_project && mixed_batch >../in && sc-compile <../in >../batched &&
	outcomes ../batched good:ok wrong-type:compile_error syntax:compile_error declares:ok \
		borrows:compile_error expects-at-end:ok javascript:null &&
	holds "(.id != \"wrong-type\") or (.stopped.message | contains(\"src/label.test.ts:3: TS2322 Type\"))" ../batched &&
	holds ".compile.applicable == (.id != \"javascript\") and (.compile.invalid_mutants | length > 0)" ../batched &&
	jq -sc "reverse[]" ../in | SIDECREW_DIR=$PWD/../other sc-compile | sort | diff - <(sort ../batched) &&
	while read -r record; do sc-compile <<<"$record"; done <../in | diff - ../batched
'
check 'one call serves many tests and their mutants, and the answer for mutants is cached' '
	new_project && wrap_compiler "$only_all_together" && for n in 1 2 3 4 5 6; do candidate "t$n" "$good"; done >../in &&
	sc-compile <../in >../out && holds ".compile.ok and .compile.config == \"tsconfig.json\"" ../out &&
	echo "process.exit(0)" >node_modules/typescript/bin/tsc && candidate js "" a.test.js >../js && sc-compile <../js >../cached &&
	[ "$(jq -c .compile.invalid_mutants ../cached ../out | sort -u | wc -l)" -eq 1 ] && holds ".stopped == null" ../cached &&
	exits_with 0 sc-compile <../in >../broken && holds ".stopped.reason == \"compiler_failed\" and .compile.ok == null" ../broken
'
check 'a change to an imported type changes which mutants are invalid' '
	new_project && candidate js "" a.test.js >../in && sc-compile <../in >../before &&
	echo "export type Label = string;" >src/types.ts && sc-compile <../in >../after &&
	[ "$(jq ".compile.invalid_mutants | length" ../before)" -gt "$(jq ".compile.invalid_mutants | length" ../after)" ]
'
check 'line separators that only the compiler counts move no error and no mutant' '
	new_project && odd="/* $(printf "\342\200\250\342\200\251\r\r") */" &&
	candidate wrong "$odd $good label();" >../in && sc-compile <../in >../before &&
	put src/label.ts "$odd $(cat src/label.ts)" && sc-compile <../in | diff - ../before &&
	holds ".compile.errors | map(.line) == [2]" ../before
'
check 'a class that its own imports name is one class, so no error of the copy hides an invalid mutant' '
	new_project && put src/weigh.ts "import type { Box } from \"./label\";
export declare function weigh(box: Box, unit: \"g\"): number;" &&
	put src/label.ts "import { weigh } from \"./weigh\";
export class Box { private lid = 1; }
export function label(n: number) { return weigh(new Box(), \"g\"); }" &&
	candidate good "$good" | sc-compile >../out &&
	id=$(mutants src/label.ts | jq "select(.family == \"StringLiteral\").id") &&
	holds ".compile.ok and IN(.compile.invalid_mutants[]; $id)" ../out
'
check 'unused names and errors that were there make no mutant invalid' '
	new_project "{\"noUnusedLocals\":true,\"noUnusedParameters\":true}" &&
	put src/label.ts "export function label(n: number): void {
		const wrong: string = 1;
		console.log(n > 0, wrong);
	}" && put src/other.ts "export const bad: string = 1;" &&
	candidate good "$good" | sc-compile >../out && holds ".compile.ok and .compile.invalid_mutants == []" ../out
'
check 'a test cannot pass by turning the compiler off' '
	new_project "{\"noCheck\":true}" && {
		candidate nocheck "// @ts-nocheck
$good" && candidate wrong "$good label();" && candidate unread "$good" src/label.test.d.ts
	} | sc-compile >../out && outcomes ../out nocheck:suppression_added wrong:compile_error unread:compiler_failed
'
check 'a syntax error in what a test imports is unmeasured, and only for that test' '
	new_project && put src/broken.ts "
export const = ;" && {
		candidate good "$good" && candidate wrong "$good label();" && candidate reaches "$good import \"./broken\";"
	} | sc-compile >../out && outcomes ../out good:ok wrong:compile_error reaches:compiler_failed &&
	holds ".id != \"reaches\" or (.stopped.message | test(\"mend it first: src/broken.ts:2: TS\"))" ../out
'
check 'ambient types are found in declarations, in source that is not imported, and in the runner' '
	new_project && link_packages vitest && put package.json "{\"scripts\":{\"test\":\"vitest\"}}" &&
	put src/env.d.ts "declare const BUILD: number;" &&
	put src/globals.ts "export {}; declare global { interface Flags { fast: 1 } }" &&
	put src/flags.d.ts "interface Flags { slow: 1 }" &&
	candidate all "$good const flag: keyof Flags = \"fast\"; it(\"x\", () => expect(BUILD).toBe(flag));" |
	sc-compile >../out && outcomes ../out all:ok
'
check 'a member that some other file adds to an interface is required of a test too' '
	new_project && put src/shapes.ts "export interface Box { width: number }" &&
	put src/deep.ts "export {}; declare module \"./shapes\" { interface Box { depth: number } }" &&
	put src/flags.d.ts "interface Flags { slow: 1 }" &&
	put src/fast.ts "export {}; declare global { interface Flags { fast: 1 } }" && {
		box="$good import type { Box } from \"./shapes\"; const box: Box ="
		candidate flat "$box { width: 1 };" && candidate deep "$box { width: 1, depth: 1 };" &&
			candidate slow "$good const flags: Flags = { slow: 1 };"
	} | sc-compile >../out && outcomes ../out flat:compile_error deep:ok slow:compile_error
'
check 'installed types are read unasked only where the compiler would read them' '
	new_project && with_installed_types && uses_installed_types >../in &&
	sc-compile <../in >../unasked && outcomes ../unasked all:compile_error &&
	jq ".compilerOptions.types = [\"script\"]" tsconfig.json >new && mv new tsconfig.json &&
	sc-compile <../in >../asked && outcomes ../asked all:ok
'
check 'a tsconfig that leaves tests out, with rootDir, composite and a name that means build output' '
	new_project "{\"composite\":true,\"rootDir\":\"src\",\"outDir\":\"dist\",\"emitDeclarationOnly\":true,\"isolatedDeclarations\":true}" &&
	link_packages @types/jest @types/node &&
	put package.json "{\"scripts\":{\"test\":\"jest\"},\"imports\":{\"#*\":\"./dist/*.js\"}}" &&
	text="import { label } from \"#label\"; export const x = label(1); test(process.title, () => {});" && {
		candidate good "$text" "test/-a [é] #1.test.ts" && candidate wrong "$text label();" test/a.test.ts
	} | sc-compile >../out && outcomes ../out good:ok wrong:compile_error && [ ! -e dist ]
'
check 'references, a config for tests, and a sibling package that is not built' '
	new_project && mkdir app &&
	mv src package.json app && put package.json "{\"workspaces\":[\"*\"]}" && mv tsconfig.json base.json &&
	put util/package.json "{\"name\":\"util-kit\",\"types\":\"dist/index.d.ts\"}" && ln -s ../util node_modules/util-kit &&
	put util/tsconfig.json "{\"compilerOptions\":{\"rootDir\":\"src\",\"outDir\":\"dist\"}}" &&
	put util/src/index.ts "export const one = 1;" && cd app &&
	put tsconfig.json "{\"files\":[],\"references\":[{\"path\":\"tsconfig.lib.json\"},{\"path\":\"tsconfig.spec.json\"}]}" &&
	put tsconfig.lib.json "{\"extends\":\"../base.json\",\"include\":[\"src\"]}" &&
	put tsconfig.spec.json "{\"extends\":\"../base.json\",\"compilerOptions\":{\"strict\":false},
		\"include\":[\"**/*.test.ts\"],\"references\":[{\"path\":\"../util\"}]}" &&
	candidate lax "$good import { one } from \"util-kit\"; label(null); label(one);" | sc-compile >../out &&
	holds ".compile.ok and .compile.config == \"tsconfig.spec.json\" and (.compile.invalid_mutants | length > 0)" ../out
'
check 'with no tsconfig, a byte order mark, CRLF and a #! line; with and without the jail' '
	new_project && rm tsconfig.json && printf "\357\273\277#!/usr/bin/env node\r\nexport type Label = \"a\" | \"b\";\r\n" >src/types.ts &&
	candidate wrong "$(printf "\357\273\277%s\r\n\r\nlabel();" "${good//$'"'\n'"'/}")" >../in && sc-compile <../in >../out &&
	holds ".compile.config == null and (.compile.errors | map(.line) == [3])" ../out &&
	SIDECREW_DIR=$PWD/../other sc-compile --no-jail <../in | diff - ../out
'
check 'a missing compiler, a broken tsconfig and a bad record are data' '
	new_project && echo "{" >tsconfig.json && {
		candidate config "$good" && candidate outside "$good" ../x.test.ts && candidate none "" | jq -c "del(.candidate)"
	} | sc-compile >../out && outcomes ../out config:no_toolchain outside:path_outside_task none:bad_task &&
	rm node_modules/typescript tsconfig.json &&
	put src/label.js "export const label = (n) => n + 1;" && {
		candidate ts "$good" && candidate js "" a.test.js | jq -c ".task.file = \"src/label.js\""
	} | sc-compile >../out && outcomes ../out ts:no_toolchain js:null
'
check 'the log of a run holds every error' '
	new_project && candidate many "$good $(yes "label();" | head -n 60)" | SIDECREW_RUN=$PWD/../run sc-compile >../out &&
	holds "(.compile.errors | length == 50) and (.stopped.message | endswith(\"and 55 more\"))" ../out &&
	[ "$(grep -c TS2554 "$(jq -r .compile.log ../out)")" -eq 60 ]
'
finish
