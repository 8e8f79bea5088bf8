/* An edit that changes a function's text and nothing else. A comment would not outlive compiling.
 */
#include "mutant/ecma/site.h"
#include "syntax/splice.h"

/* esbuild drops a statement that it knows to be pure, such as `void 0`. */
#define NOTHING "\"sidecrew\".valueOf()"

static void edit_expression(Splice *splice, TSNode expression)
{
	splice_insert(splice, node_start(expression), "(" NOTHING ", ");
	splice_insert(splice, node_end(expression), ")");
}

static void edit_function(Splice *splice, TSNode function)
{
	TSNode body = node_field(function, "body");

	if (node_is(body, "statement_block"))
		splice_insert(splice, body_opening(body), "; " NOTHING ";");
	else
		edit_expression(splice, body);
}

static void edit_factory(Splice *splice, TSNode call)
{
	edit_expression(splice, call);
	node_each_child (argument, node_field(call, "arguments"))
		if (node_is_function(node_unwrap(argument)))
			edit_function(splice, node_unwrap(argument));
}

char *source_harmlessly_edited(const Source *source, const GPtrArray *functions)
{
	g_autoptr(Splice) splice = splice_new(source->text, source->length);

	for (guint i = 0; i < functions->len; i++) {
		const Function *function = functions->pdata[i];

		if (!target_is_in(source, functions, i))
			continue;
		if (function->kind == FUNCTION_FACTORY_MADE)
			edit_factory(splice, function->node);
		else
			edit_function(splice, function->node);
	}
	return splice_apply(splice);
}
