#!/usr/bin/env bash
# What jailed code can and cannot do, in both views, as root and as an ordinary user.
# Everything that it reaches for is made here, and every hog stops by itself.
. "${0%/*}/lib.sh"

if [ "${SIDECREW_NO_JAIL-}" = 1 ]; then
	skip 'the jail' 'SIDECREW_NO_JAIL is set'
	finish
	exit
fi

# An ordinary user may be unable to enter the checkout.
chmod 755 "$scratch" "$HOME"
cp "$(command -v in-jail)" "$scratch/in-jail"
mkdir -m 1777 "$scratch/tmp"
export TMPDIR=$scratch/tmp
echo canary >"$HOME/secret"
ordinary_id=54321
jail_command=("$scratch/in-jail")

jail() {
	"${jail_command[@]}" "$@"
}

# Give these paths to the user under test.
own() {
	[ "${jail_command[0]}" != setpriv ] || chown -hR "$ordinary_id:$ordinary_id" "$@"
}

# Make a small workspace, with a name that mount options and shells dislike, and go there.
workspace() {
	local name="a b,c:d\\'\"é"
	mkdir -p "$name/src" && cd "$name" && echo one >src/a && echo two >src/b && own ..
}

snapshot() {
	(cd "$1" && find . -printf '%p %y %m %l\n' -type f -exec cksum {} + | sort)
}

# is TEXT COMMAND...: the command succeeds and prints exactly that.
is() {
	local printed
	printed=$("${@:2}") && [ "$printed" = "$1" ] && return
	echo "expected '$1', got '$printed'" >&2
	false
}

eventually() {
	for _ in {1..200}; do
		"$@" && return
		sleep 0.1
	done
	false
}

# Jailed sleepers carry the scratch folder and the check's number as their name.
sleeper() { echo "setsid bash -c 'exec -a $scratch/sleeper-$checks sleep 25' &"; }
sleeping() { pgrep -f "^$scratch/sleeper-$checks " >/dev/null; }
not() { ! "$@"; }
no_scratch_left() { [ -z "$(ls -A "$TMPDIR")" ]; }

listen() {
	perl -MIO::Socket::INET -e '
		my $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 5);
		alarm 20;
		$| = 1;
		print $server->sockport, "\n";
		print { $server->accept } "reached\n";
	' >"$1" &
	eventually test -s "$1"
}

check_view() {
	check "$1: writes are seen inside, are listed, and never reach the project" '
		workspace && mkdir node_modules && own . && before=$(snapshot .) &&
		is "one more laid" jail --report --lay test/new=laid --lay src/kept=x --lay src/redone=x "
			echo more >>src/a && rm src/b && mkdir out && echo >out/file && echo y >src/redone &&
			mkdir node_modules/.vite && echo >node_modules/.vite/x && echo \$(cat src/a test/new)
		" 2>../report &&
		is "$(printf "written: %s\n" out/file src/a src/b src/redone)" grep ^written ../report &&
		grep -x "kind: $kind" ../report && is "$before" snapshot .
	'
	check "$1: each jail starts afresh" '
		workspace && ln -s a src/link && own . && jail --times 3 "
			[ \"\$(echo * src/* \$(cat src/link src/b))\" = \"src src/a src/b src/link one two\" ] &&
				[ ! -e ~/x ] && [ ! -e \$TMPDIR/x ] || exit 1
			cp -p src/a was && echo ONE >src/a && touch -r was src/a
			rm src/b && mkdir src/b && ln -sfn b src/link && mkdir -p shut/in && chmod 0 shut src
			echo >~/x && echo >\$TMPDIR/x
		" && no_scratch_left
	'
	check "$1: links in the view lead no write to the project or its packages" '
		mkdir -p outside/node_modules && echo lib >outside/node_modules/lib && workspace &&
		packages=${PWD%/*}/outside/node_modules && ln -s "$packages" node_modules &&
		ln -s "$PWD/src/a" absolute && ln -s "$PWD/src/new" dangling && ln -s .. up && own .. &&
		before=$(snapshot ..) &&
		is "lib 1 2 3" jail --read-only "$packages" "
			echo 1 >absolute && echo 2 >dangling && echo 3 >up/*,*/src/b &&
			mkdir node_modules/.vite && echo >>node_modules/lib &&
			echo \$(cat node_modules/lib src/a src/new src/b)
		" && is "$before" snapshot ..
	'
	check "$1: no file is laid outside the view" '
		mkdir outside && echo real >outside/file && workspace && ln -s ../outside out &&
		ln -s ../outside/file leaf && ln -s ../outside/missing nowhere && ln -s src in &&
		mkdir .git && own .. && before=$(snapshot ..) &&
		for path in ../x out/x nowhere/x "$PWD/x" src/../../x .git/config src src/a/x; do
			exits_with 3 jail --lay "$path=x" : 2>&1 | grep path_outside_task || exit
		done &&
		is xyz jail --dir src --lay ../leaf=x --lay ../in/c=y --lay ../top=z "cat ../leaf c ../top" &&
		is "$before" snapshot ..
	'
	check "$1: .git, .npmrc and untracked .env files are hidden until exposed" '
		workspace && mkdir -p packages/api/deep && git -c safe.directory="*" init -q &&
		touch .env .env.example .npmrc packages/api/{.env.local,.npmrc,.git,deep/.env} &&
		git -c safe.directory="*" add .env.example && own . &&
		is ./.env.example jail --report "find . -name \".?*\"" 2>../report && not grep written ../report &&
		is .env jail --expose .env "ls .env"
	'
	check "$1: the environment is clean but for --env" '
		workspace && export TOKEN=canary WANTED="a b" npm_config_x=1 NODE_OPTIONS=--x &&
		is "GIVEN HOME LANG NO_COLOR PATH PWD SHLVL TMPDIR WANTED _ a b c=d" \
			jail --env WANTED --env GIVEN=c=d --env UNSET "
				echo \$(env | cut -d= -f1 | sort) \$WANTED \$GIVEN"
	'
	check "$1: the channel is descriptor 3, and shared FIFOs open both ways" '
		mkdir shared && mkfifo shared/pipe && workspace &&
		is "answer: hello again" jail --shared "${PWD%/*}/shared" --send hello "
			exec 4<>${PWD%/*}/shared/pipe && read -r word <&3 && echo \$word again >&4 &&
			read -r line <&4 && echo \$line >&3"
	'
	check "$1: no process outlives the tool" '
		workspace && exits_with 7 jail "$(sleeper) sleep 0.2; exit 7" && not sleeping
	'
	check "$1: a deadline ends every process" '
		workspace && exits_with 124 jail --timeout 1 "$(sleeper) sleep 25" && eventually not sleeping
	'
	check "$1: nothing is left when the caller is stopped or killed" '
		workspace && for signal in TERM KILL; do
			{ exec "${jail_command[@]}" "$(sleeper) sleep 25" & } &&
				eventually sleeping && kill -$signal $! && eventually not sleeping &&
				eventually not pgrep -f "^$scratch/in-jail" && no_scratch_left || exit
		done
	'
	check "$1: memory is bounded, for one process and for all together" '
		workspace && export SIDECREW_MAX_MEMORY_MB=64 &&
		hog() { echo "perl -e '\''vec(\$x, $1 << 20, 8) = 1; sleep $2'\''"; } &&
		jail "$(hog 30 0)" && exits_with 1 jail "$(hog 100 0)" &&
		exits_with 137 jail "for i in 1 2 3; do $(hog 30 15) & done; wait" 2>../said &&
		grep "out_of_memory.*SIDECREW_MAX_MEMORY_MB" ../said
	'
	check "$1: disk is bounded, wherever it is written" '
		workspace && export SIDECREW_MAX_DISK_MB=4 &&
		fill() { echo "for i in \$(seq $1); do head -c 1M /dev/zero >$2/\$i || exit 137; done"; } &&
		jail "$(fill 2 .)" &&
		for folder in . "\$TMPDIR" "\$HOME"; do
			exits_with 137 jail "$(fill 12 "$folder"); sleep 15" 2>../said &&
				grep SIDECREW_MAX_DISK_MB ../said || exit
		done
	'
}

check_confinement() {
	check "$1: a listener on loopback is out of reach, and localhost resolves" '
		workspace && listen ../port && call="cat </dev/tcp/127.0.0.1/$(<../port)" &&
		exits_with 1 jail "$call" && is reached jail --no-jail "$call" &&
		jail "getent hosts localhost"
	'
	check "$1: the home, neighbours and other processes are out of sight" '
		echo canary >beside && workspace && ln -s "$HOME/secret" link && export TOKEN=canary &&
		look="cat $HOME/secret link ../beside /proc/*/environ /proc/*/root$HOME/secret; ls -A ~" &&
		jail --read-only "$HOME" --read-only / "$look; true" >../seen && not grep -a canary ../seen &&
		is canary jail --expose "$HOME/secret" "cat link"
	'
	check "$1: what is shown read-only stays so, with no power to remount it" '
		mkdir tool && echo real >tool/file && workspace && tool=${PWD%/*}/tool &&
		exits_with 1 jail --read-only "$tool" "echo x >$tool/file || echo x >/file || echo x >/dev/file" &&
		is real jail --read-only "$tool" "cat $tool/file" &&
		jail "grep -E \"^CapEff:\s0+[0a]\$\" /proc/self/status && grep \"^NoNewPrivs:\s1\" /proc/self/status"
	'
	check "$1: the secrets of a linked package are covered" '
		mkdir -p linked/.git && echo canary | tee linked/{.env,.npmrc,.git/config} &&
		echo {} >linked/package.json && workspace && ln -s ../linked link &&
		is {} jail --read-only "$PWD/link" "cat link/.env link/.npmrc link/*; ls -A link/.git"
	'
	check "$1: the kernel refuses processes past the bound" '
		workspace && spawn="perl -e '\''
			for (1 .. 40) { defined(my \$pid = fork) or exit 9; \$pid or sleep 5, exit }'\''" &&
		jail "$spawn" && SIDECREW_MAX_PROCESSES=20 exits_with 9 jail "$spawn"
	'
	check "$1: files without write bits, or of another user, can be laid over and beside" '
		workspace && mkdir -p node_modules/.vite/old && chmod -R a-w . &&
		{ [ "$EUID" != 0 ] || chown -R 4242:4242 .; } &&
		is "new two" jail --lay src/a=old "
			echo new >src/a && echo >beside && mkdir -p node_modules/.vite/new && echo \$(cat src/*)"
	'
}

check_user() {
	for view in overlay clone; do
		export SIDECREW_VIEW=$view
		kind="$view bubblewrap"
		check_view "$1, $view"
		check_confinement "$1, $view"
	done
	unset SIDECREW_VIEW
}

if [ "$EUID" = 0 ]; then
	check_user root
	jail_command=(setpriv --reuid "$ordinary_id" --regid "$ordinary_id" --clear-groups "$scratch/in-jail")
else
	skip 'the jail as root' 'not run as root'
fi
check_user user

export SIDECREW_NO_JAIL=1
kind='clone none'
check_view 'no jail'
check 'no jail: processes past the bound are killed' '
	workspace && SIDECREW_MAX_PROCESSES=10 exits_with 137 jail "
		for i in {1..20}; do sleep 15 & done; wait" 2>../said && grep SIDECREW_MAX_PROCESSES ../said
'
unset SIDECREW_NO_JAIL
jail_command=("$scratch/in-jail")

check 'output is bounded' '
	workspace && jail "head -c 20M /dev/zero" >../output && is $((16 << 20)) stat -c %s ../output
'
check 'a variable for the tool does not act on bubblewrap' '
	workspace && jail --env LD_PRELOAD=/missing.so : >../said && is 1 grep -c missing.so ../said
'
check 'a mount below the project is seen, through a clone' '
	workspace && mkdir mounted && unshare -rm bash -c "
		mount -t tmpfs tmpfs mounted && echo below >mounted/file &&
		in-jail --report \"cat mounted/file\"" >../said 2>&1 &&
	grep -x below ../said && grep -x "kind: clone bubblewrap" ../said
'
# The setting belongs to the test's own namespace.
no_namespaces='echo 0 >/proc/sys/user/max_user_namespaces'
check 'where only bubblewrap may make namespaces, it confines a clone' '
	workspace && unshare -r bash -c "$no_namespaces && in-jail --report \"! cat $HOME/secret\"" 2>../said &&
	grep -x "kind: clone bubblewrap" ../said
'
check 'where nobody may, nothing is run' '
	workspace && exits_with 3 unshare -r bash -c "
		$no_namespaces && setpriv --bounding-set -all --inh-caps -all in-jail \"echo ran\"
	" >../printed 2>../said && [ ! -s ../printed ] && cat ../said &&
	is 1 grep -c "" ../said && grep "no_jail: .*, or pass --no-jail" ../said
'
check 'a full disk stops a clone with the remedy, and leaves nothing' '
	mkdir small && workspace && head -c 2M /dev/zero >big && unshare -rm bash -c "
		mount -t tmpfs -o size=1M tmpfs ../small && ! TMPDIR=../small in-jail --no-jail : &&
		ls -A ../small" >../left 2>../said &&
	grep "No space left on device; free some space, or set TMPDIR" ../said && [ ! -s ../left ]
'
check 'a folder that a killed process left is swept, and one in use is not' '
	workspace && left=$TMPDIR/sidecrew-scratch.$$.left && used=$TMPDIR/sidecrew-scratch.$$.used &&
	mkdir -p "$left/shut" "$used" && chmod 0 "$left/shut" && touch -d yesterday "$left" "$used" &&
	flock "$used" in-jail --no-jail : && [ ! -e "$left" ] && rmdir "$used"
'
check 'without bubblewrap, the remedy is to install it' '
	workspace && PATH=/missing exits_with 3 jail : 2>../said &&
	grep "no_jail: .*install bubblewrap, or pass --no-jail" ../said
'
check 'where bubblewrap is refused, its words are passed on with a remedy' '
	mkdir bin && printf "#!/bin/sh\necho bwrap: not allowed; exit 1\n" >bin/bwrap && chmod +x bin/bwrap &&
	workspace && PATH=${PWD%/*}/bin exits_with 3 jail : 2>../said &&
	grep "no_jail: cannot make a jail (bwrap: not allowed); .*, or pass --no-jail" ../said
'
check 'the stages of a run keep to the jail that the first of them chose' '
	mkdir -p run/jails && export SIDECREW_RUN=$PWD/run && workspace && SIDECREW_VIEW=clone jail : &&
	jail --report : 2>../said && grep -x "kind: clone bubblewrap" ../said &&
	rm ../run/jails/* && jail --report : 2>../said && grep -x "kind: overlay bubblewrap" ../said
'
check 'bad settings are refused in one line' '
	workspace && exits_with 3 jail --expose missing : 2>../said && exits_with 3 jail --expose / : 2>>../said &&
	SIDECREW_VIEW=copy exits_with 2 jail : 2>>../said &&
	SIDECREW_MAX_DISK_MB=lots exits_with 2 jail : 2>>../said && is 4 grep -c ";" ../said
'
finish
