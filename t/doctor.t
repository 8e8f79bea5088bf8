#!/usr/bin/env bash
# sidecrew doctor: each fault is found, alone, with its remedy.
. "${0%/*}/lib.sh"

# finds CHECK PATTERN: that check fails with such a detail, and no other fails.
finds() {
	exits_with 3 sidecrew doctor --json >../out && jq -c 'select(.ok == false)' ../out >../failed &&
		holds ".check == \"$1\" and (.detail | test(\"$2\"))" ../failed
}

check 'a sound project passes every check' '
	use_fixture partly-tested && sidecrew doctor --json >../out && holds ".ok" ../out &&
	[ "$(jq -r .check ../out | xargs)" = "jq parallel git bubblewrap jail project node compiler runner suite" ]
'
check 'a project without tests has no suite to pass' '
	use_fixture untested && sidecrew doctor >../out && grep "^- *suite .*no test files" ../out && grep "^ok *runner" ../out
'
check 'a Node outside the engines' '
	use_fixture untested && jq ".engines.node = \"^12 || ^14\"" "$top/fixtures/untested/package.json" >package.json &&
	finds node "outside the project.s engines"
'
check 'no node_modules' '
	use_fixture untested && rm node_modules && finds project "npm install" &&
	jq -c "select(.check == \"suite\")" ../out >../suite && holds ".ok == null" ../suite
'
check 'a runner configuration that throws' '
	use_fixture untested && echo "throw new Error(\"bad config\")" >vitest.config.js && finds runner "bad config"
'
check 'a suite that needs a variable, and the remedy' '
	use_fixture partly-tested && echo "if (!process.env.DATABASE) throw new Error(\"no database\");" >>src/numbers.ts &&
	export DATABASE=here && finds suite "no database.*--env" && sidecrew doctor --env DATABASE
'
check 'a broken jq and the wrong parallel are named, and doctor needs neither' '
	mkdir tools && printf "#!/bin/sh\nexit 1\n" >tools/jq && printf "#!/bin/sh\necho moreutils\n" >tools/parallel &&
	chmod +x tools/* && PATH=$PWD/tools:$PATH exits_with 3 sidecrew doctor >out &&
	grep "^FAILED *jq " out && grep "^FAILED *parallel .*is not GNU parallel" out && grep "^ok *jail" out
'
finish
