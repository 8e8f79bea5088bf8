#include "syntax/shape.h"

#include "base/text.h"
#include "syntax/node.h"

constexpr double ALIKE_FROM = 0.8;

typedef enum {
	HAPPY_PATH,
	BOUNDARY,
	ERROR,
	ASYNC,
	STATEFUL,
} Shape;

const char *const SHAPES[] = { "happy_path", "boundary", "error", "async", "stateful", nullptr };

typedef struct {
	const Source *source;
	Shape shape;
} Survey;

static Shape shape_shown_by(const Source *source, TSNode node)
{
	if (node_in(node, STRINGS("identifier", "type_identifier")))
		return node_text_is(source, node, "Promise") ? ASYNC : HAPPY_PATH;
	if (node_is(node, "throw_statement"))
		return ERROR;
	return node_text_in(source, node_field(node, "operator"), STRINGS("<", "<=", ">", ">="))
		       ? BOUNDARY
		       : HAPPY_PATH;
}

static bool note_shape(TSNode node, void *data)
{
	Survey *survey = data;
	Shape shown = shape_shown_by(survey->source, node);

	survey->shape = MAX(survey->shape, shown);
	return true;
}

const char *function_shape(const Function *function)
{
	Survey survey = { function->source, function->is_async ? ASYNC : HAPPY_PATH };

	if (function->owner && !function->is_static)
		return SHAPES[STATEFUL];
	node_walk(function->node, note_shape, nullptr, &survey);
	return SHAPES[survey.shape];
}

/* Each kind of node, with the kinds of the two before it. */
typedef struct {
	guint64 window;
	GArray *triples; /* guint64 */
} Fingerprint;

static bool note_triple(TSNode node, void *data)
{
	Fingerprint *print = data;

	if (node_is(node, "comment"))
		return false;
	print->window =
		(print->window << 16 | (guint16)g_str_hash(node_kind(node))) & 0xffffffffffff;
	g_array_append_val(print->triples, print->window);
	return true;
}

static int compare_triples(const void *left, const void *right)
{
	guint64 a = *(const guint64 *)left, b = *(const guint64 *)right;

	return (a > b) - (a < b);
}

static GArray *sorted_triples(const Function *function)
{
	Fingerprint print = { 0, g_array_new(FALSE, FALSE, sizeof(guint64)) };

	node_walk(function->node, note_triple, nullptr, &print);
	g_array_sort(print.triples, compare_triples);
	return print.triples;
}

/* By Dice's coefficient. */
bool functions_are_alike(const Function *one, const Function *other)
{
	g_autoptr(GArray) a = sorted_triples(one);
	g_autoptr(GArray) b = sorted_triples(other);
	guint shared = 0;

	for (guint i = 0, j = 0; i < a->len && j < b->len;) {
		int order = compare_triples(&g_array_index(a, guint64, i),
					    &g_array_index(b, guint64, j));

		shared += order == 0;
		i += order <= 0;
		j += order >= 0;
	}
	return 2.0 * shared >= ALIKE_FROM * (a->len + b->len);
}
