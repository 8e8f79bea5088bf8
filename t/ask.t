#!/usr/bin/env bash
# sc-ask against a stand-in for a model server.
# shellcheck disable=SC2016
. "${0%/*}/lib.sh"

with_model() { "$top/t/tools/with-model.cjs" script.json "$@"; }

# ask SCRIPT [OPTION...]: put one prompt to the stand-in, and leave the record in ./out.
ask() {
	echo "$1" >script.json
	echo '{"id":"a","prompt":{"text":"say \"hi\""}}' | with_model sc-ask --worker @URL "${@:2}" >out
}

# fails_with SCRIPT PATTERN [OPTION...]
fails_with() {
	ask "$1" "${@:3}" &&
		holds ".answer == null and .stopped.reason == \"worker_failed\" and (.stopped.message | test(\"$2\"))" out
}

# configured FIELDS: ask through a worker of that configuration, named "local".
configured() {
	echo '{"replies":[{"content":"hi"}]}' >script.json
	mkdir -p config/sidecrew
	XDG_CONFIG_HOME=$PWD/config with_model bash -c '
		printf "\357\273\277{\"local\": {\"url\": \"%s/v1/\", %s}}\r\n" "$MODEL_URL" "$1" >config/sidecrew/workers.json
		echo "{\"prompt\":{\"text\":\"x\"}}" | sc-ask --worker local' - "$1" >out
}

check 'a request is repeatable, and the answer has its model and cost' '
	ask "{\"replies\":[{\"content\":\"hi\"}]}" --seed 7 &&
	holds ".answer == {text: \"hi\", cut: false, model: \"tiny\", usage: {prompt_tokens: 321, completion_tokens: 45}}" out &&
	tail -n 1 requests.ndjson >last &&
	holds ".key == null and .body == {model: \"tiny\", temperature: 0, seed: 7, max_tokens: 2048,
		messages: [{role: \"user\", content: \"say \\\"hi\\\"\"}]}" last
'
check 'among several models the user must choose' '
	fails_with "{\"models\":[\"a\",\"b\"]}" "a, b.*--model" &&
	rm requests.ndjson && ask "{\"models\":[\"a\",\"b\"]}" --model b &&
	holds ".body.model == \"b\"" requests.ndjson
'
check 'the full endpoint is a URL too' '
	ask "{\"replies\":[{\"content\":\"hi\"}]}" --worker @URL/v1/chat/completions && holds ".answer.text == \"hi\"" out
'
check 'each fault of the server has its remedy' '
	fails_with "{\"closed\":true}" "start the server" &&
	fails_with "{\"replies\":[{\"status\":500,\"raw\":\"{\\\"error\\\":{\\\"message\\\":\\\"boom\\\"}}\"}]}" "500 .boom.; see" &&
	fails_with "{\"replies\":[{\"status\":401}]}" "SIDECREW_API_KEY" &&
	fails_with "{\"replies\":[{\"raw\":\"<html>\"}]}" "OpenAI-compatible" &&
	fails_with "{\"replies\":[{\"raw\":\"{\\\"choices\\\":[]}\"}]}" "OpenAI-compatible"
'
check 'a prompt that does not fit is the fault of that task alone' '
	ask "{\"replies\":[{\"status\":400,\"raw\":\"exceed_context_size_error\"}]}" &&
	holds ".stopped.reason == \"too_large\"" out
'
check 'a server that stalls twice is not asked again' '
	echo "{\"replies\":[{\"stall\":true}]}" >script.json &&
	jq -nc "range(4) | {prompt: {text: \"x\"}}" | with_model sc-ask --worker @URL --model m --timeout 1 >out &&
	holds ".stopped.message | test(\"raise --timeout\")" out &&
	[ "$(wc -l <out)" -eq 4 ] && [ "$(wc -l <requests.ndjson)" -le 2 ]
'
check 'a redirect is not followed' '
	fails_with "{\"replies\":[{\"status\":307}]}" "redirects are not followed" &&
	holds ".decoy == false" requests.ndjson
'
check 'loopback is reached without the proxy' '
	echo "{\"replies\":[{\"content\":\"hi\"}]}" >script.json &&
	echo "{\"prompt\":{\"text\":\"x\"}}" |
		with_model bash -c "no_proxy= NO_PROXY= http_proxy=\$DECOY_URL sc-ask --worker \$MODEL_URL" >out &&
	holds ".answer.text == \"hi\"" out && holds ".decoy == false" requests.ndjson
'
check 'the key reaches the server and no record, even when it is echoed' '
	export SIDECREW_API_KEY=not-a-real-key &&
	fails_with "{\"replies\":[{\"status\":401,\"raw\":\"wrong key not-a-real-key\"}]}" "wrong key .key." &&
	ask "{\"replies\":[{\"content\":\"you sent not-a-real-key\"}]}" && holds ".answer.text == \"you sent [key]\"" out &&
	holds ".key == \"Bearer not-a-real-key\"" requests.ndjson
'
check 'a configured worker has its own model, key, limit and fields' '
	export OWN_KEY=own SIDECREW_API_KEY=other &&
	configured "\"model\": \"m\", \"api_key_env\": \"OWN_KEY\", \"max_tokens\": 99, \"request\": {\"cache_prompt\": false, \"seed\": null}" &&
	holds ".key == \"Bearer own\" and (.body | del(.messages)) == {model: \"m\", temperature: 0, max_tokens: 99, cache_prompt: false}" requests.ndjson
'
check 'a bad worker is one line and status 2' '
	exits_with 2 sc-ask --worker nobody 2>err && grep -q "workers.json" err &&
	exits_with 2 sc-ask --worker ftp://127.0.0.1 2>>err &&
	exits_with 2 sc-ask --worker http://me:secret@127.0.0.1 2>>err && ! grep secret err &&
	exits_with 2 configured "\"max_token\": 5" 2>>err && grep -q "unknown field .max_token." err &&
	exits_with 2 configured "\"max_tokens\": \"many\"" 2>>err &&
	[ "$(wc -l <err)" -eq 5 ]
'
finish
