/* Which files and functions of a TypeScript or JavaScript project are worth a test. */
#include "base/file.h"
#include "base/text.h"
#include "plan/conventions.h"
#include "syntax/node.h"
#include "toolchain/modules.h"

enum {
	HEADER_BYTES = 600
};

bool convention_marks_package(const char *name)
{
	return text_is(name, "package.json");
}

bool convention_skips_folder(const char *name)
{
	return *name == '.' ||
	       text_in(name, STRINGS("node_modules", "dist", "build", "coverage", "fixtures",
				     "__fixtures__", "test", "tests", "__tests__"));
}

static bool matches(GRegex **compiled, const char *pattern, const char *text, size_t length)
{
	if (!*compiled)
		*compiled = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, nullptr);
	return g_regex_match_full(*compiled, text, (gssize)length, 0, 0, nullptr, nullptr);
}

static char *read_own(const Project *project, const char *file)
{
	g_autofree char *path = g_build_filename(project->root, file, nullptr);

	return file_read(path, nullptr);
}

bool convention_declares_cases(const char *text)
{
	static GRegex *opens_case;

	return matches(&opens_case, "(?<![.\\w])(describe|it|test|suite)(\\.\\w+)*[ \t]*[(`<]",
		       text, strlen(text));
}

bool convention_is_test(const Project *project, const char *file)
{
	g_autofree char *text = modules_serves_tests(file) ? read_own(project, file) : nullptr;

	if (!text)
		return path_is_test(file);
	return convention_declares_cases(text) || (path_is_test(file) && !strstr(text, "export"));
}

static bool is_tooling(const char *file)
{
	static GRegex *named;

	return matches(
		&named,
		"(^|/)\\.|^[^/]*[.-](config|conf|workspace|preset)([.-][^/]*)?\\.\\w+$|"
		"(^|/)(vite|vitest|jest|babel|eslint|prettier|webpack|rollup|tsup|postcss|"
		"tailwind|next|playwright|cypress)\\.(config|workspace)\\.|"
		"(^|/)(?i:gulpfile|gruntfile)\\.|\\.(stories|bench|test-d|spec-d|generated|gen)\\.|"
		"(^|/)(__generated__|generated|cypress)/",
		file, strlen(file));
}

static bool says_generated(const Project *project, const char *file)
{
	static GRegex *notice;
	g_autofree char *text = read_own(project, file);

	return text && matches(&notice,
			       "(?im)^(\xef\xbb\xbf)?[ \t]*(//|/?\\*).*(@generated|do not edit|"
			       "(file|code) (is|was|has been) (auto-?|automatically )?generated)",
			       text, strnlen(text, HEADER_BYTES));
}

bool convention_wants_tests(const Project *project, const char *file)
{
	if (is_tooling(file))
		return false;
	/* The import graph is dear, so it is only asked about what may be source in disguise. */
	if (modules_serves_tests(file) &&
	    (!path_is_test(file) || strstr(file, "__tests__/") ||
	     convention_is_test(project, file) || modules_is_test(project, file)))
		return false;
	return !says_generated(project, file);
}

/* A search from the exports, through the names that their code mentions. */
typedef struct {
	const Source *source;
	GHashTable *unreached; /* a top-level name, to a GArray of the nodes that it stands for */
	GArray *queue;         /* TSNode */
	GString *name;
} Reach;

static void declare(Reach *reach, const char *name, TSNode node)
{
	char *outermost = g_strndup(name, strcspn(name, "."));
	GArray *nodes = g_hash_table_lookup(reach->unreached, outermost);

	nodes = nodes ? g_array_ref(nodes) : g_array_new(FALSE, FALSE, sizeof node);
	g_array_append_val(nodes, node);
	g_hash_table_insert(reach->unreached, outermost, nodes);
}

/* A table of handlers, say, leads on to the functions in it. */
static void declare_constants(Reach *reach, TSNode statement)
{
	if (node_is(statement, "export_statement"))
		statement = node_field(statement, "declaration");
	if (!node_in(statement, STRINGS("lexical_declaration", "variable_declaration")))
		return;
	node_each_child (declarator, statement) {
		TSNode value = node_field(declarator, "value");
		g_autofree char *name = node_text(reach->source, node_field(declarator, "name"));

		if (name && node_exists(value) && !node_is_function(value))
			declare(reach, name, value);
	}
}

static bool follow_name(TSNode node, void *data)
{
	Reach *reach = data;

	if (ts_node_child_count(node) ||
	    !node_in(node, STRINGS("identifier", "shorthand_property_identifier")))
		return true;
	uint32_t start = ts_node_start_byte(node);

	g_string_append_len(g_string_truncate(reach->name, 0), reach->source->text + start,
			    ts_node_end_byte(node) - start);
	const GArray *nodes = g_hash_table_lookup(reach->unreached, reach->name->str);

	if (nodes) {
		g_array_append_vals(reach->queue, nodes->data, nodes->len);
		g_hash_table_remove(reach->unreached, reach->name->str);
	}
	return false;
}

static bool is_hidden(const Function *function)
{
	return !function->export_name && !function->owner;
}

/* The top-level names that no export leads to. */
static GHashTable *find_unreached(Source *source)
{
	g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(TSNode));
	g_autoptr(GString) name = g_string_new(nullptr);
	Reach reach = { source,
			g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					      (GDestroyNotify)g_array_unref),
			queue, name };

	array_each (Function, function, source_functions(source))
		if (function->export_name)
			g_array_append_val(queue, function->node);
		else
			declare(&reach, function->owner ? function->owner : function->member,
				function->node);
	node_each_child (statement, ts_tree_root_node(source->tree))
		declare_constants(&reach, statement);
	for (guint i = 0; i < queue->len && g_hash_table_size(reach.unreached); i++)
		node_walk(g_array_index(queue, TSNode, i), follow_name, nullptr, &reach);
	return reach.unreached;
}

GPtrArray *convention_functions_in_scope(Source *source)
{
	GPtrArray *functions = g_ptr_array_new();
	g_autoptr(GHashTable) unreached = nullptr;

	array_each (Function, function, source_functions(source)) {
		if (is_hidden(function) && !unreached)
			unreached = find_unreached(source);
		if (is_hidden(function) ? !g_hash_table_contains(unreached, function->member)
					: function->export_name && !function->is_private)
			g_ptr_array_add(functions, function);
	}
	return functions;
}
