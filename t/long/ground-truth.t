#!/usr/bin/env bash
# The engine against ground truth: mutants are written into the source by hand, one at a time, and
# the project's own test script must say what the engine did. SEED picks the sample; ONLY=REGEX picks
# checks by name. t/mutate.t has a small version.
# shellcheck source=t/long/kits.sh
. "${0%/*}/kits.sh"
. "${0%/*}/../lib.sh"
# shellcheck source=t/shapes.sh
. "${0%/*}/../shapes.sh"

all=1000
sample=${SAMPLE:-12}
HANG_S=120

# agrees NAME COUNT SETUP: SETUP makes a project, goes there, and names its tests in $tests.
agrees() {
	[[ $1 =~ ${ONLY-} ]] || return 0
	check "$1" "tests=(test) && { $3
		} && { verify_tests; holds .mutation \"\$scratch/records\"; } &&
		agrees_with_plain_runner \"\$scratch/records\" $2 ${SEED:-1}"
	tail -n 1 "$scratch/log" | sed 's/^/# /'
}

# in_corpus NAME TEST...
in_corpus() {
	mkdir project && find "$CORPUS/$1" -mindepth 1 -maxdepth 1 ! -name node_modules -exec cp -R {} project \; &&
		ln -s "$CORPUS/$1/node_modules" project/node_modules && cd project && tests=("${@:2}")
}

agrees 'one function, Vitest' $all 'use_fixture one-function && tests=(test/honest.test.ts)'
agrees 'pitfalls, Vitest' $all 'use_fixture pitfalls'
agrees 'pitfalls, ts-jest' "$sample" 'use_fixture pitfalls && typed jest node &&
	jest_with "{preset: \"ts-jest\"}"'
agrees 'a React component' $all 'use_fixture react-component && as_vite_app && tests=(test/honest.test.tsx)'
agrees 'a NestJS service' $all 'use_fixture nest-service && use_kit jest-30 && tests=(src/honest.spec.ts)'

while read -r project test; do
	if [ -d "${CORPUS-}/$project" ]; then
		agrees "$project" "$sample" "in_corpus $project $test"
	else
		skip "$project" 'no corpus; run make test-long'
	fi
done <<'END'
atproto-common tests/util.test.ts
date-utils src/index.spec.ts
nestjs-sentry lib/__tests__/sentry.service.spec.ts
tldraw-utils src/lib/string.test.ts
zod src/v4/core/tests/locales/en.test.ts
END
finish
