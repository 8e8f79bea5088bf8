#!/usr/bin/env bash
# sidecrew models, serve and bench, against stand-ins for the hub and for the servers.
# shellcheck disable=SC2016
. "${0%/*}/lib.sh"

with_model() { "$top/t/tools/with-model.cjs" script.json "$@"; }
pull() { "$top/t/tools/with-hub.cjs" hub sidecrew models pull "$@"; }
script() { jq -n "$1" >script.json; }
ask() { echo '{"prompt":{"text":"x"}}' | sc-ask "$@" >out; }

# entry NAME: leave what `models` says of it in ./entry.
entry() { sidecrew models --json | jq -c --arg name "$1" 'select(.name == $name)' >entry; }

# refused STATUS PATTERN COMMAND...
refused() {
	exits_with "$1" "${@:3}" 2>err && cat err && tail -n 1 err | grep -q -- "$2"
}

# machine [PROGRAM...]: a home of its own, with stand-ins for those servers and no real ones.
machine() {
	local program
	export HOME=$PWD SIDECREW_DIR=$PWD/state SIDECREW_SPARE_MB=0
	mkdir hub bin && seq 2000 >hub/m-q4_k_m.gguf && echo weights >tiny.gguf && script '{replies: [{content: "hi"}]}'
	for program; do ln -s "$top/t/tools/model-server" "bin/$program"; done
	ln -s "$(command -v node)" "$(command -v jq)" bin
	PATH=$PWD/bin:${PATH%%:*}:$top/bin:/usr/bin:/bin
	trap 'sidecrew serve --stop' EXIT
}

check 'the list has one default, free licences, and whole pins or none' '
	machine && sidecrew models --json >all &&
	holds "(.licence | IN(\"Apache-2.0\", \"MIT\")) and .memory_mb > 0 and .state == \"absent\" and
		if .revision then all(.files[]; .size > 0 and (.sha256 | length) == 64) else .files == null and .match != null end" all &&
	[ "$(jq -r "select(.default).repo" all)" = Qwen/Qwen2.5-Coder-7B-Instruct-GGUF ] &&
	sidecrew models | grep -E "^smollm2-135m +Apache-2.0 .* yes +12fd25f7 +absent" &&
	SIDECREW_SPARE_MB=99999999 sidecrew models --json >all && holds ".fits == false" all
'
check 'a first pull pins, in the standard cache; later ones hold to the pin' '
	machine && echo other >hub/m-q8_0.gguf && echo part >hub/m-q4_k_m-00001-of-00002.gguf && pull && entry qwen2.5-coder-7b &&
	holds ".state == \"pulled\" and .files == [{path: \"m-q4_k_m.gguf\", size: 8893, sha256: \"$(sha256sum <hub/m-q4_k_m.gguf | cut -c1-64)\"}]" entry &&
	file=.cache/huggingface/hub/models--Qwen--Qwen2.5-Coder-7B-Instruct-GGUF/snapshots/$(jq -r .revision entry)/m-q4_k_m.gguf &&
	[ -L "$file" ] && cmp "$file" hub/m-q4_k_m.gguf && pull && [ "$(grep -c "" downloads)" = 1 ] &&
	echo damage >>"$file" && refused 2 "has changed since it was pinned" sidecrew serve && pull && cmp "$file" hub/m-q4_k_m.gguf &&
	rm "$file" && seq 2000 | tr 1 2 >hub/m-q4_k_m.gguf && refused 3 "does not match" pull && [ ! -e "$file" ]
'
check 'a download goes on from where it broke, or starts again if the hub cannot' '
	machine && export HF_HOME=$PWD/hf &&
	HUB_FAULT=hang-up refused 3 "pull again" pull && pull && [ "$(cut -d" " -f2 downloads | xargs)" = "0 4446" ] &&
	cmp hf/hub/*/blobs/* hub/m-q4_k_m.gguf && rm -r hf &&
	HUB_FAULT=hang-up refused 3 "pull again" pull && HUB_FAULT=no-ranges pull && cmp hf/hub/*/blobs/* hub/m-q4_k_m.gguf
'
check 'a download that is corrupt or refused pins nothing' '
	machine && HUB_FAULT=corrupt refused 3 "does not match" pull && HUB_FAULT=forbidden refused 3 "HTTP 403" pull &&
	mv hub/* hub/m.bin && refused 3 "expected files" pull && entry qwen2.5-coder-7b && holds ".revision == null" entry &&
	refused 3 "model.safetensors. does not match" pull smollm2-135m
'
check 'a served model is a worker, by its name or as local, until it is stopped' '
	machine llama-server && rm hub/* && echo a >hub/m-q4_k_m-00001-of-00002.gguf && echo b >hub/m-q4_k_m-00002-of-00002.gguf &&
	name=qwen2.5-coder-0.5b && script "{models: [\"$name\"], replies: [{content: \"hi\"}]}" &&
	refused 2 "models pull $name" sidecrew serve $name && pull $name && sidecrew serve $name --threads 3 --json >served &&
	grep -E "00001-of-00002.gguf --alias $name --parallel 1 --ctx-size 8192 --threads 3 --host 127.0.0.1 --port" launched &&
	sidecrew serve $name --json | cmp - served && refused 2 "serve --stop" sidecrew serve tiny.gguf &&
	entry $name && holds ".state == \"served\" and (.files | length) == 2" entry &&
	SIDECREW_API_KEY=not-a-real-key SIDECREW_DIR=$PWD/elsewhere ask --worker local && ask --worker $name &&
	holds ".answer | .text == \"hi\" and .model == \"$name\" and .revision == $(jq .revision entry)" out &&
	holds ".key == null and .body.cache_prompt == false" requests.ndjson &&
	refused 2 "no worker is named" ask --worker qwen2.5-coder-7b && refused 2 "leave out --model" ask --worker local --model other &&
	sidecrew serve --stop && ! ps -o stat= -p "$(jq .pid served)" | grep -v Z && refused 2 "sidecrew serve" ask --worker local
'
check 'a local file is served once it is pinned, and not after it changes' '
	machine llama-server && refused 2 "is not pinned.*--allow-unpinned" sidecrew serve tiny.gguf && [ ! -e launched ] &&
	sidecrew models pull tiny.gguf && sidecrew serve tiny && ask --worker tiny &&
	holds ".answer.revision == \"$(sha256sum <tiny.gguf | cut -c1-64)\"" out && sidecrew serve --stop &&
	echo other >tiny.gguf && refused 2 "has changed" sidecrew serve tiny && refused 2 "has changed" sidecrew serve tiny.gguf &&
	sidecrew serve tiny.gguf --allow-unpinned && ask --worker tiny && holds ".answer.cached == false" out &&
	sidecrew serve --stop && put folder/config.json && refused 2 "is not pinned" sidecrew serve folder
'
check 'serve is ready only after a token, and leaves nothing if none comes' '
	machine llama-server && sidecrew models pull tiny.gguf &&
	script "{replies: [{status: 503}, {status: 503}, {status: 503}, {content: \"hi\"}]}" &&
	sidecrew serve tiny --json >served && [ "$(grep -c "" requests.ndjson)" = 4 ] &&
	kill -KILL -- "-$(jq .pid served)" && script "{replies: [{usage: null}]}" && sidecrew serve --stop &&
	refused 3 "no token" sidecrew serve tiny && sidecrew serve --stop | grep "No model" &&
	rm script.json && refused 3 "failed to load model.*server.log" sidecrew serve tiny &&
	script {} && refused 2 "another --port" with_model bash -c "sidecrew serve tiny --port \${MODEL_URL##*:}"
'
check 'a model that does not fit is refused, or waited for' '
	machine llama-server && sidecrew models pull tiny.gguf &&
	SIDECREW_SPARE_MB=99999999 refused 3 "needs 512 MB" sidecrew serve tiny --wait &&
	total=$(node -p "Math.floor(Math.min(os.totalmem(), process.constrainedMemory?.() || Infinity) / 2 ** 20)") &&
	export SIDECREW_SPARE_MB=$((total - 512)) && refused 3 "give --wait" sidecrew serve tiny &&
	mkfifo said && { sidecrew serve tiny --wait 2>said & } && head -n 1 said | grep waiting && kill $! && [ ! -e launched ]
'
check 'safetensors go to mlx_lm.server, or are converted once' '
	machine mlx_lm.server && rm hub/* && echo {} >hub/config.json && echo w >hub/model.safetensors &&
	pull qwen2.5-coder-7b-mlx && entry qwen2.5-coder-7b-mlx && holds "[.files[].sha256 | length] == [64, 64]" entry &&
	sidecrew models pull ./hub && script "{models: [\"default_model\"]}" && sidecrew serve hub && ask --worker local &&
	grep "^mlx_lm.server --model $PWD/hub --host" launched && holds ".answer.model == \"hub\"" out &&
	holds ".body.model == \"default_model\"" requests.ndjson && sidecrew serve --stop &&
	mv bin/mlx_lm.server bin/llama-server && refused 3 convert_hf_to_gguf.py sidecrew serve hub &&
	put bin/convert_hf_to_gguf.py "$(printf "#!/bin/sh\necho >\"\$5\"")" && chmod +x bin/convert* &&
	sidecrew serve hub && sidecrew serve --stop && rm bin/convert* && sidecrew serve hub && grep "converted/.*gguf" launched
'
check 'bench sets a baseline, against which a run notes slow answers' '
	machine && cat >asks <<-"END" &&
		mkdir -p .config/sidecrew && jq -n "{w: {url: env.MODEL_URL, revision: \"1\"}}" >.config/sidecrew/workers.json
		[ "$1" != bench ] || exec sidecrew bench --worker w --json
		echo "{\"prompt\":{\"text\":\"x\"}}" | SIDECREW_RUN=$PWD sc-ask --worker w --no-cache
	END
	script "{msPerToken: 15}" && with_model bash asks bench >out && holds ".model == \"tiny\" and .reading > .writing and .writing > 0" out &&
	script "{msPerToken: 60}" && echo "{\"since\":5}" >slow.json && with_model bash asks && holds ".since == 5 and .until > 1e9" slow.json &&
	script {} && with_model bash asks && [ ! -e slow.json ]
'
check 'bench --determinism asks five times, past the cache' '
	machine && with_model sidecrew bench --determinism --worker @URL | grep "same answer 5 times" &&
	[ "$(jq -s "map(.body | values) | length, (unique | length)" requests.ndjson | xargs)" = "5 1" ] &&
	script "{replies: [(\"a\", \"a\", \"a\", \"a\", \"b\") | {content: .}]}" &&
	exits_with 1 with_model sidecrew bench --determinism --worker @URL --json >out && holds ".distinct == 2" out
'
check 'bad usage gets one line' '
	machine && cp tiny.gguf local.gguf &&
	for arguments in "models frob" "models pull nothing" "models pull hub" "models pull a b" "models pull local.gguf" \
		"serve --port 70000" "serve --context 0" "serve --threads x" "serve --stop tiny" bench "bench x"; do
		exits_with 2 sidecrew $arguments 2>err && cat err && [ "$(grep -c "" err)" = 1 ] || exit
	done && refused 3 "install the package .llama.cpp." sidecrew serve tiny.gguf --allow-unpinned
'
finish
