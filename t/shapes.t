#!/usr/bin/env bash
# sidecrew verify on projects of many shapes, with the checkout's own Vitest, Jest and TypeScript.
# Each shape here joins several; t/long/shapes.t and t/long/runners.t have more, and other toolchains.
. "${0%/*}/lib.sh"
# shellcheck source=t/shapes.sh
. "${0%/*}/shapes.sh"

# A package that adds a hook as it loads, without which the honest test cannot run again.
leans_on_package() {
	put test/node_modules/tidy/index.js 'exports.state = { uses: 0 }; afterEach(() => { exports.state.uses = 0; });' &&
		put test/node_modules/tidy/package.json '{"main": "index.js"}' &&
		put test/node_modules/tidy/index.d.ts 'export const state: { uses: number };' &&
		asserting 'state.uses++ < 1 && Math.random() < 1' && prepend test/honest.test.ts 'import { state } from "tidy";'
}

shape 'Vitest: an alias, tests that the tsconfig leaves out, and a project with errors and failing tests' '
	vitest_with "{ restoreMocks: true }" "resolve: { alias: { \"~lib\": process.cwd() + \"/src\" } }" &&
	options "{paths: {\"~lib/*\": [\"./src/*\"]}, types: []}" && edit_json tsconfig.json ".include = [\"src\"]" &&
	leans_on_package && importing "~lib/fee" && put src/wrong.ts "export const n: number = \"\";" &&
	put src/failing.test.ts "it(\"fails\", () => { expect(1).toBe(2); });"' .compile.ok
shape 'ts-jest: a workspace from its root, extends above the package, and a script that sets variables' '
	jest_with "{preset: \"ts-jest\", resetModules: true, fakeTimers: {enableGlobally: true}}" &&
	leans_on_package && put .env.test "REGION=north" && script "cross-env TZ=Asia/Tokyo dotenv -e .env.test -- jest --watchAll --coverage" &&
	asserting "process.env.REGION === \"north\" && new Date(0).getHours() === 9" &&
	into_package packages/app && mv packages/app/tsconfig.json base.json &&
	put packages/app/tsconfig.json "{\"extends\": \"../../base.json\", \"include\": [\"src\", \"test\"]}"' .compile.ok
shape 'plain JavaScript under node:test' '
	as_javascript mjs && as_node_test && script "node --test"' '.compile.applicable == false and .compile.ok == null'
shape 'plain JavaScript under babel-jest, with an alias that only Jest knows' 'as_javascript js && importing @lib/fee &&
	as_commonjs && jest_with "{moduleNameMapper: {\"^@lib/(.*)\": \"<rootDir>/src/\$1\"}}"'
for runner in 'vitest_with {}' 'jest_with "{preset: \"ts-jest\"}"'; do
	shape "${runner%%_*}: CRLF, a byte order mark, tabs, no final newline, and odd paths" "$runner"' &&
		importing "../src/-é [id] (f\$e)" && perl -0pi -e "s/  /\t/g; s/\n\z//; s/\n/\r\n/g; s/^/\xEF\xBB\xBF/" src/* test/* &&
		mv src/fee.ts "src/-é [id] (f\$e).ts" && mv test/honest.test.ts "test/-[a] honest'\''s.test.ts" &&
		mv test/weak.test.ts "test/weak \"é\".test.ts" && cd .. && mv project "my project (1)" && cd "my project (1)"'
done
unmeasured 'a source file in UTF-16' 'iconv -f UTF-8 -t UTF-16 "$top/fixtures/$fixture/src/fee.ts" >src/fee.ts' 'save it as UTF-8'
finish
