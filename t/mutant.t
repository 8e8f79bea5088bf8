#!/usr/bin/env bash
# The mutants of lib/mutant, and the switched, shadow and by-hand sources that carry them.
# shellcheck source=t/lib.sh
. "${0%/*}/lib.sh"

traps=$top/fixtures/switch-traps

# gives FAMILY BODY EXPECTED: the replacements of one family in a function, joined by " ¦ ".
gives() {
	printf 'function f(a, b) {\n%s\n}\n' "$2" >a.ts && mutants a.ts >out &&
		jq -rs --arg family "$1" 'map(select(.family == $family).replacement) | join(" ¦ ")' out >found &&
		printf '%s\n' "$3" | diff - found
}

# countable TEXT: how many of a file's mutants do not come to removing the whole body.
countable() {
	printf '%s\n' "$1" >a.ts && mutants a.ts >out && jq -s 'map(select(.whole_body | not)) | length' out
}

# reported TEXT CALL: what the switch hears while the CommonJS module TEXT loads and CALL runs.
reported() {
	printf '%s\n' "$1" >a.cjs && mutants --show switched a.cjs >switched.cjs && node -e '
		const heard = [], hear = (word) => (_, value) => (heard.push(word), value);
		globalThis[Symbol.for("sidecrew.switch")] = { on: () => false, tick() {},
			...Object.fromEntries(["enter", "threw", "returned", "loaded"].map((word) => [word, hear(word)])) };
		const { f } = require("./switched.cjs");
		try { eval(process.argv[1]); } catch {}
		console.log(heard.join(" "));' "$2"
}

check 'operators' '
	gives ArithmeticOperator "a % b; a + \"s\"; \"s\" + a + b" "a * b ¦ \"s\" + a - b" &&
	gives BitwiseOperator "a ^ b ^ 1" "(a ^ b) & 1 ¦ a & b" &&
	gives EqualityOperator "a < b; a !== b" "a <= b ¦ a >= b ¦ a === b" &&
	gives LogicalOperator "a || b || c" "(a || b) && c ¦ a && b" &&
	gives AssignmentOperator "a *= b; a += \"s\"; a ??= \"s\"" "a /= b ¦ a &&= \"s\"" &&
	gives UnaryOperator "g(-a, ~b)" "+a ¦ b" && gives UpdateOperator "a++; --b" "a-- ¦ ++b" &&
	gives NullishOperand "g(a ?? b, a ?? a)" "a ¦ b ¦ a"
'
check 'conditions, with none repeated or equal to the original' '
	gives ConditionalExpression "if (a) g(); while (b) g(); for (;;);" "true ¦ false ¦ false ¦ for (;false;);" &&
	gives ConditionalExpression "if (true) g()" "" && gives BooleanLiteral "if (true) g(!(a && b))" "false ¦ a && b" &&
	gives ConditionalExpression "switch (a) { case 1: case 2: g() }" "case 2:"
'
check 'literals, but not in types, keys, imports, decorators or hoisted mocks' '
	gives NumericLiteral "g(499, 0.5, 0xf, 1_0n, void 0, { 1: a }, (2 as 3))" "500 ¦ 1.5 ¦ 16 ¦ 11n ¦ 3" &&
	gives StringLiteral "let c: \"t\" = import(\"x\"), d = { \"k\": require(\"y\") }; vi.mock(\"z\"); class C { @e(\"w\") m() {} }" "" &&
	gives StringLiteral "g(\"\", \`x\`)" "\"Stryker was here!\" ¦ \`\`" &&
	gives ArrayDeclaration "g([a], new Array(b))" "[] ¦ new Array()" && gives ObjectLiteral "g({ a }, {})" "{}"
'
check 'calls and chains' '
	gives MethodExpression "a.trim().every(b)" "a.trim().some(b) ¦ a" &&
	gives OptionalChaining "a?.b?.[0]?.()" "a?.b?.[0]() ¦ a?.b[0] ¦ a.b" &&
	gives CallExpression "g(a); g(\"other mutants\"); throw new E(a)" "; ¦ ;" &&
	gives ArrowFunction "g(() => a, () => undefined, () => {})" "() => undefined"
'
check 'regular expressions, and never one that would not parse' '
	gives Regex "g(/^\\d+(?=[a])/u)" "/\\d+(?=[a])/u ¦ /^\\D+(?=[a])/u ¦ /^\\d(?=[a])/u ¦ /^\\d+(?![a])/u ¦ /^\\d+(?=[^a])/u" &&
	gives Regex "g(/(a)\\1+2/u, /[\\q{ab}]\\p{RGI_Emoji}/v, /^/, /{+1}/, /[^^-z-a]/)" ""
'
check 'seeded random patterns: every mutant is one that Node accepts' '
	node "$traps/patterns.cjs" >a.js && mutants a.js >out && [ "$(grep -c Regex out)" -gt 5000 ] &&
	jq -r "select(.family == \"Regex\").replacement + \";\"" out >mutated.js && node --check mutated.js
'
check 'a returned value fits the declared type' '
	gives ReturnValue "function g(): number[] { return a } async function h(): Promise<string> { return a }
		function i(): T | null { return a } function j(): T { return a } g(() => { return a })" "[] ¦ \"\" ¦ null"
'
check 'marks that the grammar misplaces do not regroup an expression' '
	gives LogicalOperator "a && b!.c; a || b as T && c" "a || b!.c ¦ a && b as T && c ¦ b as T || c" &&
	gives BooleanLiteral "g(!h<T>(a))" "h<T>(a)"
'
check 'what comes to removing the whole body is marked' '
	[ "$(countable "function f(a) { g(a) } const h = (a) => a.b; function i(a): string { return a.b }")" = 0 ] &&
	holds .whole_body out &&
	[ "$(countable "function f(a) { g(a); h(a) }")" = 2 ]
'
check 'columns count UTF-16 units, and not a byte order mark' '
	printf "\357\273\277const f = () => g(\"😀é\", 1)\r\n" >a.ts && mutants a.ts >out &&
	holds ".original != \"1\" or (.line == 1 and .column == 26 and .end_column == 27)" out && grep -q NumericLiteral out
'
for file in traps.cjs traps.tsx; do
	check "each mutant of $file does the same behind the switch as written by hand" '
		node "$traps/compare.cjs" "$traps/$file" >out &&
		holds ".differences == [] and .compared > 100 and .changed > .compared * 0.8 and .ranAway < 10" out
	'
done
check 'so it does with CRLF, a byte order mark and no final newline' '
	printf "\357\273\277%s" "$(sed "1d; s/\$/$(printf "\r")/" "$traps/traps.cjs")" >saved.cjs &&
	node "$traps/compare.cjs" saved.cjs >out && holds ".differences == [] and .compared > 100" out
'
check 'switched source keeps its shebang and its line numbers' '
	mutants --show switched --function manyLines "$traps/traps.cjs" >switched &&
	[ "$(head -n 2 switched | xargs)" = "#!/usr/bin/env node // @ts-nocheck" ] &&
	[ "$(grep -n "^exports.patterns" switched)" = "$(grep -n "^exports.patterns" "$traps/traps.cjs")" ]
'
check 'a long chain of operators is switched in linear space, and still compiles' '
	node -p "\"const f = (a) => a\" + \" + a || a\".repeat(200)" >a.ts && mutants --show switched a.ts >switched &&
	grep -q "on(100)" switched && [ "$(wc -c <switched)" -lt 20000 ] && NODE_PATH=$top/node_modules node -e "
		require(\"typescript\").transpile(fs.readFileSync(\"switched\", \"utf8\"), { target: \"es2020\" })"
'
check 'the switch hears of errors that leave a target or a function that it returned, and of no others' '
	[ "$(reported "exports.f = () => { try { [1].map(() => { throw 1 }) } catch {} return 1 }" "f()")" = "loaded enter returned" ] &&
	[ "$(reported "exports.f = () => { const g = () => { throw 1 }; return { g } }" "f().g()")" = "loaded enter returned threw" ] &&
	[ "$(reported "exports.f = (a, b = a.c) => b" "f()")" = "loaded threw" ] &&
	[ "$(reported "exports.f = class extends Object { constructor(a) { const b = a.c; super() } }" "new f()")" = "loaded enter threw" ] &&
	[ "$(reported "exports.f = decodeURI.bind(null, \"%\")" "f()")" = "loaded enter threw" ]
'
check 'a target can be called before its module has run' '
	echo "import \"./b.mjs\"; export function f(a) { return a ?? 2 }" >plain.mjs &&
	echo "import { f } from \"./a.mjs\"; console.log(f())" >b.mjs &&
	mutants --show switched plain.mjs >a.mjs && [ "$(node a.mjs)" = 2 ]
'
check 'the harmless edit outlives compiling' '
	use_fixture switch-traps && mutants --show harmless traps.tsx >edited.tsx && mutants --show functions traps.tsx >functions &&
	node --input-type=module -e "
		import { transformWithOxc } from \"vite\"; import fs from \"node:fs\";
		console.log((await transformWithOxc(fs.readFileSync(\"edited.tsx\", \"utf8\"), \"edited.tsx\")).code)" >compiled &&
	[ "$(grep -c "sidecrew" compiled)" -ge "$(wc -l <functions)" ]
'
check 'in the shadow, the compiler finds fault with just the mutants that deserve it' '
	use_fixture switch-traps && mutants --show shadow traps.tsx >shadow.tsx &&
	mutants --show copies traps.tsx >copies && mutants traps.tsx >mutants &&
	exits_with 2 node_modules/.bin/tsc --noEmit --strict --noImplicitOverride --jsx react --target es2022 \
		--lib es2022 --typeRoots none shadow.tsx >errors &&
	jq -rRn --slurpfile copies copies --slurpfile mutants mutants -f invalid.jq errors >invalid &&
	diff invalid.expected invalid
'
finish
