#include "syntax/source.h"

#include "base/file.h"
#include "base/text.h"
#include "syntax/language.h"
#include "syntax/node.h"

/* A Position is kept for every so many bytes, so that finding one is quick on a line of any length.
 */
enum {
	LANDMARK_BYTES = 256
};

static Position position_after(Position at, const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		unsigned char byte = text[i];

		if (byte == '\n')
			at = (Position){ at.line + 1, 1 };
		else if (byte >= 0xf0) /* starts a character that takes a surrogate pair */
			at.column += 2;
		else if ((byte & 0xc0) != 0x80)
			at.column++;
	}
	return at;
}

static GArray *landmarks_of(const char *text, size_t length)
{
	GArray *landmarks = g_array_new(false, false, sizeof(Position));
	Position at = { 1, g_str_has_prefix(text, "\xef\xbb\xbf") ? 0 : 1 };

	for (size_t offset = 0; offset <= length; offset += LANDMARK_BYTES) {
		g_array_append_val(landmarks, at);
		at = position_after(at, text + offset, MIN(LANDMARK_BYTES, length - offset));
	}
	return landmarks;
}

Position source_position(const Source *source, uint32_t offset)
{
	uint32_t beyond = offset % LANDMARK_BYTES;

	return position_after(g_array_index(source->landmarks, Position, offset / LANDMARK_BYTES),
			      source->text + offset - beyond, beyond);
}

Source *source_parse(const char *path, const char *text)
{
	Source *source = g_new0(Source, 1);

	source->path = g_strdup(path);
	source->text = g_strdup(text);
	source->length = strlen(text);
	source->tree = language_parse(path, text, source->length);
	source->landmarks = landmarks_of(text, source->length);
	return source;
}

Source *source_read(const char *root, const char *path, GError **error)
{
	g_autofree char *full_path = g_build_filename(root, path, nullptr);
	g_autofree char *text = file_read(full_path, error);

	return text ? source_parse(path, text) : nullptr;
}

void source_free(Source *source)
{
	if (!source)
		return;
	g_clear_pointer(&source->functions, g_ptr_array_unref);
	g_clear_pointer(&source->imports, g_ptr_array_unref);
	g_array_unref(source->landmarks);
	ts_tree_delete(source->tree);
	g_free(source->text);
	g_free(source->path);
	g_free(source);
}

uint32_t source_first_error(const Source *source)
{
	TSNode node = ts_tree_root_node(source->tree);

	if (!ts_node_has_error(node))
		return 0;
	g_auto(NodeChildren) descent = node_children(node);

	for (bool more = ts_tree_cursor_goto_first_child(&descent.cursor); more;) {
		TSNode child = ts_tree_cursor_current_node(&descent.cursor);

		if (ts_node_has_error(child)) {
			node = child;
			more = ts_tree_cursor_goto_first_child(&descent.cursor);
		} else {
			more = ts_tree_cursor_goto_next_sibling(&descent.cursor);
		}
	}
	return node_line(node);
}

void function_free(Function *function)
{
	g_free(function->name);
	g_free(function->owner);
	g_free(function->member);
	g_free(function->export_name);
	g_free(function);
}

static void name_uniquely(GPtrArray *functions)
{
	g_autoptr(GHashTable) counts =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);

	array_each (Function, function, functions) {
		char *name = function->owner
				     ? g_strconcat(function->owner, ".", function->member, nullptr)
				     : g_strdup(function->member);
		unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1;

		function->name =
			count == 1 ? g_strdup(name) : g_strdup_printf("%s~%u", name, count);
		g_hash_table_insert(counts, name, GUINT_TO_POINTER(count));
	}
}

const GPtrArray *source_functions(Source *source)
{
	if (!source->functions) {
		source->functions = g_ptr_array_new_with_free_func((GDestroyNotify)function_free);
		language_find_functions(source, source->functions);
		name_uniquely(source->functions);
	}
	return source->functions;
}

/* For a member, the exported name stands in for its outermost owner. */
static bool is_exported_as(const Function *function, const char *name)
{
	if (!function->export_name || !g_str_has_prefix(name, function->export_name))
		return false;
	return text_is(name + strlen(function->export_name),
		       function->owner ? strchr(function->name, '.') : "");
}

const Function *source_function(Source *source, const char *name)
{
	const GPtrArray *functions = source_functions(source);

	if (!name)
		return nullptr;
	array_each (Function, function, functions)
		if (text_is(function->name, name))
			return function;
	array_each (Function, function, functions)
		if (is_exported_as(function, name))
			return function;
	return nullptr;
}

static void import_free(void *data)
{
	Import *import = data;

	g_free(import->specifier);
	g_ptr_array_unref(import->bindings);
	g_free(import);
}

const GPtrArray *source_imports(Source *source)
{
	if (!source->imports) {
		source->imports = g_ptr_array_new_with_free_func(import_free);
		language_find_imports(source, source->imports);
	}
	return source->imports;
}

char *function_hash(const Function *function)
{
	return text_hash(function->source->text + function->start, function->end - function->start);
}
