#!/usr/bin/env bash
# sc-ask against a stand-in for a model server.
# shellcheck disable=SC2016
. "${0%/*}/lib.sh"

with_model() { "$top/t/tools/with-model.cjs" script.json "$@"; }

# ask SCRIPT [OPTION...]: put one prompt to the stand-in, and leave the record in ./out.
ask() {
	echo "$1" >script.json
	echo '{"id":"a","prompt":{"text":"say \"hi\""}}' | with_model sc-ask --worker @URL --no-cache "${@:2}" >out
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

# script FILTER: the stand-in's script, from jq.
script() { jq -n "$1" >script.json; }

# prompts FILTER: records for the texts that jq gives.
prompts() { jq -nc "$1 | {prompt: {text: .}}"; }

completions() { grep -c '"messages"' requests.ndjson; }

# claude OPTION...: ask the worker "anthropic", which is the stand-in, for the records on stdin.
claude() {
	ANTHROPIC_API_KEY=not-a-real-key with_model bash -c \
		'ANTHROPIC_BASE_URL=$MODEL_URL exec sc-ask --worker anthropic --model claude "$@"' - "$@" >out
}

check 'a request is repeatable, and the answer has its model and cost' '
	ask "{\"replies\":[{\"content\":\"hi\"}]}" --seed 7 &&
	holds ".answer | .seconds > 0 and del(.seconds) == {text: \"hi\", cut: false, model: \"tiny\", revision: null, seed: 7,
		usage: {prompt_tokens: 3, completion_tokens: 45}, cached: false}" out &&
	tail -n 1 requests.ndjson >last &&
	holds ".key == null and .body == {model: \"tiny\", temperature: 0, seed: 7, max_tokens: 2048,
		messages: [{role: \"user\", content: \"say \\\"hi\\\"\"}]}" last
'
check 'among several models the user must choose' '
	fails_with "{\"models\":[\"a\",\"b\"]}" "a, b.*--model" &&
	rm requests.ndjson && ask "{\"models\":[\"a\",\"b\"]}" --model b &&
	tail -n 1 requests.ndjson >last && holds ".body.model == \"b\"" last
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
	[ "$(wc -l <out)" -eq 4 ] && [ "$(completions)" -le 2 ]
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
	tail -n 1 requests.ndjson >last &&
	holds ".key == \"Bearer own\" and (.body | del(.messages)) == {model: \"m\", temperature: 0, max_tokens: 99, cache_prompt: false}" last
'
check 'llama-server is told not to reuse a prompt, and a question may lower the limit' '
	script "{owner: \"llamacpp\"}" &&
	jq -nc "{prompt: {text: \"x\", max_tokens: (9, 9999)}}" | with_model sc-ask --worker @URL --model tiny --max-tokens 500 >out &&
	[ "$(jq -r ".body | values | .cache_prompt, .max_tokens" requests.ndjson | xargs)" = "false 9 false 500" ]
'
check 'an answer without usage, without a model, or broken off is no answer' '
	fails_with "{\"replies\":[{\"usage\":null}]}" "no token usage" &&
	fails_with "{\"replies\":[{\"usage\":{\"prompt_tokens\":0,\"completion_tokens\":4}}]}" "no token usage" &&
	fails_with "{\"replies\":[{\"usage\":{\"prompt_tokens\":4,\"completion_tokens\":0}}]}" "no token usage" &&
	fails_with "{\"models\":[]}" "which model answered" &&
	rm requests.ndjson && fails_with "{\"replies\":[{\"hangUp\":true}]}" "broke off" && [ "$(completions)" = 1 ]
'
check 'a prompt that the server cuts is noticed, and a frugal tokenizer is not blamed' '
	prompts "\"let it be; \" * 1200" >long &&
	for context in 2050 4096; do
		script "{context: $context}" && with_model sc-ask --worker @URL <long >out &&
		holds ".answer == null and (.stopped | .reason == \"too_large\" and (.message | test(\"cut the prompt to $context\")))" out || exit
	done &&
	script "{bytesPerToken: 7}" && with_model sc-ask --worker @URL <long >out && holds ".answer" out &&
	rm requests.ndjson && script "{bytesPerToken: 2}" && with_model sc-ask --worker @URL <long >out && [ "$(completions)" = 1 ]
'
check '429 and 5xx are tried twice more, after the pause that the server asks for' '
	ask "{\"replies\":[{\"status\":429,\"retryAfter\":\"2\"},{\"status\":529},{\"content\":\"hi\"}]}" --model m &&
	holds ".answer.text == \"hi\"" out && [ "$(jq -s ".[2].at - .[1].at >= 2000" requests.ndjson)" = true ] &&
	rm requests.ndjson && fails_with "{\"replies\":[{\"status\":500}]}" 500 && [ "$(completions)" = 3 ]
'
check 'a timeout, a bad request and a spent account are not tried again' '
	fails_with "{\"replies\":[{\"stall\":true}]}" "in time" --model m --timeout 1 && fails_with "{\"replies\":[{\"status\":400}]}" 400 &&
	fails_with "$(jq -n "{replies: [{status: 429, raw: {error: {details: {error_code: \"enforced_spend_limit_reached\"}}} | tojson}]}")" "spend limit" &&
	[ "$(completions)" -le 3 ]
'
check 'a server has one request in flight, whoever asks and however it is spelt' '
	script "{msPerToken: 3}" && prompts "\"a\", \"b\", \"c\"" >three &&
	with_model bash -c "for url in \$MODEL_URL \$MODEL_URL/v1 \${MODEL_URL/127.0.0.1/localhost}; do
		SIDECREW_DIR=\$PWD/\$RANDOM sc-ask --worker \$url --no-cache <three &
	done; wait" >out &&
	holds ".answer" out && [ "$(completions)" = 9 ] && holds ".beside == 0" requests.ndjson
'
check 'answers are cached by prompt, model, revision, seed and limit, and never without a seed' '
	export XDG_CONFIG_HOME=$PWD SIDECREW_DIR=$PWD/state && mkdir sidecrew && script "{}" &&
	cat >asks <<-"END" &&
		# cached FIELDS PROMPT [OPTION...]
		cached() {
			jq -n "{w: ({url: env.MODEL_URL, revision: \"1\"} + $1)}" >sidecrew/workers.json
			jq -nc "{prompt: ({text: \"x\"} + $2)}" | sc-ask --worker w "${@:3}" | jq .answer.cached
		}
		cached {} {}; cached {} {}
		cached {} "{text: \"y\"}"; cached {} "{max_tokens: 5}"; cached {} {} --seed 2; cached {} {} --model other
		cached "{revision: \"2\"}" {}; cached {} {} --no-cache
		cached "{request: {seed: null}}" {}; cached "{request: {seed: null}}" {}
	END
	[ "$(with_model bash asks | xargs)" = "false true false false false false false false false false" ] && [ "$(completions)" = 9 ]
'
check 'an answer that the context cut short is not cached' '
	script "{replies: [{finish: \"length\"}]}" &&
	jq -nc "{prompt: {text: \"x\", max_tokens: (99, 99, 45, 45)}}" | with_model sc-ask --worker @URL >out &&
	[ "$(jq .answer.cached out | xargs)" = "false false false true" ]
'
check 'Anthropic gets its own headers and no sampling fields, and nothing is cached' '
	script "{replies: [{content: \"hi not-a-real-key\", usage: {input_tokens: 5, cache_read_input_tokens: 7,
		cache_creation_input_tokens: null, output_tokens: 3}}, {content: \"h\", finish: \"max_tokens\"},
		{status: 400, raw: \"prompt is too long\"}]}" &&
	prompts "\"x\", \"x\", \"x\"" | claude --max-spend 5 &&
	holds ".url == \"/v1/messages\" and .key == \"not-a-real-key\" and .version == \"2023-06-01\" and
		.body == {model: \"claude\", max_tokens: 8192, messages: [{role: \"user\", content: \"x\"}]}" requests.ndjson &&
	jq -sc . out >all && holds "(.[0].answer | del(.seconds)) == {text: \"hi [key]\", cut: false, model: \"claude\", revision: null,
		seed: null, usage: {prompt_tokens: 12, completion_tokens: 3}, cached: false} and
		.[1].answer.cut and .[2].stopped.reason == \"too_large\"" all
'
check 'Anthropic needs a model, a cap and a key' '
	export ANTHROPIC_BASE_URL=http://127.0.0.1:9 &&
	exits_with 2 sc-ask --worker anthropic 2>err && grep -q -- --model err &&
	exits_with 2 sc-ask --worker anthropic --model m 2>err && grep -q -- --max-spend err &&
	for cap in 0 -1 1,5 inf nan ""; do
		exits_with 2 sc-ask --worker anthropic --model m --max-spend="$cap" 2>err && grep -q "above 0" err || exit
	done &&
	exits_with 2 sc-ask --worker anthropic --model m --max-spend 1 2>err && grep -q ANTHROPIC_API_KEY err
'
# At the assumed prices one of these answers costs $0.30, and may cost $0.62.
check 'the cap holds across the processes of a run; a refusal is free and a stall is not' '
	export SIDECREW_RUN=$PWD && script "{replies: [{status: 400}, {usage: {input_tokens: 1, output_tokens: 4000}}]}" &&
	prompts "\"x\", \"x\"" | claude --max-spend 1 && holds ".dollars * 100 | round == 30" spent.json &&
	script "{replies: [{stall: true}]}" && prompts "\"x\"" | claude --max-spend 1 --timeout 1 &&
	rm requests.ndjson && prompts "\"x\"" | claude --max-spend 1 &&
	holds ".stopped.message | test(\"0.92 is spent.*higher --max-spend\")" out && [ ! -e requests.ndjson ]
'
check 'the cap of sidecrew test reaches the request' '
	script "{}" && (use_fixture one-function) &&
	exits_with 3 with_model sidecrew -C project test src --ignore-existing --worker @URL --max-spend 0.01 --json >out &&
	holds ".verdict.message | test(\"cap of .0.01\")" out && [ "$(completions)" = 0 ]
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
