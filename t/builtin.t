#!/usr/bin/env bash
# The builtin worker reaches each kind of function, and the gate accepts what it writes.
. "${0%/*}/lib.sh"

records=$scratch/records

# catches FUNCTION [TEXT...]: its test survives, scores 0.8 or more, and holds each text.
catches() {
	local text
	jq -c --arg name "$1" 'select(.task.function == $name)' "$records" >one &&
		holds '.verdict.outcome == "survived" and .mutation.score >= 0.8' one || return
	jq -r '.candidate.files[0].text' one >text
	for text in "${@:2}"; do grep -qF -- "$text" text || { echo "not in the test: $text" && cat text && return 1; }; done
}

check 'one run, with no model' '
	use_fixture hard-to-call && sidecrew test src --ignore-existing -j 1 --json >"$records"
'
check 'callbacks, generics, iterables and maps' 'catches countBy "new Map("'
check 'rest parameters and typed arrays' 'catches checksum "new Uint8Array("'
check 'the bytes with which a format begins' 'catches isJpeg "[255, 216"'
check 'untyped JavaScript, by how it uses its arguments' 'catches initials "names: ["'
check 'the methods of what a function returns' 'catches counter ".advance()"'
check 'mapped types, and comparisons with what is worked out' 'catches discount "-vip" "quantity: 47"'
check 'strings that match a regular expression, even one that is put together' 'catches isPlate && catches area'
check 'changed arguments, and calls to callbacks' 'catches drain "expect(queue)" "expect(send"'
check 'an instance as an argument, and a getter after the call' 'catches Wallet.deposit "Money.of(" isRich'
check 'an instance that only another function can look into' 'catches mark "lastMark(tally)"'
check 'calls that lead up to a getter' 'catches Wallet.isRich "Money.of(500)"'
check 'arguments from the existing suite' 'catches isSealed "open sesame"'
check 'injected dependencies' 'catches Welcomer.welcome "expect(send).toHaveBeenCalledWith(" rejects'
check 'the clock' 'catches isExpired "useFakeTimers({ now:"'
check 'a date whose age is compared' 'catches isRecent 2023-12-01T12:00:00Z'
check 'timers, on both sides of a delay' 'catches sleep advanceTimersByTimeAsync'
check 'randomness' 'catches roll "spyOn(Math, \"random\")" && catches newId "spyOn(crypto, \"randomUUID\")"'
check 'the network' 'catches stars "spyOn(globalThis, \"fetch\")" "status: 404"'
check 'a variable that the module keeps' 'catches nextTicket T1'
check 'an export that a factory made' 'catches toCents'
check 'a private function, through an export' 'catches shout "greet("'
check 'what it cannot pin is skipped, with the cause' '
	jq -c "select(.task.function == \"noise\")" "$records" >one &&
	holds ".verdict | .reason == \"worker_declined\" and (.message | test(\"something else each time\"))" one
'
finish
