#!/usr/bin/env bash
# sidecrew verify and sidecrew test on each layout, configuration and odd file, one at a time.
# shellcheck source=t/long/kits.sh
. "${0%/*}/kits.sh"
# shellcheck source=t/lib.sh
. "${0%/*}/../lib.sh"
# shellcheck source=t/shapes.sh
. "${0%/*}/../shapes.sh"

afterwards=writes_a_test
ts_jest='jest_with "{preset: \"ts-jest\"}"'

# with_sibling MANIFEST: packages/app holds the tests, and imports packages/fees by its name.
with_sibling() {
	importing @shop/fees && into_package packages/app && mkdir packages/fees &&
		mv packages/app/src packages/fees && cp packages/app/tsconfig.json packages/fees &&
		put packages/fees/package.json "$(jq -n "{name: \"@shop/fees\", version: \"1.0.0\"} + $1")" &&
		mkdir -p packages/app/node_modules/@shop && ln -s ../../../fees packages/app/node_modules/@shop/fees
}

# installed_by RANGE MANAGER ARG...: such a workspace, where that package manager lays out node_modules.
installed_by() {
	local managers
	managers=$(kit_folder managers) && with_sibling '{main: "src/fee.ts"}' &&
		rm -r node_modules packages/app/node_modules &&
		if [[ $2 = pnpm* ]]; then put pnpm-workspace.yaml 'packages: ["packages/*"]'; fi &&
		edit_json packages/app/package.json ".version = \"1.0.0\" | .dependencies = {\"@shop/fees\": \"$1\"} | .devDependencies =
			$(jq -c '.devDependencies | {vitest, vite, typescript}' "$top/package.json")" &&
		PATH=$managers/node_modules/pnpm/bin:$managers/node_modules/yarn/bin:$PATH \
			YARN_REGISTRY=$(as_user npm config get registry) as_user "${@:2}"
}

# The tests stand in another package than their target, so there is no place to write one.
afterwards=true
shape 'npm: a sibling package, from the root' 'installed_by 1.0.0 npm install --ignore-scripts'
shape 'pnpm: a sibling package, from the package' '
	installed_by "workspace:*" pnpm.cjs install --ignore-scripts && cd packages/app && tests=(test)'
shape 'Yarn 1: a sibling package' 'installed_by 1.0.0 yarn install --ignore-scripts --ignore-engines'
shape 'ts-jest: a sibling package' "$ts_jest"' && with_sibling "{main: \"src/fee.ts\"}"'
shape 'references: a sibling package that is not built, and an alias to its source' '
	vitest_with {} "resolve: { alias: { \"@shop/fees\": process.cwd() + \"/../fees/src/fee.ts\" } }" &&
	options "{composite: true, outDir: \"dist\", rootDir: \"src\"}" && edit_json tsconfig.json ".include = [\"src\"]" &&
	with_sibling "{main: \"dist/fee.js\", types: \"dist/fee.d.ts\"}" && put packages/app/src/index.ts "export {};" &&
	edit_json packages/app/tsconfig.json ".references = [{path: \"../fees\"}]"'
shape 'a sibling package whose source a condition selects' '
	vitest_with {} "resolve: { conditions: [\"source\"] }, ssr: { resolve: { conditions: [\"source\"] } }" &&
	options "{module: \"esnext\", moduleResolution: \"bundler\", customConditions: [\"source\"]}" &&
	with_sibling "{exports: {source: \"./src/fee.ts\", default: \"./dist/fee.js\"}}"'
unmeasured 'a sibling package whose built copy is loaded' '
	with_sibling "{main: \"dist/fee.js\"}" && node_modules/.bin/tsc -p packages/fees -d \
		--rootDir packages/fees/src --outDir packages/fees/dist' \
	'never loaded|built'
unmeasured "Yarn's Plug'n'Play" 'rm node_modules && touch .pnp.cjs yarn.lock' 'nodeLinker node-modules'

afterwards=writes_a_test
shape 'a workspace whose root runs the tests of every package' 'into_package packages/app &&
	edit_json packages/app/package.json "del(.scripts)" && vitest_with "{ projects: [\"packages/*\"] }" &&
	put packages/app/vite.config.mjs "export default { test: { globals: true } };"'
shape 'a workspace whose root runs Jest projects' 'typed jest && into_package packages/app &&
	plain_run="cd ../.. && npm test --" &&
	edit_json packages/app/package.json "del(.scripts)" && jest_with "{projects: [\"<rootDir>/packages/*\"]}" &&
	put packages/app/jest.config.js "module.exports = { transform: { \"[.]ts$\":
		[\"ts-jest\", { tsconfig: \"<rootDir>/tsconfig.json\" }] } };"'
shape 'ts-jest: paths with moduleNameMapper' 'typed jest && options "{paths: {\"@app/*\": [\"./src/*\"]}}" &&
	jest_with "{preset: \"ts-jest\", moduleNameMapper: {\"^@app/(.*)\": \"<rootDir>/src/\$1\"}}" && importing @app/fee'
shape 'ts-jest: baseUrl with modulePaths' 'use_kit jest-30 && options "{baseUrl: \"src\"}" && importing fee &&
	jest_with "{preset: \"ts-jest\", modulePaths: [\"src\"]}"'
shape 'subpath imports' 'as_modules && importing "#lib/fee" && edit_json package.json ".imports = {\"#lib/*.js\": \"./src/*.ts\"}"'
shape 'JavaScript: an alias that only Vitest knows' 'as_javascript js && importing lib/fee &&
	vitest_with {} "resolve: { alias: { lib: process.cwd() + \"/src\" } }"'
shape 'JavaScript: an alias that only Jest knows' 'as_javascript js && importing @lib/fee && as_commonjs &&
	jest_with "{moduleNameMapper: {\"^@lib/(.*)\": \"<rootDir>/src/\$1\"}}"'
shape 'a barrel' 'put src/index.ts "export * from \"./fee\";" && importing ../src'
shape 'a tsconfig of references alone' 'options "{composite: true, outDir: \"out\"}" &&
	jq ".include = [\"src\"]" tsconfig.json >tsconfig.lib.json &&
	jq ".include = [\"test\"] | .references = [{path: \"./tsconfig.lib.json\"}]" tsconfig.json >tsconfig.check.json &&
	put tsconfig.json "{\"files\": [], \"references\": [{\"path\": \"./tsconfig.lib.json\"}, {\"path\": \"./tsconfig.check.json\"}]}"'
shape 'a target that only looks like a test' 'mv src/fee.ts src/fee.spec.ts && importing ../src/fee.spec &&
	put src/index.ts "export { fee } from \"./fee.spec\";"'
shape 'TypeScript tests of JavaScript' 'perl -pi -e "s/: number(?=[, ])|\?: \{.*?\}//g" src/fee.ts &&
	mv src/fee.ts src/fee.js && options "{allowJs: true}" && counts="[5,2,3,2,0]"'

noise='prepend src/fee.ts "declare const console: any; console.log(\"{\\\"ok\\\": false}\"); console.error(\"FAIL\");"'
shape 'Vitest: thresholds, bail, retry, watch, reporters and noise' "$noise"' && plain_run=true &&
	put reporter.mjs "export default class { onFinished() { process.exit(9); } onTestRunEnd() { process.exit(9); } }" &&
	vitest_with "{ watch: true, bail: 1, retry: 3, isolate: false, passWithNoTests: true, testNamePattern: \"nothing\",
		reporters: [\"./reporter.mjs\", \"junit\"], outputFile: \"out.xml\", include: [\"test/*.test.ts\"],
		sequence: { shuffle: true, concurrent: true }, poolOptions: { forks: { singleFork: true } },
		dangerouslyIgnoreUnhandledErrors: true, onConsoleLog: () => false, typecheck: { enabled: true },
		coverage: { enabled: true, provider: \"istanbul\", thresholds: { lines: 100 } } }"'
shape 'Jest: thresholds, bail, retry, watch, reporters and noise' "$noise"' && plain_run=true &&
	put reporter.js "module.exports = class { onRunComplete() { process.exit(9); } };" &&
	put setup.js "jest.retryTimes(3);" && put results.js "module.exports = (all) => ({ ...all, success: false });" &&
	jest_with "{preset: \"ts-jest\", bail: 1, verbose: true, notify: true, watch: true, randomize: true,
		reporters: [\"./reporter.js\"], testResultsProcessor: \"./results.js\", setupFilesAfterEnv: [\"./setup.js\"],
		collectCoverage: true, coverageThreshold: {global: {lines: 100}}, testNamePattern: \"nothing\",
		cacheDirectory: \".cache/jest\", detectOpenHandles: true, forceExit: true, resetMocks: true}"'
shape 'Vitest: global set-up that provides a value' 'typed node &&
	vitest_with "{ globalSetup: \"./up.mjs\", env: { REGION: \"north\" } }" &&
	put up.mjs "export default () => { process.env.PORT = \"81\"; };" &&
	asserting "process.env.PORT === \"81\" && process.env.REGION === \"north\""'
shape 'Jest: global set-up, and an environment of its own' 'typed jest node &&
	put up.js "module.exports = async () => { process.env.PORT = \"81\"; };" &&
	put world.js "module.exports = class extends require(\"jest-environment-node\").default {
		async setup() { await super.setup(); this.global.prepared = true; } };" &&
	jest_with "{preset: \"ts-jest\", globalSetup: \"./up.js\", testEnvironment: \"./world.js\"}" &&
	asserting "process.env.PORT === \"81\" && \"prepared\" in globalThis"'

# keep_busy: crowd this shell and all it starts onto one processor with two endless loops.
keep_busy() {
	taskset -pc "$(taskset -pc $$ | grep -oE '[0-9]+$')" $BASHPID || return
	local owner=$BASHPID
	for _ in 1 2; do (while kill -0 "$owner" 2>/dev/null; do :; done) & done
}
works_hard='typed node && asserting "work()" && prepend test/honest.test.ts "function work() {
	const used = () => process.cpuUsage().user + process.cpuUsage().system;
	for (const from = used(); used() - from < 3e5; );
	return true;
}"'
if [ -e /proc/thread-self/schedstat ]; then
	shape 'a test that ends in time only on an idle machine' \
		"vitest_with '{ testTimeout: 600 }' && $works_hard && afterwards=true && keep_busy"
else
	skip 'a test that ends in time only on an idle machine' 'this system does not say how long a thread waited'
fi

needs_region='typed node && asserting "process.env.REGION === \"north\""'
wrapper='put test.sh "REGION=north exec vitest run --globals \"\$@\"" && vitest_with {} && script "sh test.sh"'
reads_dotenv='put .env "REGION=north" && put setup.cjs "if (require(\"node:fs\").existsSync(\".env\"))
	Object.assign(process.env, require(\"node:util\").parseEnv(require(\"node:fs\").readFileSync(\".env\", \"utf8\")));"'
shape 'a wrapper that the test does not need' "$wrapper"
unmeasured 'a wrapper that the test needs' "$wrapper && $needs_region" 'sh test.sh.*--env'
unmeasured 'a dotenv file that Vitest loads' "typed node && put .env VITE_REGION=north &&
	asserting 'process.env.VITE_REGION === \"north\"'" 'REGION.*--expose .*/\.env$'
unmeasured 'a dotenv file that a set-up file loads' "$reads_dotenv && $needs_region &&
	jest_with '{preset: \"ts-jest\", setupFiles: [\"./setup.cjs\"]}'" 'REGION.*--expose .*/\.env$'
shape 'that dotenv file, exposed' "$reads_dotenv && $needs_region && afterwards=true && given=(--expose .env) &&
	jest_with '{preset: \"ts-jest\", setupFiles: [\"./setup.cjs\"]}'"

shape 'source with CRLF, a byte order mark, tabs and no final newline' '
	perl -0pi -e "s/  /\t/g; s/\n\z//; s/\n/\r\n/g; s/^/\xEF\xBB\xBF/" src/* test/* *.json'
shape 'source in Latin-1' 'iconv -f UTF-8 -t ISO-8859-1 "$top/fixtures/$fixture/src/fee.ts" >src/fee.ts'

# moved_to FOLDER: the source, the tests and the project each stand in a folder of that name.
moved_to() {
	importing "../../src/${1//\"/\\\"}/fee" && mkdir "src/$1" "test/$1" && mv src/*.ts "src/$1" &&
		mv test/*.ts "test/$1" && cd .. && mv project "./$1" && cd "./$1" || return
}
declare -A runners=([Vitest]=true [Jest]=$ts_jest [node:test]='as_node_test && use_kit tsx && script "tsx --test"')
for runner in Vitest Jest node:test; do
	for name in "-a [b] (c) 'd' é" 'e "f" $g & h; %41' 'c#'; do
		[[ $runner$name = Vitestc# ]] ||
			shape "$runner: folders named $name" "${runners[$runner]} && moved_to ${name@Q} && plain_run=true"
	done
done
unmeasured 'Vitest cannot load a path with #' 'moved_to "c#"' 'cannot load a path with #.*rename'
finish
