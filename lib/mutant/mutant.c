#include "mutant/mutant.h"

#include "mutant/language.h"
#include "syntax/splice.h"

static void mutant_free(void *data)
{
	Mutant *mutant = data;

	g_free(mutant->original);
	g_free(mutant->replacement);
	g_free(mutant->written);
	g_free(mutant);
}

GPtrArray *mutants_new(void)
{
	return g_ptr_array_new_with_free_func(mutant_free);
}

void mutants_add(GPtrArray *mutants, const Function *function, int target)
{
	guint first = mutants->len;

	if (function->unreadable)
		return;
	language_find_mutants(function, mutants);
	for (guint i = first; i < mutants->len; i++) {
		Mutant *mutant = mutants->pdata[i];
		Position start = source_position(function->source, mutant->start);
		Position end = source_position(function->source, mutant->end);

		mutant->id = (int)i + 1;
		mutant->target = target;
		mutant->function = function;
		mutant->line = start.line;
		mutant->column = start.column;
		mutant->end_line = end.line;
		mutant->end_column = end.column;
	}
}

char *mutant_written(const Mutant *mutant)
{
	const Source *source = mutant->function->source;
	g_autoptr(Splice) splice = splice_new(source->text, source->length);

	splice_replace(splice, mutant->start, mutant->end, mutant->written);
	return splice_apply(splice);
}

bool target_is_in(const Source *source, const GPtrArray *targets, guint index)
{
	const Function *function = targets->pdata[index];
	guint first = index;

	if (function->source != source || function->unreadable)
		return false;
	g_ptr_array_find((GPtrArray *)targets, function, &first);
	return first == index;
}
