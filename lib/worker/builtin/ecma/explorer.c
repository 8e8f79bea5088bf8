#include "worker/builtin/explorer.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "syntax/node.h"
#include "toolchain/modules.h"
#include "worker/builtin/ambient.h"
#include "worker/builtin/ecma/dialect.h"
#include "worker/builtin/ecma/probes.h"

enum {
	TICK_LIMIT = 20 * 1000,
	PATIENT_TICK_LIMIT = 2 * 1000 * 1000,
	LOAD_CPU_LIMIT_MS = 120 * 1000,
	ANSWER_CPU_LIMIT_MS = 4 * 1000,
	IMPORT_CPU_LIMIT_MS = 20 * 1000,
	MAX_GUARDED_FILES = 60,
	WATCHDOG_MS = 400,
	MAX_STALLS = 6, /* for one target; a lost worker counts as two */
	REHEARSAL_TIMEOUT_MS = 3 * 1000,
	ROUND_TIMEOUT_MS = 24 * 60 * 60 * 1000,
	MAX_RELOADS = 8,
	MAX_CAUSE_CHARS = 200,
};

struct Explorer {
	Module *module;
	Session *session;
	Session *exact; /* ours, if the assignment's would not do */
	GPtrArray *files;
	bool has_worker, in_round, is_plain;
	bool is_soiled;      /* borrowed scripts may have changed settings that modules keep */
	bool has_globals;    /* and some are kept where a new round does not clear them */
	bool guards_imports; /* the loops of the files that the module imports tick too */
	GPtrArray *bound;    /* the Imported names that this round knows */
	cJSON *loaded;       /* what the round said when it began */
	const Target *wary;  /* the target that has stalled */
	int stalls;
};

static char *explorer_file(const Module *module)
{
	const Style *style = &module->style;
	g_autoptr(Preamble) preamble = preamble_new(style);
	const Dialect *dialect = dialect_of(style);

	preamble_add(preamble, "node:vm", "*", "vm");
	preamble_add_framework(preamble, "it");
	preamble_add_framework(preamble, dialect->expect);
	preamble_add_framework(preamble, dialect->tools);
	g_autofree char *imports = preamble_print(preamble);

	/* The shim arrives as text, so that it runs in the tests' own realm and is not transformed.
	 */
	return g_strdup_printf("// @ts-nocheck\n%s\n"
			       "it('explores', async () => {\n"
			       "  const control = globalThis[Symbol.for('sidecrew.switch')];\n"
			       "  control.send({ event: 'begun' });\n"
			       "  const { sources, target } = control.receive();\n"
			       "  const shim = (name) => {\n"
			       "    const own = { exports: {} };\n"
			       "    new Function('module', 'require', sources[name])(own, shim);\n"
			       "    return own.exports;\n"
			       "  };\n"
			       "  const host = { control, target, vm, tools: { %s, %s }, %s };\n"
			       "  await shim('./explorer.cjs').serve(host);\n"
			       "}, %d);\n",
			       imports, dialect->expect, dialect->tools, dialect->loader,
			       ROUND_TIMEOUT_MS);
}

static bool send_shim(Explorer *explorer, GError **error)
{
	g_autoptr(cJSON) message = cJSON_CreateObject();
	cJSON *sources = json_set(message, "sources", cJSON_CreateObject());
	const char *const *parts =
		STRINGS("", "-probe", "-run", "-scopes", "-snapshot", "-state", "-world");

	for (; *parts; parts++) {
		g_autofree char *name = g_strdup_printf("./explorer%s.cjs", *parts);
		g_autofree char *relative = g_build_filename("lib/shim", name, nullptr);
		g_autofree char *path = path_shipped(relative);
		g_autofree char *text = file_read(path, error);

		if (!text)
			return false;
		json_set_str(sources, name, text);
	}
	json_set_str(message, "target", explorer->module->specifier);
	session_send(explorer->session, message);
	return true;
}

/* The next message of the round. nullptr if the round is over, with the cause in *error. */
static cJSON *receive(Explorer *explorer, int cpu_limit_ms, GError **error)
{
	g_autoptr(cJSON) message = nullptr;
	SessionEnd end = session_receive(explorer->session, cpu_limit_ms, &message);

	if (end == SESSION_OK && !text_is(json_str(message, "event"), "report"))
		return g_steal_pointer(&message);
	explorer->in_round = false;
	explorer->has_worker = end == SESSION_OK;
	const cJSON *failure = json_first(json_get(message, "errors"));

	if (!failure)
		failure = json_first(json_get(json_first(json_get(message, "tests")), "errors"));
	g_autofree char *cause = text_one_line(
		json_str(failure, "message") ? json_str(failure, "message") : "it never ended",
		MAX_CAUSE_CHARS);

	if (end == SESSION_OK || end == SESSION_HUNG)
		fail(error, REASON_RUNNER_FAILED,
		     "a test of %s could not start (%s); check that the project's own tests run",
		     explorer->module->outline->source->path, cause);
	else if (error)
		session_failure(explorer->session, error);
	return nullptr;
}

/* A variable that the failure names, or else the first that the module reads; nullptr if none. */
static char *missing_variable(const Source *source, const char *failure)
{
	g_autoptr(GRegex) named =
		g_regex_new("\\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)\\b", G_REGEX_RAW, 0, nullptr);
	g_autoptr(GRegex) read =
		g_regex_new("\\benv(?:\\.|\\[[\"'])([A-Z][A-Z0-9_]+)", G_REGEX_RAW, 0, nullptr);
	g_autoptr(GMatchInfo) in_failure = nullptr;
	g_autoptr(GMatchInfo) in_source = nullptr;

	if (g_regex_match(named, failure, 0, &in_failure) && !strstr(failure, "ERR_"))
		return g_match_info_fetch(in_failure, 1);
	return g_regex_match(read, source->text, 0, &in_source) ? g_match_info_fetch(in_source, 1)
								: nullptr;
}

static bool explain_load_failure(const Explorer *explorer, const char *failure, GError **error)
{
	const Source *source = explorer->module->outline->source;
	g_autofree char *cause = text_one_line(failure, MAX_CAUSE_CHARS);
	g_autofree char *variable = missing_variable(source, failure);

	if (variable)
		return fail(error, REASON_RUNNER_FAILED,
			    "%s fails when imported (%s); if it needs %s, pass --env %s",
			    source->path, cause, variable, variable);
	return fail(error, REASON_RUNNER_FAILED,
		    "%s fails when imported (%s); mend that, or give it what it needs with --env "
		    "or --expose",
		    source->path, cause);
}

static void end_round(Explorer *explorer)
{
	g_autoptr(cJSON) done = cJSON_CreateObject();

	json_set_bool(done, "done", true);
	if (explorer->in_round)
		session_send(explorer->session, done);
	while (explorer->in_round)
		cJSON_Delete(receive(explorer, ANSWER_CPU_LIMIT_MS, nullptr));
}

static bool begin_round(Explorer *explorer, Round round, GError **error)
{
	end_round(explorer);
	if (!explorer->has_worker &&
	    !session_start_worker(explorer->session, explorer->module->test_path, explorer->files,
				  error))
		return false;
	round.dialogue = true;
	round.timeout_ms = ROUND_TIMEOUT_MS;
	explorer->has_worker = explorer->in_round = true;
	explorer->is_plain = !round.zone && !round.days_on;
	g_ptr_array_set_size(explorer->bound, 0);
	session_begin_round(explorer->session, &round);
	g_autoptr(cJSON) begun = receive(explorer, LOAD_CPU_LIMIT_MS, error);

	if (!begun || !send_shim(explorer, error))
		return false;
	cJSON_Delete(explorer->loaded);
	explorer->loaded = receive(explorer, LOAD_CPU_LIMIT_MS, error);
	if (json_str(explorer->loaded, "failure"))
		return explain_load_failure(explorer, json_str(explorer->loaded, "failure"), error);
	return explorer->loaded != nullptr;
}

static void end_worker(Explorer *explorer)
{
	end_round(explorer);
	if (explorer->has_worker)
		cJSON_Delete(session_end_worker(explorer->session));
	explorer->has_worker = false;
}

/* What scripts did to a worker's globals may keep the module from loading there again. */
static bool resume(Explorer *explorer, Round round)
{
	g_autoptr(GError) error = nullptr;

	if (begin_round(explorer, round, &error))
		return true;
	g_debug("the explorer needs a new worker: %s", error ? error->message : "no cause");
	end_worker(explorer);
	return begin_round(explorer, round, nullptr);
}

void explorer_free(Explorer *explorer)
{
	if (!explorer)
		return;
	end_worker(explorer);
	if (explorer->exact)
		session_free(explorer->exact);
	cJSON_Delete(explorer->loaded);
	g_ptr_array_unref(explorer->files);
	g_ptr_array_unref(explorer->bound);
	g_free(explorer);
}

Explorer *explorer_new(Module *module, GError **error)
{
	g_autoptr(Explorer) explorer = g_new(Explorer, 1);
	g_autofree char *text = explorer_file(module);

	*explorer = (Explorer){ module, module->assignment->session, .files = text_files_new(),
				.bound = g_ptr_array_new() };
	subject_put_switched(module->assignment->subject, explorer->files);
	array_each (TextFile, file, explorer->files) {
		g_autofree char *switched = file->text;

		file->text = source_probed(module->outline, switched);
	}
	text_files_put(explorer->files, module->test_path, text);
	if (begin_round(explorer, (Round){}, nullptr))
		return g_steal_pointer(&explorer);
	/* Before the module is blamed, it is tried without our probes and the session's shortcuts.
	 */
	end_worker(explorer);
	subject_put_switched(module->assignment->subject, explorer->files);
	if (session_takes_shortcuts(explorer->session))
		explorer->session = explorer->exact = session_new_exact(module->project);
	return begin_round(explorer, (Round){}, error) ? g_steal_pointer(&explorer) : nullptr;
}

static bool is_name_part(char character)
{
	return g_ascii_isalnum(character) || character == '_' || character == '$';
}

/* True if any string in the JSON uses the name as a variable. */
static bool mentions(const cJSON *json, const char *name)
{
	const char *text = cJSON_GetStringValue(json);

	for (const char *at = text; at && (at = strstr(at, name)); at++)
		if ((at == text || (!is_name_part(at[-1]) && at[-1] != '.')) &&
		    !is_name_part(at[strlen(name)]))
			return true;
	json_each (child, json)
		if (mentions(child, name))
			return true;
	return false;
}

/* Adopts the request. Loading is dear, so only a name that a result may hold is bound unasked. */
static cJSON *ask(Explorer *explorer, cJSON *request, int cpu_limit_ms)
{
	const cJSON *test = json_get(request, "test");
	cJSON *bindings = json_set(request, "bindings", cJSON_CreateArray());

	array_each (Imported, imported, explorer->module->imported) {
		if (g_ptr_array_find(explorer->bound, imported, nullptr) ||
		    ((test || imported->is_borrowed) &&
		     !mentions(test ? test : json_get(request, "scripts"), imported->local)))
			continue;
		cJSON *binding = json_append_object(bindings);

		g_ptr_array_add(explorer->bound, imported);
		json_set_str(binding, "local", imported->local);
		json_set_str(binding, "from", imported->specifier);
		json_set_str(binding, "export", imported->export_name);
		if (!text_is(imported->specifier, explorer->module->specifier))
			cpu_limit_ms += IMPORT_CPU_LIMIT_MS;
	}
	session_send(explorer->session, request);
	cJSON_Delete(request);
	g_autoptr(GError) error = nullptr;
	cJSON *answer = receive(explorer, cpu_limit_ms, &error);

	if (error)
		g_debug("the explorer was lost: %s", error->message);
	return answer;
}

typedef struct {
	Arena *arena;
	GPtrArray *holdings;
} Holder;

static const char *held_text(const Value *value, const void *data)
{
	const Holder *holder = data;
	guint index;

	return g_ptr_array_find(holder->holdings, value, &index)
		       ? arena_printf(holder->arena, "$hold(%u)", index)
		       : nullptr;
}

static void write_script(cJSON *json, const Target *target, const Script *script)
{
	g_autoptr(Arena) arena = arena_new();
	g_autoptr(GPtrArray) holdings = script_holdings(script);
	g_autoptr(GString) making = g_string_new(nullptr);
	Rendering rendering = { script->utc, false, held_text, &(Holder){ arena, holdings },
				nullptr };
	cJSON *steps = json_set(json, "steps", cJSON_CreateArray());

	for (guint i = 0; i < holdings->len; i++) {
		const Value *value = holdings->pdata[i];

		g_string_append_printf(making, "$hold(%u, %s, %d), ", i,
				       value_definition(arena, value, &rendering),
				       value->kind == VALUE_FUNCTION);
	}
	json_set_str(json_append_object(steps), "code", g_string_append(making, "0")->str);
	for (guint i = 0; i < script->count; i++) {
		const Step *step = &script->steps[i];
		cJSON *item = json_append_object(steps);

		json_set_str(item, "code",
			     step_text(arena, step, "$subject", "$result", &rendering));
		json_set_bool(item, "detached", step->detached);
		if (step->kind == STEP_WAIT)
			json_set_number(item, "wait", step->value->number);
		if (step->kind == STEP_MAKE || i == script->main)
			json_set_str(item, "binds",
				     step->kind == STEP_MAKE ? "$subject" : "$result");
	}
	cJSON *answers = json_set(json, "answers", cJSON_CreateArray());

	array_each (Ambient, ambient, target->ambient) {
		const char *answer = ambient_answer(arena, ambient, script);

		json_append_str(answers, answer ? answer : "");
	}
	json_set_number(json, "random", script->random);
	json_set_str(json, "now", script->utc ? FIXED_TIME "Z" : FIXED_TIME);
	json_set_bool(json, "utc", script->utc);
}

/* A mutant in the arguments of a factory has done its work by the time the module has loaded. */
static void list_reloads(const Explorer *explorer, const Target *target, cJSON *ids)
{
	array_each (Mutant, mutant, target->mutants)
		json_each (id, json_get(explorer->loaded, "covered"))
			if (id->valueint == mutant->id && cJSON_GetArraySize(ids) < MAX_RELOADS)
				cJSON_AddItemToArray(ids, cJSON_CreateNumber(mutant->id));
}

static cJSON *examination(const Explorer *explorer, const Target *target, const GPtrArray *scripts,
			  const GPtrArray *mutants)
{
	cJSON *request = cJSON_CreateObject();
	cJSON *list = json_set(request, "scripts", cJSON_CreateArray());

	array_each (Script, script, scripts)
		write_script(json_append_object(list), target, script);
	list = json_set(request, "mutants", cJSON_CreateArray());
	array_each (Mutant, mutant, mutants)
		cJSON_AddItemToArray(list, cJSON_CreateNumber(mutant->id));
	json_set_str(request, "target", target->function->name);
	list = json_set(request, "studied", cJSON_CreateArray());
	array_each (Declaration, declaration, target->studied) {
		int lines[] = { (int)node_line(declaration->node),
				(int)node_end_line(declaration->node) };

		cJSON_AddItemToArray(list, cJSON_CreateIntArray(lines, 2));
	}
	list = json_set(request, "hidden", cJSON_CreateArray());
	array_each (char, name, target->hidden)
		json_append_str(list, name);
	list = json_set(request, "ambient", cJSON_CreateArray());
	array_each (Ambient, ambient, target->ambient) {
		cJSON *item = json_append_object(list);

		json_set_str(item, "owner", ambient->owner);
		json_set_str(item, "member", ambient->member);
	}
	if (target->runs_at_load)
		list_reloads(explorer, target, json_set(request, "reload", cJSON_CreateArray()));
	json_set_bool(request, "hides_underscored", !target->module->style.typescript);
	json_set_bool(request, "asynchronous", target->is_asynchronous);
	json_set_number(request, "tick_limit", TICK_LIMIT);
	json_set_number(request, "watchdog_ms", explorer->stalls ? WATCHDOG_MS : 0);
	json_set_number(request, "max_stalls", MAX_STALLS - explorer->stalls);
	return request;
}

static bool is_ready_for(Explorer *explorer, const Target *target)
{
	if (explorer->wary != target)
		explorer->stalls = 0;
	explorer->wary = target;
	return explorer->stalls < MAX_STALLS &&
	       ((explorer->in_round && explorer->is_plain) || resume(explorer, (Round){}));
}

/* A runaway that ends by count costs far less than one that ends by the clock. */
static bool guard_imports(Explorer *explorer)
{
	Module *module = explorer->module;
	const char *own = module->outline->source->path;
	g_autoptr(GPtrArray) paths = modules_reached(module->project, own);
	guint before = explorer->files->len;

	explorer->guards_imports = true;
	array_each (char, path, paths) {
		bool is_wanted = !text_is(path, own) && explorer->files->len < MAX_GUARDED_FILES;
		const Outline *outline = is_wanted ? module_outline(module, path) : nullptr;
		g_autofree char *text = outline ? source_ticking(outline->source) : nullptr;

		if (text)
			text_files_put(explorer->files, path, text);
	}
	end_worker(explorer);
	return explorer->files->len > before;
}

/* A watchdog on every call is slow, so a target gets one only after it has lost a worker. */
cJSON *explorer_examine(Explorer *explorer, const Target *target, const GPtrArray *scripts,
			const GPtrArray *mutants)
{
	if (explorer->is_soiled && explorer->has_globals)
		end_worker(explorer);
	else if (explorer->is_soiled)
		end_round(explorer);
	explorer->is_soiled = false;
	while (is_ready_for(explorer, target)) {
		cJSON *request = examination(explorer, target, scripts, mutants);
		int limit = ANSWER_CPU_LIMIT_MS *
			    (1 + (explorer->stalls > 0) + json_count(request, "reload"));
		g_autoptr(cJSON) answer = ask(explorer, request, limit);

		if (!answer && !explorer->guards_imports && guard_imports(explorer))
			continue;
		explorer->stalls += answer ? json_int(answer, "stalls", 0) : 2;
		if (answer)
			return cJSON_DetachItemFromObject(answer, "answers");
	}
	return nullptr;
}

cJSON *explorer_survey(Explorer *explorer, const Target *target, const GPtrArray *scripts)
{
	g_autoptr(GPtrArray) none = g_ptr_array_new();

	if (!is_ready_for(explorer, target))
		return nullptr;
	cJSON *request = examination(explorer, target, scripts, none);

	json_set_bool(request, "survey", true);
	g_autoptr(cJSON) answer = ask(explorer, request, ANSWER_CPU_LIMIT_MS);

	explorer->is_soiled = true;
	explorer->has_globals = json_true(answer, "has_globals");
	return cJSON_DetachItemFromObject(answer, "answers");
}

bool explorer_confirms_hang(Explorer *explorer, const Target *target, const Script *script)
{
	g_autoptr(GPtrArray) scripts = g_ptr_array_new();
	g_autoptr(GPtrArray) none = g_ptr_array_new();

	if (!is_ready_for(explorer, target))
		return false;
	g_ptr_array_add(scripts, (void *)script);
	cJSON *request = examination(explorer, target, scripts, none);

	json_set_number(request, "tick_limit", PATIENT_TICK_LIMIT);
	json_set_number(request, "watchdog_ms", 0);
	g_autoptr(cJSON) answer = ask(explorer, request, ANSWER_CPU_LIMIT_MS);

	return !answer || json_true(json_first(json_get(answer, "answers")), "hung");
}

cJSON *explorer_rehearse(Explorer *explorer, Round round, const cJSON *tests)
{
	cJSON *failures = cJSON_CreateArray();
	bool is_fresh = false;

	if (explorer->has_globals)
		end_worker(explorer);
	explorer->has_globals = false;
	/* One at a time, so that a test which takes the worker with it costs no other. */
	json_each (test, tests) {
		g_autoptr(cJSON) answer = nullptr;

		is_fresh = (is_fresh && explorer->in_round) || resume(explorer, round);
		if (is_fresh) {
			cJSON *request = cJSON_CreateObject();

			json_set(request, "test", cJSON_Duplicate(test, true));
			json_set_number(request, "tick_limit", PATIENT_TICK_LIMIT);
			json_set_number(request, "timeout_ms", REHEARSAL_TIMEOUT_MS);
			answer = ask(explorer, request, ANSWER_CPU_LIMIT_MS);
		}
		cJSON_AddItemToArray(failures,
				     answer ? cJSON_DetachItemFromObject(answer, "failure")
					    : cJSON_CreateString("it ended its worker"));
	}
	return failures;
}
