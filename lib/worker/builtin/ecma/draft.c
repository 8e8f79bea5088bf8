#include "worker/builtin/draft.h"

#include "base/text.h"
#include "worker/builtin/ambient.h"
#include "worker/builtin/ecma/assertion.h"
#include "worker/builtin/ecma/layout.h"

enum {
	MAX_INLINE_CHARS = 60 /* a longer call is given a name before it is asserted on */
};

typedef struct {
	Draft *draft;
	Arena *arena;
	const Tryout *tryout;
	const Script *script;
	const Dialect *dialect;
	GPtrArray *holdings;
	GPtrArray *taken; /* the names in use */
	Rendering rendering;
	const char *result;
} Writer;

static void say(Writer *writer, const char *statement)
{
	g_ptr_array_add(writer->draft->statements, (void *)statement);
	writer->draft->is_async |= strstr(statement, "await ") != nullptr;
}

static void say_phrase(Writer *writer, const char *pattern, const char *const *parts)
{
	say(writer, phrase(writer->arena, pattern, parts));
}

static void end_paragraph(Writer *writer)
{
	const GPtrArray *statements = writer->draft->statements;

	if (statements->len && *(char *)statements->pdata[statements->len - 1])
		say(writer, "");
}

static const char *fresh_name(Writer *writer, const char *wish, const char *fallback)
{
	const Module *module = writer->draft->target->module;
	const char *base =
		wish && !name_is_reserved(wish) && !module_imported(module, wish) ? wish : fallback;
	const char *name = base;

	for (int n = 2; list_has_text(writer->taken, name) || module_imported(module, name); n++)
		name = arena_printf(writer->arena, "%s%d", base, n);
	g_ptr_array_add(writer->taken, (void *)name);
	return name;
}

/* "cache" for LruCache. */
static const char *instance_name(Writer *writer, const char *class_name)
{
	const char *word = class_name;

	for (const char *at = class_name; at && *at; at++)
		if (at > class_name && g_ascii_isupper(*at) && g_ascii_islower(at[1]))
			word = at;
	return fresh_name(writer,
			  word ? arena_keep(writer->arena, g_ascii_strdown(word, -1)) : nullptr,
			  "instance");
}

static bool is_claimed(const Writer *writer, const cJSON *view)
{
	for (guint i = 0; i < writer->draft->claims->len; i++)
		if (g_array_index(writer->draft->claims, Claim, i).view == view)
			return true;
	return false;
}

static const cJSON *find_view(const Writer *writer, const char *const *of, guint index)
{
	json_each (view, json_get(writer->tryout->seen, "views"))
		if (text_in(json_str(view, "of"), of) && json_int(view, "index", -1) == (int)index)
			return view;
	return nullptr;
}

static const char *name_of(const Value *value, const void *data)
{
	const Writer *writer = data;
	guint index;

	return g_ptr_array_find(writer->holdings, value, &index)
		       ? writer->draft->names->pdata[index]
		       : nullptr;
}

/* The name of the type that a value passes for, where a test can write it. */
static const char *cast_of(const Value *value, const void *data)
{
	const Writer *writer = data;
	const Type *type = value->shape;

	if (!type || value->ill_typed || writer->draft->casts_to_never)
		return nullptr;
	bool is_home = type->home_file && module_import_type(writer->draft->target->module,
							     type->home_file, type->home_export);
	const char *name = is_home                            ? type->home_export
			   : type->standard && !type->of->len ? type->standard
							      : nullptr;

	return name && !type->branded ? arena_printf(writer->arena, "unknown as %s", name) : name;
}

static const char *name_holding(Writer *writer, guint index)
{
	const Value *value = writer->holdings->pdata[index];
	GPtrArray *names = writer->draft->names;

	if (!names->pdata[index])
		names->pdata[index] = (void *)fresh_name(
			writer, value->name, value->kind == VALUE_FUNCTION ? "callback" : "input");
	return names->pdata[index];
}

/* The explorer writes a callback that turns up in a result as $held0, $held1 and so on. */
static const char *resolve_held(const char *name, void *data)
{
	Writer *writer = data;
	guint index = g_str_has_prefix(name, "$held")
			      ? (guint)g_ascii_strtoull(name + strlen("$held"), nullptr, 10)
			      : G_MAXUINT;

	return index < writer->holdings->len ? name_holding(writer, index) : nullptr;
}

static GPtrArray *assertions_on(Writer *writer, const cJSON *view, const char *actual)
{
	GPtrArray *statements = assertions_of(writer->draft, view, actual);

	for (guint i = 0; i < statements->len; i++) {
		const char *named =
			code_rename(writer->arena, statements->pdata[i], resolve_held, writer);

		statements->pdata[i] = (void *)code_shorten(writer->arena, named);
	}
	return statements;
}

static void say_assertions(Writer *writer, const cJSON *view, const char *actual)
{
	const GPtrArray *statements = assertions_on(writer, view, actual);

	array_each (char, statement, statements)
		say(writer, statement);
}

static void choose_names(Writer *writer)
{
	g_autoptr(GPtrArray) values = script_values(writer->script);

	for (guint i = 0; i < writer->holdings->len; i++) {
		guint uses = 0;

		array_each (Value, value, values)
			uses += value == writer->holdings->pdata[i];
		if (uses > 1 || is_claimed(writer, find_view(writer, STRINGS("held", "calls"), i)))
			name_holding(writer, i);
	}
	json_each (view, json_get(writer->tryout->seen, "views"))
		assertions_on(writer, view, "");
}

static void fix_surroundings(Writer *writer)
{
	const Dialect *dialect = writer->dialect;
	GPtrArray *cleanup = writer->draft->cleanup;
	bool reads_clock = tryout_used(writer->tryout, "clock");

	if (reads_clock || tryout_used(writer->tryout, "timers")) {
		say_phrase(writer, reads_clock ? dialect->fix_clock : dialect->fix_timers,
			   STRINGS(writer->script->utc ? "new Date(\"" FIXED_TIME "Z\")"
						       : FIXED_LOCAL_DATE));
		list_add_text(cleanup, dialect->restore_timers);
	}
	if (tryout_used(writer->tryout, "random")) {
		say_phrase(writer, dialect->fix_random,
			   STRINGS(number_text(writer->arena, writer->script->random)));
		list_add_text(cleanup, dialect->restore_mocks);
	}
	if (writer->draft->target->uses_storage) {
		const char *text = writer->draft->target->function->source->text;

		list_add_text(cleanup,
			      strstr(text, "localStorage") ? "localStorage.clear()" : nullptr);
		list_add_text(cleanup,
			      strstr(text, "sessionStorage") ? "sessionStorage.clear()" : nullptr);
	}
}

/* Returns its name, if something is asserted of it. */
static const char *stand_in(Writer *writer, const cJSON *view)
{
	const Ambient *ambient = writer->draft->target->ambient->pdata[json_int(view, "index", 0)];
	bool is_console = text_is(ambient->owner, "console");
	const char *name = is_claimed(writer, view)
				   ? fresh_name(writer,
						text_is(ambient->member, "fetch") ? "request"
										  : ambient->member,
						"spy")
				   : nullptr;
	const char *member = string_text(writer->arena, ambient->member);
	const char *answer = ambient_answer(writer->arena, ambient, writer->script);
	const char *spy = answer || is_console
				  ? phrase(writer->arena, writer->dialect->answer,
					   STRINGS(ambient->owner, member,
						   answer ? answer : "() => undefined"))
				  : phrase(writer->arena, writer->dialect->stand_in,
					   STRINGS(ambient->owner, member,
						   writer->rendering.casts ? " as never" : ""));

	if (!name && !json_count(view, "shot.children"))
		return nullptr;
	say(writer, name ? arena_printf(writer->arena, "const %s = %s", name, spy) : spy);
	/* The project's set-up may have mocked a package already, and then its calls pile up. */
	list_add_text(writer->draft->cleanup,
		      is_console || answer ? nullptr : writer->dialect->clear_mocks);
	list_add_text(writer->draft->cleanup, writer->dialect->restore_mocks);
	return name;
}

static const char *spy_text(const Writer *writer, const char *function)
{
	bool is_idle = writer->dialect->has_bare_spies && text_is(function, "() => undefined");

	return phrase(writer->arena, writer->dialect->spy, STRINGS(is_idle ? "" : function));
}

static void declare_holdings(Writer *writer)
{
	for (guint i = 0; i < writer->holdings->len; i++) {
		const Value *value = writer->holdings->pdata[i];
		const char *name = writer->draft->names->pdata[i];
		const char *text = value_definition(writer->arena, value, &writer->rendering);
		bool needs_type = writer->rendering.casts && text_is(text, "[]");

		if (is_claimed(writer, find_view(writer, STRINGS("calls"), i)))
			text = spy_text(writer, text);
		if (name)
			say(writer, arena_printf(writer->arena, "const %s%s = %s", name,
						 needs_type ? ": never[]" : "", text));
	}
}

static const char *step_expression(Writer *writer, guint index)
{
	const char *text = step_text(writer->arena, &writer->script->steps[index],
				     writer->draft->subject, writer->result, &writer->rendering);

	if (text_is(tryout_manner(writer->tryout, index), "drained"))
		return arena_printf(writer->arena, "Array.from(%s)", text);
	if (text_is(tryout_manner(writer->tryout, index), "timed"))
		return arena_printf(writer->arena, "Promise.all([%s, %s])", text,
				    writer->dialect->run_timers);
	return text;
}

static bool uses_result(const Script *script)
{
	for (guint i = 0; i < script->count; i++)
		if (script->steps[i].kind == STEP_ON_RESULT)
			return true;
	return false;
}

/* `const result = ...`, for a step that is looked at more than once or is too long to read inline.
 */
static const char *bind_step(Writer *writer, guint index, const char *expression)
{
	const Script *script = writer->script;
	bool is_new = index == script->main && script->entry->kind == ENTRY_NEW;
	const char *name =
		is_new ? instance_name(writer, script->entry->name)
		       : fresh_name(writer, nullptr, index == script->main ? "result" : "value");
	bool is_timed = text_is(tryout_manner(writer->tryout, index), "timed");

	say(writer, arena_printf(writer->arena, is_timed ? "const [%s] = %s" : "const %s = %s",
				 name, expression));
	end_paragraph(writer);
	if (index == script->main)
		writer->result = name;
	return name;
}

static void write_step(Writer *writer, guint index)
{
	const cJSON *view = tryout_step_view(writer->tryout, index);
	const char *manner = tryout_manner(writer->tryout, index);
	bool is_awaited = text_in(manner, STRINGS("awaited", "timed"));
	const char *call = step_expression(writer, index);
	const char *expression = is_awaited ? arena_printf(writer->arena, "await %s", call) : call;
	guint assertions = view ? assertions_on(writer, view, expression)->len : 0;

	if (json_get(view, "error"))
		say_phrase(writer, is_awaited ? writer->dialect->rejects : writer->dialect->throws,
			   STRINGS(call, json_str(view, "shot.text")));
	else if ((index == writer->script->main && uses_result(writer->script)) || assertions > 1 ||
		 (assertions &&
		  (text_is(manner, "timed") || strlen(expression) > MAX_INLINE_CHARS)))
		say_assertions(writer, view, bind_step(writer, index, expression));
	else if (assertions)
		say_assertions(writer, view, expression);
	else
		say(writer, text_is(manner, "detached")
				    ? arena_printf(writer->arena, "void %s", call)
				    : expression);
}

static void write_steps(Writer *writer)
{
	const Script *script = writer->script;
	bool has_promises = writer->draft->target->is_asynchronous;

	for (guint i = 0; i < script->count; i++) {
		const Step *step = &script->steps[i];

		if (step->kind == STEP_WAIT) {
			say_phrase(writer,
				   has_promises ? writer->dialect->wait_async
						: writer->dialect->wait,
				   STRINGS(number_text(writer->arena, step->value->number)));
			continue;
		}
		has_promises |=
			!text_in(tryout_manner(writer->tryout, i), STRINGS("plain", "drained"));
		if (step->kind == STEP_MAKE) {
			writer->draft->subject =
				instance_name(writer, script->entry->receiver->name);
			say(writer,
			    arena_printf(writer->arena, "const %s = %s", writer->draft->subject,
					 step_expression(writer, i)));
			continue;
		}
		if (i == script->main)
			end_paragraph(writer);
		write_step(writer, i);
	}
}

void draft_write(Draft *draft, bool typed)
{
	Target *target = draft->target;
	const Tryout *tryout = draft->chosen->tryout;
	g_autoptr(GPtrArray) holdings = script_holdings(tryout->script);
	g_autoptr(GHashTable) spies = g_hash_table_new(nullptr, nullptr);
	Writer writer = { draft,
			  target->arena,
			  tryout,
			  tryout->script,
			  dialect_of(&target->module->style),
			  holdings,
			  arena_list(target->arena),
			  { tryout->script->utc, typed, name_of, &writer, cast_of },
			  nullptr };

	draft->statements = arena_list(target->arena);
	draft->cleanup = arena_list(target->arena);
	draft->names = arena_list(target->arena);
	draft->is_async = false;
	g_ptr_array_set_size(draft->names, (int)holdings->len);
	choose_names(&writer);
	fix_surroundings(&writer);
	json_each (view, json_get(tryout->seen, "views"))
		if (text_is(json_str(view, "of"), "ambient"))
			g_hash_table_insert(spies, view, (void *)stand_in(&writer, view));
	declare_holdings(&writer);
	write_steps(&writer);
	json_each (view, json_get(tryout->seen, "views")) {
		const char *of = json_str(view, "of");

		if (text_is(of, "step") || !is_claimed(&writer, view))
			continue;
		if (!g_str_has_prefix(draft->statements->pdata[draft->statements->len - 1],
				      writer.dialect->expect))
			end_paragraph(&writer);
		say_assertions(&writer, view,
			       text_is(of, "subject") ? draft->subject
			       : text_is(of, "ambient")
				       ? g_hash_table_lookup(spies, view)
				       : draft->names->pdata[json_int(view, "index", 0)]);
	}
}

Draft *draft_new(Target *target, Case *chosen)
{
	Draft *draft = g_new(Draft, 1);

	*draft = (Draft){ target, chosen,
			  .claims = tryout_claims(chosen->tryout, target, chosen->duty) };
	draft_write(draft, target->module->style.typescript);
	return draft;
}

void draft_free(Draft *draft)
{
	if (!draft)
		return;
	g_array_unref(draft->claims);
	case_free(draft->chosen);
	g_free(draft);
}
