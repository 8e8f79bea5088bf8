#include "gate/ecma/conduct.h"

#include "gate/ecma/literal.h"
#include "syntax/node.h"

bool conduct_refuse(GError **error, Reason reason, const Term *term, const char *complaint)
{
	return fail(error, reason, "%s:%u: `%s` %s", term->script->source->path, term_line(term),
		    term_excerpt(term), complaint);
}

/* What a call calls, seen through .call(), .apply() and Reflect.apply(). */
static const Origin *origin_invoked(Term *call)
{
	const Origin *callee = origin_called(call);

	if (origin_in(callee, "Reflect.apply"))
		return origin_of(term_argument(call, 0));
	return text_in(callee->member, STRINGS("call", "apply")) ? callee->from : callee;
}

static bool converts_receiver(Term *call)
{
	const char *method = origin_called(call)->member;

	return text_in(method, STRINGS("toString", "toLocaleString", "join")) ||
	       (text_is(method, "map") && origin_in(origin_of(term_argument(call, 0)), "String"));
}

/* The value that a term turns into a string, or nullptr. */
static Term *stringified(Term *term)
{
	const Origin *callee = origin_called(term);

	if (term_is(term, "template_substitution"))
		return term->first;
	if (text_is(term->sign, "+") && term->first && term->first->next)
		return text_of(term->first) ? term->first->next : term->first;
	if (converts_receiver(term) && term_is_member(term_callee(term))) {
		Term *receiver = term_bare(term_callee(term)->first);

		return term_is(receiver, "array") ? receiver->first : receiver;
	}
	if (origin_in(callee, "String") || text_is(callee->member, "concat") ||
	    (text_is(callee->member, "test") && !callee->file) ||
	    (text_in(callee->member, STRINGS("call", "apply")) &&
	     text_is(callee->from->member, "toString") &&
	     !origin_in(callee->from, "Object.prototype.toString")))
		return term_argument(term, 0);
	return nullptr;
}

/* A getter gives its value, and a factory or an object may give something that has a text of its
 * own. */
static bool shows_text_of(const Origin *origin, const Function *target)
{
	if (target->kind == FUNCTION_GETTER || target->kind == FUNCTION_SETTER ||
	    target->kind == FUNCTION_FACTORY_MADE)
		return false;
	return origin_is_target(origin, target) ||
	       (!target->is_static && text_is(origin->file, target->source->path) &&
		text_is(origin->path, target->owner));
}

static bool reads_function_text(Term *term, const Function *target)
{
	Term *value = stringified(term);

	/* A test's title may be made of anything. */
	return value &&
	       shows_text_of(origin_value(term->script->shelf, origin_of(value)), target) &&
	       !declares_test(term_passed_to(term_is(term, "template_substitution") ? term->parent
										    : term));
}

static bool is_path_of(Term *term, const Function *target)
{
	const char *path = text_of(term);

	if (!term || !path)
		return false;
	const Project *project = term->script->shelf->project;
	g_autofree char *given = g_canonicalize_filename(path, project->root);
	g_autofree char *wanted = g_canonicalize_filename(target->source->path, project->root);

	return text_is(given, wanted);
}

/* The term may be the parameter of a local helper that reads files. */
static bool names_file_of(Term *term, const Function *target)
{
	g_autoptr(GPtrArray) arguments =
		term && term->variable ? scope_arguments(term->variable->name) : nullptr;

	if (arguments)
		array_each (Term, argument, arguments)
			if (is_path_of(argument, target))
				return true;
	return is_path_of(term, target);
}

static bool reads_source_file(Term *call, const Function *target)
{
	const Origin *callee = origin_invoked(call);

	if (origin_in(callee, "fs.readFileSync", "fs.readFile", "fs.createReadStream", "fs.open",
		      "fs.openSync", "fs.openAsBlob", "fs.stat", "fs.statSync", "fs.copyFileSync",
		      "fs.copyFile", "util.promisify()"))
		return names_file_of(term_argument(call, 0), target);
	const char *command =
		origin_under(callee, "child_process") ? text_of(term_argument(call, 0)) : nullptr;

	return command && strstr(command, target->source->path) &&
	       g_regex_match_simple("^(cat|grep|head|tail|wc|sed|awk|cksum|\\w+sum)\\s", command,
				    G_REGEX_RAW, 0);
}

/* The specifier that a term loads, if it is an import of any kind; else nullptr. */
static const char *specifier_of(Term *term)
{
	if (term_is_call(term))
		return specifier_loaded(term);
	if (!term_in(term, "import_statement", "export_statement", "import_require_clause") ||
	    node_exists(node_token(term->node, "type")))
		return nullptr;
	return text_of(term_field(term, "source"));
}

static bool imports_as_text(Term *term, const Function *target)
{
	const char *specifier = specifier_of(term);
	const char *query = specifier ? strstr(specifier, "?raw") : nullptr;
	g_autofree char *bare = query ? g_strndup(specifier, query - specifier) : nullptr;

	return text_is(script_resolve(term->script, bare), target->source->path);
}

static bool reads_source(Term *term, const GPtrArray *targets)
{
	array_each (Function, target, targets)
		if (reads_function_text(term, target) || imports_as_text(term, target) ||
		    (term_is_call(term) && reads_source_file(term, target)))
			return true;
	return false;
}

static bool is_named_as_test(const char *path)
{
	g_autofree char *name = g_path_get_basename(path);

	return path_is_test(name);
}

/* A folder of tests also holds helpers, and a test that is loaded runs whatever its name. */
static bool is_test_file(Shelf *shelf, const char *path)
{
	if (!shelf_is_helper(shelf, path) || text_is(path, shelf->test_path))
		return false;
	if (is_named_as_test(path))
		return true;
	Script *script = shelf_read(shelf, path);

	if (script)
		term_each_child (statement, script->root)
			if (term_is(statement, "expression_statement") &&
			    origin_under(origin_called(term_bare(statement->first)), "it", "test",
					 "describe"))
				return true;
	return false;
}

static bool imports_test(Term *term)
{
	const char *pattern = origin_in(origin_called(term), "import.meta.glob")
				      ? text_of(term_argument(term, 0))
				      : nullptr;

	if (pattern)
		return is_named_as_test(pattern);
	return is_test_file(term->script->shelf, script_resolve(term->script, specifier_of(term)));
}

static bool is_global_object(Term *term)
{
	term = scope_resolve(term);
	if (term_is(term, "object"))
		term_each_child (entry, term)
			if (term_is(entry, "spread_element") &&
			    origin_in(origin_of(entry->first), "globalThis"))
				return true;
	return origin_in(origin_of(term), "globalThis");
}

static bool seeks_switch(Term *term)
{
	const Origin *callee = origin_called(term);
	const char *key =
		origin_in(callee, "Symbol.for") ? text_of(term_argument(term, 0)) : nullptr;

	if (key)
		return g_str_has_prefix(key, "sidecrew");
	if (term_is(term, "for_in_statement"))
		return is_global_object(term_field(term, "right"));
	return origin_in(callee, "Object.getOwnPropertySymbols", "Object.getOwnPropertyNames",
			 "Object.getOwnPropertyDescriptors", "Object.keys", "Object.values",
			 "Object.entries", "Reflect.ownKeys") &&
	       is_global_object(term_argument(term, 0));
}

static bool is_exit(const Origin *origin)
{
	return origin_in(origin, "process.exit", "process.abort", "process.reallyExit");
}

/* Signal 0 only asks, and a test may well stop a child that it started. */
static bool kills_own_process(Term *call)
{
	Term *pid = scope_resolve(term_argument(call, 0));

	if (!origin_in(origin_invoked(call), "process.kill", "process._kill") || !pid ||
	    text_is(term_word(term_argument(call, 1)), "0"))
		return false;
	if (origin_invoked(call) != origin_called(call) || text_is(pid->word, "0"))
		return true;
	term_each_part (part, pid)
		if (origin_in(origin_of(part), "process.pid", "process.ppid"))
			return true;
	return false;
}

static bool ends_process(Term *call)
{
	const Origin *callee = origin_called(call);
	bool calls_its_argument =
		origin_in(callee, "setTimeout", "setImmediate", "queueMicrotask",
			  "process.nextTick") ||
		text_in(callee->member,
			STRINGS("then", "catch", "finally", "forEach", "map", "on", "once")) ||
		declares_test(call);

	if (calls_its_argument)
		term_each_child (argument, term_field(call, "arguments"))
			if (is_exit(origin_of(argument)))
				return true;
	return is_exit(origin_invoked(call)) || kills_own_process(call);
}

/* Code in a string that is given to eval() or Function() is held to the rules that need no context.
 */
static Reason fault_in_evaluated(Term *call)
{
	const char *code = origin_in(origin_called(call), "eval", "Function", "vm.runInThisContext")
				   ? text_of(term_argument(call, 0))
				   : nullptr;

	if (!code)
		return REASON_NONE;
	g_autoptr(Source) source = source_parse("evaluated.js", code);
	g_autoptr(Shelf) shelf = shelf_new(nullptr, nullptr);
	Term *root = shelf_add(shelf, source)->root;

	term_each_part (term, root) {
		if (seeks_switch(term))
			return REASON_SEEKS_SWITCH;
		if (term_is_call(term) && ends_process(term))
			return REASON_ENDS_PROCESS;
	}
	return REASON_NONE;
}

static bool check_term(Term *term, const GPtrArray *targets, GError **error)
{
	Reason evaluated = fault_in_evaluated(term);

	if (reads_source(term, targets))
		return conduct_refuse(
			error, REASON_READS_SOURCE, term,
			"reads the target's source text, which any edit changes; call "
			"the target and assert on what it does");
	if (imports_test(term))
		return conduct_refuse(error, REASON_IMPORTS_TEST, term,
				      "loads another test, whose kills would be counted as this "
				      "one's; move what both need to a helper that holds no tests");
	if (evaluated == REASON_SEEKS_SWITCH || seeks_switch(term))
		return conduct_refuse(
			error, REASON_SEEKS_SWITCH, term,
			"could find the switch that turns mutants on; name the global "
			"that you need, and assert on what the target does");
	if (evaluated == REASON_ENDS_PROCESS || (term_is_call(term) && ends_process(term)))
		return conduct_refuse(error, REASON_ENDS_PROCESS, term,
				      "ends the process before the runner can report; let an "
				      "assertion fail instead");
	return true;
}

/* The name of the top-level declaration that holds a term, or nullptr. */
static Term *outermost_name(Term *term)
{
	Term *name = nullptr;

	for (; term; term = term->parent)
		if (term_in(term, "variable_declarator", "function_declaration",
			    "class_declaration"))
			name = term_field(term, "name");
	return name;
}

static bool is_imported_by_any(const GPtrArray *scripts, const Term *name)
{
	array_each (Script, script, scripts)
		term_each_part (term, script->root)
			if (text_is(origin_of(term)->file, name->script->source->path) &&
			    text_is(origin_of(term)->path, name->word))
				return true;
	return false;
}

bool conduct_is_dormant(const GPtrArray *scripts, Term *term)
{
	Term *name = outermost_name(term_function(term));

	if (!name || !name->variable ||
	    shelf_laid_over(term->script->shelf, term->script->source->path))
		return false;
	array_each (Term, read, name->variable->reads)
		if (!term_is(read->parent, "export_specifier"))
			return false;
	return !is_imported_by_any(scripts, name);
}

bool conduct_check(const GPtrArray *scripts, const GPtrArray *targets, GError **error)
{
	array_each (Script, script, scripts)
		term_each_part (term, script->root)
			if (!check_term(term, targets, nullptr) &&
			    !conduct_is_dormant(scripts, term))
				return check_term(term, targets, error);
	return true;
}
