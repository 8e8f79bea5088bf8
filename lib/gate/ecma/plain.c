/* Decides whether a test may share a compiler call and a runner process with others. */
#include "gate/ecma/conduct.h"
#include "syntax/node.h"

/* Built-in modules that reach outside a test's own module registry. */
#define FAR_REACHING                                                                               \
	"fs", "child_process", "worker_threads", "cluster", "vm", "v8", "node:module",             \
		"inspector", "net", "tls", "dgram", "http", "https", "http2", "async_hooks",       \
		"diagnostics_channel", "domain", "repl", "sqlite", "wasi", "inspector/promises"

/* Built-in modules that are harmless to use, but whose objects all tests in a process share. */
#define SHARED                                                                                     \
	"process", "assert", "buffer", "Buffer", "crypto", "dns", "events", "os", "path",          \
		"perf_hooks", "querystring", "readline", "stream", "string_decoder", "timers",     \
		"tty", "url", "URL", "URLSearchParams", "TextEncoder", "TextDecoder", "util",      \
		"zlib"

static bool has_reference_directive(const Script *script)
{
	for (guint i = 0; i < script->comments->len; i++) {
		g_autofree char *text =
			node_text(script->source, g_array_index(script->comments, TSNode, i));

		if (g_regex_match_simple("^///\\s*<", text, G_REGEX_RAW, 0))
			return true;
	}
	return false;
}

/* Without an import or export, a TypeScript file declares its names for all the others. */
static bool declares_globally(Script *script)
{
	bool is_module = !script_is_typescript(script);

	term_each_child (statement, script->root) {
		is_module |= term_in(statement, "import_statement", "export_statement");
		if (term_is(statement, "ambient_declaration") &&
		    term_in(statement->first, "statement_block", "module"))
			return true;
	}
	return !is_module;
}

static bool is_shared(Term *term)
{
	return origin_under(origin_of(term), SHARED) && !strchr(origin_of(term)->path, '(');
}

static bool writes_to_shared(Term *term)
{
	const Origin *callee = origin_called(term);

	if (term_in(term, "assignment_expression", "augmented_assignment_expression",
		    "update_expression") ||
	    text_is(term->sign, "delete"))
		return term_is_member(term_bare(term->first)) && is_shared(term_bare(term->first));
	if (origin_in(callee, "Object.assign", "Object.defineProperty", "Object.defineProperties",
		      "Object.setPrototypeOf", "Object.freeze", "Reflect.set",
		      "Reflect.defineProperty", "Reflect.deleteProperty", "vi.spyOn", "jest.spyOn",
		      "jest.replaceProperty", "mock.method", "sinon.stub", "sinon.replace"))
		return is_shared(term_argument(term, 0));
	return origin_in(callee, "vi.stubEnv") ||
	       (origin_under(callee, "process") &&
		!origin_under(callee, "process.cwd", "process.nextTick", "process.hrtime",
			      "process.memoryUsage", "process.uptime", "process.version",
			      "process.versions", "process.env", "process.platform"));
}

static bool runs_unseen_code(Term *term)
{
	const Origin *callee = origin_called(term);

	return origin_in(callee, "eval", "Function") ||
	       (origin_in(callee, "require", "import") && !specifier_loaded(term));
}

bool conduct_is_plain(Script *script)
{
	if (source_first_error(script->source) || has_reference_directive(script) ||
	    declares_globally(script))
		return false;
	array_each (Import, import, source_imports(script->source))
		if (!import->is_type_only &&
		    origin_under(origin_of_module(script, import->specifier), FAR_REACHING))
			return false;
	term_each_part (term, script->root)
		if (origin_under(origin_of(term), FAR_REACHING) || writes_to_shared(term) ||
		    runs_unseen_code(term))
			return false;
	return true;
}
