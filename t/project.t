#!/usr/bin/env bash
# What is learnt of a project from its files: its root, runner, test script, links and imports.
# shellcheck disable=SC2016
. "${0%/*}/lib.sh"

# installed FOLDER NAME...: packages that are only looked at, never run.
installed() {
	local folder=$1 name
	shift
	for name; do put "$folder/node_modules/$name/package.json" '{"version":"1.2.3"}' || return; done
}

# with_scripts JSON: a project in this folder with both runners and these scripts.
with_scripts() {
	installed . jest vitest && put package.json "{\"name\":\"p\",\"scripts\":$1}"
}

# shows FILTER ARGUMENT...
shows() {
	local filter=$1
	shift
	show-project "$@" >"$scratch/shown" && holds "$filter" "$scratch/shown"
}

# script_gives SCRIPT FILTER
script_gives() {
	with_scripts "$(jq -n --arg test "$1" '{$test}')" && shows "$2" .
}

# refused PATTERN PATH
refused() {
	exits_with 3 show-project "$2" 2>"$scratch/said" && cat "$scratch/said" &&
		[ "$(wc -l <"$scratch/said")" -eq 1 ] && grep -q "$1" "$scratch/said"
}

monorepo() {
	put package.json '{"name":"top","workspaces":["packages/*"],"devDependencies":{"vitest":"1"}}' &&
		installed . vitest typescript && mkdir node_modules/@my &&
		put packages/a/package.json '{"name":"@my/a","scripts":{"test":"vitest"}}' &&
		put packages/a/src/a.ts && put packages/b/src/index.ts && put packages/b/src/deep/x.ts &&
		put packages/b/package.json '{"name":"@my/b","exports":{
			".":{"types":"./dist/index.d.ts","default":"./dist/index.js"},"./*":"./src/deep/*.ts"}}' &&
		ln -s ../../packages/b node_modules/@my/b
}

check 'each missing thing gets one line with its remedy' '
	refused "check the path" nothing &&
	mkdir p && cd p && refused "no package.json" . &&
	put package.json "{" && refused "package.json.*mend" . &&
	put package.json "{\"scripts\":{\"test\":\"mocha\"}}" && refused "no test runner.*add -D vitest" . &&
	put package.json "{\"scripts\":{\"test\":\"jest\"}}" && refused "no node_modules.*npm install" . &&
	put pnpm-lock.yaml && installed . other && refused "jest is not installed.*pnpm install" . &&
	put .pnp.cjs && refused "Plug.*nodeLinker" .
'
check 'no node on the PATH' '
	with_scripts "{\"test\":\"jest\"}" && program=$(command -v show-project) &&
	exits_with 3 env PATH=/nowhere "$program" . 2>said && grep -q "cannot find node.*install" said
'
check 'the real Node is found behind a version manager' '
	real=$(node -p process.execPath) && with_scripts "{\"test\":\"jest\"}" &&
	put shims/node "#!/bin/sh
exec \"$real\" \"\$@\"" && chmod +x shims/node &&
	PATH=$PWD/shims:$PATH shows ".node == \"$real\"" .
'
check 'with no script, the runner comes from its config or the dependencies' '
	installed . jest vitest && put package.json "{\"devDependencies\":{\"jest\":\"1\"}}" &&
	shows ".runner == \"jest\" and .runner_version == \"1.2.3\" and .language == \"javascript\"" . &&
	put vitest.config.mts && put tsconfig.json &&
	shows ".runner == \"vitest\" and .language == \"typescript\" and .unreproduced == null" .
'
check 'package.json may have a byte order mark and CRLF' '
	installed . jest && printf "\357\273\277{\r\n\"scripts\":{\"test\":\"jest\"}}\r\n" >package.json &&
	shows ".runner == \"jest\"" .
'

check 'variables of the test script are kept' '
	script_gives "TZ=UTC jest" ".env == [\"TZ=UTC\"]" &&
	script_gives "cross-env A=\"b c\" env B=\${A}d npx vitest run" ".env == [\"A=b c\", \"B=b cd\"]" &&
	script_gives "export A=1; B=2 eslint . && jest 2>&1 | tee log" ".env == [\"A=1\"] and .unreproduced == null" &&
	script_gives "NODE_OPTIONS=\"\$NODE_OPTIONS --max_old_space_size=3000\" jest" \
		".env == [\"NODE_OPTIONS= --max_old_space_size=3000\"] and .heap_mb == 3000 and .unreproduced == null"
'
check 'only the options that change how a test runs are kept' '
	script_gives "vitest run src -c a.ts --coverage --bail 1 --reporter dot --globals -t x --pool=forks --watch" \
		".runner_args == [\"--config=a.ts\", \"--globals\", \"--pool=forks\"]" &&
	script_gives "jest --ci --root-dir lib --setupFiles a b -i --testPathPattern x --env=jsdom" \
		".runner_args == [\"--rootDir=lib\", \"--setupFiles=a\", \"--setupFiles=b\", \"--env=jsdom\"]"
'
check 'scripts that call scripts are followed' '
	with_scripts "{\"test\":\"npm run lint && A=1 npm run -s unit -- --config x.js\",
		\"lint\":\"tsc --noEmit\",\"unit\":\"B=2 yarn jest\"}" &&
	shows ".env == [\"A=1\", \"B=2\"] and .runner_args == [\"--config=x.js\"] and .unreproduced == null" . &&
	with_scripts "{\"test\":\"run-s test:*\",\"test:types\":\"tsc\",\"test:all\":\"pnpm exec vitest --dom\"}" &&
	shows ".runner_args == [\"--dom\"] and .unreproduced == null" . &&
	with_scripts "{\"test\":\"npm test && npm test && npm test\"}" && refused "no test runner" .
'
check 'what the script gives Node is kept' '
	script_gives "node --experimental-vm-modules node_modules/jest/bin/jest.js --verbose" \
		".runner == \"jest\" and .node_args == [\"--experimental-vm-modules\"]" &&
	script_gives "c8 -r text node --import tsx --test-reporter spec -r ./a.js --test test/*.ts" \
		".runner == \"node\" and .node_args == [\"--import=tsx\", \"--require=./a.js\"] and .unreproduced == null" &&
	script_gives "tsx --test" ".node_args == [\"--import=tsx\"]"
'
check 'dotenv files are read as their tool reads them' '
	printf "\357\273\277# note\r\nexport A=file # why\r\nB=\"x # \\\\ny\"\r\nC=\$A" >.env.test && put .env D=1 &&
	script_gives "A=mine dotenv -e .env.test -- jest" ".env == [\"A=mine\", \"B=x # \\ny\", \"C=mine\"]" &&
	script_gives "A=mine env-cmd -f .env.test jest" ".env[0] == \"A=file\" and .env[2] == \"C=\$A\"" &&
	script_gives "dotenv -c test -- vitest" ".env | length == 4" &&
	script_gives "node --env-file=.env --test" ".env == [\"D=1\"] and .node_args == []" &&
	script_gives "jest --setupFiles dotenv/config" ".env == [\"D=1\"]"
'
check 'a wrapper that cannot be reproduced is named' '
	put secret.env KEY=1 && mkdir p && cd p && put jest.config.js &&
	script_gives "./scripts/test.sh" ".runner == \"jest\" and .unreproduced == \"\`./scripts/test.sh\`\"" &&
	script_gives "with-db -- jest -c x" ".runner_args == [\"--config=x\"] and .unreproduced" &&
	script_gives "prisma generate && jest" ".unreproduced == \"\`prisma generate\`\"" &&
	script_gives "A=\$(date) jest" ".unreproduced" &&
	script_gives "A=\$HOME jest" ".env == [] and .unreproduced" &&
	script_gives "dotenv -e ../secret.env jest" ".env == [] and .unreproduced"
'

check 'in a workspace, the root is the package that runs the tests' '
	monorepo && shows ".root == \"$PWD/packages/a\" and .workspace == \"$PWD\"" packages/a/src/a.ts &&
	shows ".root == \"$PWD/packages/b\" and .runner == \"vitest\"" packages/b/src &&
	put vitest.config.ts && shows ".root == \"$PWD\"" packages/b/src &&
	put packages/a/src/package.json "{\"type\":\"module\"}" && shows ".root == \"$PWD/packages/a\"" packages/a/src
'
check 'a tsconfig that is extended above the package widens the workspace' '
	put base.json {} && mkdir p && cd p && with_scripts "{\"test\":\"jest\"}" &&
	put tsconfig.json "{\"extends\":\"../base\"}" && shows ".workspace == \"${PWD%/*}\"" .
'
check 'the real folders behind links are readable, but never the home folder' '
	installed store jest && put linked/package.json {} && installed linked dep && put p/package.json "{\"jest\":{}}" &&
	ln -s ../store/node_modules p/node_modules && ln -s ../../linked store/node_modules/linked &&
	echo {} >"$HOME/package.json" && ln -s "$HOME" store/node_modules/home && ln -s / store/node_modules/all &&
	shows ".read_only | map(select(startswith(\"$scratch\") or . == \"/\")) ==
		[\"$PWD/store/node_modules\", \"$PWD/linked\"]" p && rm "$HOME/package.json"
'
check 'no path leads out of the workspace' '
	monorepo && ln -s /etc packages/a/out && ln -s /nowhere packages/a/dangling &&
	shows "all(. != null)" packages/a path src/new/x.ts ../b/src/index.ts "./-a b#.ts" &&
	shows "all(. == null)" packages/a path "" /etc/passwd ../../../x out/x dangling out/../x .git/config \
		../../node_modules/@my/b/x.ts
'

check 'imports resolve to source' '
	with_scripts "{\"test\":\"jest\"}" && put src/a.ts && put src/a.js && put src/m.mts && put src/dir/index.tsx &&
	put src/v1.2.js && put src/types.d.ts &&
	shows ". == [\"src/a.ts\", \"src/a.ts\", \"src/m.mts\", \"src/dir/index.tsx\", \"src/v1.2.js\", null, null, null, null]" \
		. resolve src/b.ts ./a ./a.js ./m.mjs ./dir ./v1.2 ./types ./gone jest node:fs
'
check 'paths and baseUrl are followed through extends' '
	with_scripts "{\"test\":\"jest\"}" && put src/a.ts && put src/special/a.ts &&
	put config/base.json "{ // why
		\"compilerOptions\": {\"paths\": {\"#x/*\": [\"../no/*\", \"../src/*\"], \"#x/s/*\": [\"../src/special/*\"],},}, /* \" */ }" &&
	put tsconfig.json "{\"extends\":[\"./config/base.json\", \"./tsconfig.json\"]}" &&
	shows ". == [\"src/a.ts\", \"src/special/a.ts\", null]" . resolve src/b.ts "#x/a" "#x/s/a.js" "#x/gone" &&
	put tsconfig.json "{\"compilerOptions\":{\"baseUrl\":\"src/special\"}}" &&
	shows ". == [\"src/special/a.ts\"]" . resolve src/b.ts a
'
check 'a name that no package has is taken for an alias of the runner' '
	with_scripts "{\"test\":\"jest\"}" && put src/a.js && put src/lib/b.js && put app/ui/parts/c/index.jsx &&
	put app/ui/superseded/parts/c.js && put src/util.js && put src/jest.js &&
	shows ". == [\"src/a.js\", \"src/lib/b.js\", \"src/lib/b.js\", \"app/ui/parts/c/index.jsx\", \"src/a.js\", null, null, null]" \
		. resolve src/z.js @/a @lib/b.js "\$lib/b" "#parts/c" a util jest @lib/gone
'
check 'workspace packages and subpath imports resolve by name' '
	monorepo && put packages/a/package.json "{\"scripts\":{\"test\":\"vitest\"},\"imports\":{\"#*\":\"./src/*.js\"}}" &&
	shows ". == [\"../b/src/index.ts\", \"../b/src/deep/x.ts\", \"src/a.ts\", null]" \
		packages/a resolve src/c.ts @my/b @my/b/x "#a" vitest
'
check 'the tsconfig of a test is the one that includes it, else that of its target' '
	with_scripts "{\"test\":\"jest\"}" &&
	put tsconfig.json "{\"files\":[],\"references\":[{\"path\":\"./tsconfig.app.json\"},{\"path\":\"e2e\"}]}" &&
	put tsconfig.app.json "{\"include\":[\"src\"],\"exclude\":[\"**/*.spec.ts\"]}" && put e2e/tsconfig.json {} &&
	put tsconfig.spec.json "{\"include\":[\"src/**/*.spec.ts\"]}" &&
	shows ". == [\"tsconfig.app.json\", \"tsconfig.spec.json\", \"e2e/tsconfig.json\", \"tsconfig.app.json\"]" \
		. tsconfig src/a.ts src/a.ts src/a.spec.ts e2e/a.test.ts test/a.test.ts
'

check 'test files are known by name' '
	with_scripts "{\"test\":\"jest\"}" &&
	shows "all(. != null)" . is-test a.test.ts src/a.spec.tsx a.e2e-spec.ts __tests__/a.js test/test-a.mjs a_test.cjs &&
	shows "all(. == null)" . is-test latest.ts src/contest/a.ts inspect.ts test/helper.ts src/api-spec.ts src/spec.ts
'
check 'files are listed with git or without, and a repository cannot make git run a program' '
	with_scripts "{\"test\":\"jest\"}" && put "src/-é [a].ts" && put src/build/b.js && put src/t.d.ts &&
	put dist/a.js && put .cache/c.js && put README.md && ln -s / src/loop &&
	shows ". == [\"src/-é [a].ts\", \"src/build/b.js\"]" . files &&
	git init -q && put .gitignore "build
.cache" && put hook "#!/bin/sh
touch \"$PWD/ran\"" && chmod +x hook && git add src && git config core.fsmonitor "$PWD/hook" &&
	shows ". == [\"src/-é [a].ts\"]" . files && [ ! -e ran ]
'
check 'a fingerprint names what was added, changed and removed' '
	mkdir p && cd p && monorepo && show-project packages/a fingerprint >../before &&
	shows ". == []" packages/a fingerprint ../before &&
	put packages/a/src/a.ts changed && put packages/a/new.txt && rm packages/b/src/index.ts &&
	shows ". == [\"../b/src/index.ts\", \"new.txt\", \"src/a.ts\"]" packages/a fingerprint ../before
'
finish
