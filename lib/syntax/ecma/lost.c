/* There is no tree to go by, so this looks for lines that start as a top-level function does. */
#include "syntax/ecma/lost.h"

#include "syntax/node.h"

static const char opening[] =
	"^(?<export>export +(?<default>default +)?)?(?|"
	"(?:async +)?function\\b[ *]*([\\w$]+)|"
	"(?:abstract +)?class +([\\w$]+)|"
	"(?:const|let|var) +([\\w$]+)[^=\\n]*= *(?:async\\b|function\\b|[(<]|[\\w$]+ *=>))";

enum {
	NAME_GROUP = 3
};

static GHashTable *outermost_names(const GPtrArray *functions)
{
	GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);

	for (guint i = 0; i < functions->len; i++) {
		const Function *function = functions->pdata[i];

		g_hash_table_add(names,
				 g_strdup(function->owner ? function->owner : function->member));
	}
	return names;
}

/* The top-level node that holds an offset, if there is an error in it. */
static TSNode broken_statement_at(TSNode root, uint32_t offset)
{
	TSNode statement =
		ts_node_is_error(root) ? root : ts_node_first_child_for_byte(root, offset);

	return node_exists(statement) && ts_node_has_error(statement) ? statement : NO_NODE;
}

static Function *lost_function(const Source *source, TSNode statement, uint32_t start,
			       const GMatchInfo *match)
{
	g_autofree char *exported = g_match_info_fetch_named(match, "export");
	g_autofree char *as_default = g_match_info_fetch_named(match, "default");
	char *name = g_match_info_fetch(match, NAME_GROUP);
	Function *function = g_new(Function, 1);

	*function = (Function){
		.source = source,
		.member = name,
		.export_name = g_strdup(*as_default ? "default"
					: *exported ? name
						    : nullptr),
		.unreadable = true,
		.node = statement,
		.declaration = statement,
		.start = start,
		.end = ts_node_end_byte(statement),
		.line = source_position(source, start).line,
	};
	return function;
}

static int by_start(const void *first, const void *second)
{
	const Function *a = *(Function *const *)first, *b = *(Function *const *)second;

	return (a->start > b->start) - (a->start < b->start);
}

void find_lost_functions(const Source *source, GPtrArray *functions)
{
	TSNode root = ts_tree_root_node(source->tree);

	if (!ts_node_has_error(root))
		return;
	g_autoptr(GRegex) regex = g_regex_new(opening, G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
	g_autoptr(GHashTable) known = outermost_names(functions);
	g_autoptr(GMatchInfo) match = nullptr;

	for (g_regex_match(regex, source->text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, nullptr)) {
		int start = 0;

		g_match_info_fetch_pos(match, 0, &start, nullptr);
		TSNode statement = broken_statement_at(root, start);

		if (node_exists(statement) &&
		    g_hash_table_add(known, g_match_info_fetch(match, NAME_GROUP)))
			g_ptr_array_add(functions, lost_function(source, statement, start, match));
	}
	g_ptr_array_sort(functions, by_start);
}
