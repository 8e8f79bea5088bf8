#!/usr/bin/env bash
# sidecrew verify and sidecrew test under each supported runner, transform and compiler.
# shellcheck source=t/long/kits.sh
. "${0%/*}/kits.sh"
. "${0%/*}/../lib.sh"
# shellcheck source=t/shapes.sh
. "${0%/*}/../shapes.sh"

afterwards=writes_a_test
ts_jest='jest_with "{preset: \"ts-jest\"}"'
swc='jest_with "{transform: {\"[.]tsx?$\": \"@swc/jest\"}}"'
babel='put babel.config.js "module.exports = { presets: [[\"@babel/preset-env\", { targets: { node: \"current\" } }],
	\"@babel/preset-typescript\", [\"@babel/preset-react\", { runtime: \"automatic\" }]] };" && script jest'
jest_esm='as_modules && options "{isolatedModules: true}" && jest_with "{preset: \"ts-jest/presets/default-esm\",
	globals: {\"ts-jest\": {useESM: true}}, moduleNameMapper: {\"^([.].*)[.]js$\": \"\$1\"}}" &&
	script "NODE_OPTIONS=--experimental-vm-modules jest" && asserting "import.meta.url"'

# The second of two projects takes the tests, and only it has their set-up file.
setup='put setup.js "globalThis.prepared = true;" && asserting "\"prepared\" in globalThis"'
vitest_projects='[{ test: { name: \"a\", include: [\"a/*\"] } },
	{ test: { name: \"b\", globals: true, include: [\"test/*\"], setupFiles: \"setup.js\" } }]'
jest_projects='jest_with "{projects: [{displayName: \"a\", testMatch: [\"<rootDir>/a/*\"]},
	{displayName: \"b\", preset: \"ts-jest\", testMatch: [\"<rootDir>/test/*\"], setupFiles: [\"./setup.js\"]}]}"'

for version in 1 2 3 4 5; do
	kit="use_kit vitest-$version && as_modules"
	for pool in forks threads vmForks vmThreads; do
		if [[ $pool = forks || $version = 3 ]]; then next=writes_a_test; else next=true; fi
		shape "Vitest $version, $pool" "$kit && afterwards=$next && vitest_with '{ pool: \"$pool\" }'" \
			".compile.ok and (.project.runner_version | startswith(\"$version.\"))"
	done
	if [ "$version" -le 3 ]; then
		shape "Vitest $version, a workspace file" "$kit && $setup && script vitest &&
			put vitest.workspace.mjs \"export default $vitest_projects;\""
	fi
	if [ "$version" -ge 3 ]; then
		shape "Vitest $version, projects" "$kit && $setup && vitest_with \"{ projects: $vitest_projects }\""
	fi
done

for version in 27 28 29 30; do
	shape "Jest $version, ts-jest, projects" "use_kit jest-$version && $setup && $jest_projects" \
		".compile.ok and (.project.runner_version | startswith(\"$version.\"))"
	shape "Jest $version, ts-jest, ES modules" "use_kit jest-$version && $jest_esm"
	shape "Jest $version, babel-jest, plain JavaScript" \
		"use_kit jest-$version && as_javascript js && as_commonjs && script jest" '.compile.applicable == false'
done
shape 'Jest 29, babel-jest, TypeScript' "use_kit jest-29 && $babel"
shape 'Jest 29, configured in TypeScript, with rootDir' 'use_kit jest-29 && script "jest -c config/jest.config.ts" &&
	put config/jest.config.ts "export default { preset: \"ts-jest\" as string, rootDir: \"..\", roots: [\"test\"] };"'
shape 'Jest 30, swc' "use_kit jest-30 && $swc"
shape 'Jest 30, no globals' "use_kit jest-30 && $ts_jest"' && script "jest --injectGlobals=false" && options "{types: []}" &&
	in_tests "s/^(?=import)/import { describe, expect, it } from \"\\@jest\\/globals\"; /"'
shape 'Jest 30, ES modules, plain JavaScript' 'use_kit jest-30 && as_javascript mjs && jest_with "{transform: {}}" &&
	script "node --experimental-vm-modules node_modules/jest/bin/jest.js"'

shape 'node:test, CommonJS' 'as_javascript cjs && as_node_test && as_commonjs && script "node --test test/"'
shape 'node:test, tsx, CommonJS' 'use_kit tsx && as_node_test && script "tsx --test test/*.ts"'
shape 'node:test, tsx, ES modules' 'use_kit tsx && as_modules && as_node_test && script "node --import tsx --test test/*.ts"'
shape 'node:test, stripped types' 'as_modules && as_node_test && in_tests "s/fee.js/fee.ts/" &&
	options "{allowImportingTsExtensions: true, noEmit: true}" && script "node --test"'

# The builtin worker renders no components.
afterwards=true
fixture='react-component'
jsdom='testEnvironment: \"jsdom\", setupFilesAfterEnv: [\"./jest.setup.ts\"]'
styles='moduleNameMapper: {\"[.]css$\": \"<rootDir>/style.js\", \"^@/(.*)\": \"<rootDir>/src/\$1\"}'
in_jest='use_kit jest-29 && put jest.setup.ts "import \"@testing-library/jest-dom\";" && put style.js "" &&
	edit_json tsconfig.json ".include += [\"jest.setup.ts\"]"'
shape 'React: Jest, babel-jest, jsdom' "$in_jest && $babel && jest_with \"{$jsdom, $styles}\""
shape 'React: Jest, ts-jest, jsdom' "$in_jest && jest_with \"{preset: \\\"ts-jest\\\", $jsdom, $styles}\""
shape 'React: next/jest' "$in_jest"' && options "{jsx: \"preserve\", incremental: true, plugins: [{name: \"next\"}]}" &&
	put app/page.tsx "export default function Page() { return null; }" && script jest &&
	put next-env.d.ts "/// <reference types=\"next\" />" && edit_json tsconfig.json ".include += [\"next-env.d.ts\"]" &&
	put jest.config.js "module.exports = require(\"next/jest\")({ dir: \"./\" })({ '"$jsdom"' });"'
shape 'React: Vitest, jsdom, the layout of create-vite' as_vite_app

fixture='nest-service'
shape 'NestJS: ts-jest' 'use_kit jest-30 && tests=(src)'
shape 'NestJS: swc' 'use_kit jest-30 && tests=(src) && edit_json package.json ".jest.transform[] = \"@swc/jest\"" &&
	put .swcrc "{\"jsc\": {\"parser\": {\"syntax\": \"typescript\", \"decorators\": true},
		\"transform\": {\"legacyDecorator\": true, \"decoratorMetadata\": true}}}"'
finish
