/*
 * Each existing test shows a habit: a way from a source's folder to its test's, and a suffix. A new
 * test follows its module's own test, or else the habit that is commonest nearby, so long as the
 * runner would pick the file up. Folders end with a slash here, and the root is "".
 */
#include "plan/ecma/layout.h"

#include "base/text.h"
#include "plan/conventions.h"
#include "plan/ecma/pickup.h"
#include "toolchain/modules.h"

typedef enum {
	PLACE_INSIDE,   /* in `to`, within the source's folder: "" or "__tests__/" */
	PLACE_FLAT,     /* all in the folder `to` */
	PLACE_MIRRORED, /* under `to`, as the source lies under `from` */
} Place;

/* Every string in this file is interned, so that == compares them and nothing is to be freed. */
typedef struct {
	Place place;
	const char *from, *to, *suffix, *ending;
	const char *seen_in; /* the folder of the source that showed it */
} Habit;

/* "src/a.test.ts" is "src/", "a", ".test" and ".ts". */
typedef struct {
	const char *folder, *stem, *suffix, *ending;
} Name;

typedef struct {
	const Project *project;
	const Pickup *pickup;
	GPtrArray *tests;
	GPtrArray *habits;     /* Habit: one per test */
	GHashTable *own_habit; /* source to the Habit of its own test */
	GHashTable *by_folder; /* folder to the Habit that is commonest near it */
	GHashTable *path_of;   /* source to its new test */
	GHashTable *taken;     /* the same paths, in lower case as some file systems see them */
} Layout;

static const char *intern_take(char *text)
{
	g_autofree char *owned = text;

	return g_intern_string(owned);
}

#define JOINED(...) intern_take(g_strconcat(__VA_ARGS__, nullptr))

static const char *between(const char *start, const char *end)
{
	return intern_take(g_strndup(start, (gsize)(end - start)));
}

static Name split_name(const char *path, bool is_test)
{
	const char *stem = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
	const char *ending = strrchr(stem, '.') ? strrchr(stem, '.') : stem + strlen(stem);
	const char *suffix = ending;

	if (is_test && ending - stem > 5 && strchr("._-", ending[-5]) &&
	    (g_str_has_prefix(ending - 4, "test") || g_str_has_prefix(ending - 4, "spec")))
		suffix -= 5;
	return (Name){ between(path, stem), between(stem, suffix), between(suffix, ending),
		       g_intern_string(ending) };
}

/* The length of the whole folders that both begin with. */
static size_t shared_start(const char *left, const char *right)
{
	size_t shared = 0;

	for (size_t i = 0; left[i] && left[i] == right[i]; i++)
		if (left[i] == '/')
			shared = i + 1;
	return shared;
}

/* The length of the whole folders that both end with. */
static size_t shared_end(const char *left, const char *right)
{
	size_t left_length = strlen(left), right_length = strlen(right), shared = 0;

	for (size_t n = 1; n <= MIN(left_length, right_length); n++) {
		const char *in_left = left + left_length - n, *in_right = right + right_length - n;

		if (*in_left != *in_right)
			break;
		if ((in_left == left || in_left[-1] == '/') &&
		    (in_right == right || in_right[-1] == '/'))
			shared = n;
	}
	return shared;
}

static Habit habit_between(const char *source_folder, Name test)
{
	size_t rest = shared_end(source_folder, test.folder);
	Habit habit = { rest ? PLACE_MIRRORED : PLACE_FLAT,
			between(source_folder, source_folder + strlen(source_folder) - rest),
			between(test.folder, test.folder + strlen(test.folder) - rest),
			test.suffix,
			test.ending,
			source_folder };

	if (source_folder == test.folder ||
	    (*source_folder && g_str_has_prefix(test.folder, source_folder))) {
		habit.place = PLACE_INSIDE;
		habit.from = g_intern_string("");
		habit.to = g_intern_string(test.folder + strlen(source_folder));
	}
	return habit;
}

/* Of the sources that share the test's name, the one that lies nearest. */
static const char *source_of_test(const GPtrArray *namesakes, Name test)
{
	const char *best = nullptr;
	size_t best_score = 0;

	array_each (char, file, namesakes) {
		const char *folder = split_name(file, false).folder;
		size_t score =
			2 * (shared_start(folder, test.folder) + shared_end(folder, test.folder)) +
			g_str_has_prefix(test.folder, folder);

		if ((folder == test.folder || modules_serves_tests(test.folder)) &&
		    (!best || score > best_score)) {
			best = file;
			best_score = score;
		}
	}
	return best;
}

/* For a test that is named after no source: the folder whose code it probably tests. */
static const char *folder_of_orphan(Name test)
{
	if (!modules_serves_tests(test.folder))
		return test.folder;
	g_autofree char *trimmed = g_strndup(test.folder, strlen(test.folder) - 1);
	const char *parent = split_name(trimmed, false).folder;

	return modules_serves_tests(parent) ? g_intern_string("") : parent;
}

static void learn_test(Layout *layout, const char *file, GHashTable *sources_by_stem)
{
	Name test = split_name(file, true);
	const GPtrArray *namesakes = g_hash_table_lookup(sources_by_stem, test.stem);
	const char *source = namesakes ? source_of_test(namesakes, test) : nullptr;
	Habit habit = habit_between(
		source ? split_name(source, false).folder : folder_of_orphan(test), test);
	Habit *kept = g_memdup2(&habit, sizeof habit);

	g_ptr_array_add(layout->habits, kept);
	if (source && !g_hash_table_contains(layout->own_habit, source))
		g_hash_table_insert(layout->own_habit, (void *)source, kept);
}

/* The top of a mirrored folder looks flat, until a test further down shows otherwise. */
static void spread_mirroring(Layout *layout)
{
	g_autoptr(GHashTable) mirrors = g_hash_table_new(nullptr, nullptr);

	array_each (Habit, habit, layout->habits)
		if (habit->place == PLACE_MIRRORED)
			g_hash_table_add(mirrors, (void *)JOINED(habit->from, "\n", habit->to));
	array_each (Habit, habit, layout->habits)
		if (habit->place == PLACE_FLAT &&
		    g_hash_table_contains(mirrors, JOINED(habit->from, "\n", habit->to)))
			habit->place = PLACE_MIRRORED;
}

static void learn(Layout *layout)
{
	g_autoptr(GHashTable) sources_by_stem =
		g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_ptr_array_unref);

	array_each (char, file, project_files(layout->project)) {
		const char *stem = split_name(file, false).stem;

		if (modules_serves_tests(file)) {
			if (pickup_accepts(layout->pickup, file) &&
			    convention_is_test(layout->project, file))
				g_ptr_array_add(layout->tests, file);
			continue;
		}
		if (!g_hash_table_contains(sources_by_stem, stem))
			g_hash_table_insert(sources_by_stem, (void *)stem, g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(sources_by_stem, stem), file);
	}
	array_each (char, file, layout->tests)
		learn_test(layout, file, sources_by_stem);
	spread_mirroring(layout);
}

static Layout *layout_of(const Project *project)
{
	static GHashTable *layouts;

	if (!layouts)
		layouts = g_hash_table_new(nullptr, nullptr);
	Layout *layout = g_hash_table_lookup(layouts, project);

	if (layout)
		return layout;
	layout = g_new(Layout, 1);
	*layout = (Layout){ .project = project,
			    .pickup = pickup_read(project),
			    .tests = g_ptr_array_new(),
			    .habits = g_ptr_array_new(),
			    .own_habit = g_hash_table_new(g_str_hash, g_str_equal),
			    .by_folder = g_hash_table_new(nullptr, nullptr),
			    .path_of = g_hash_table_new(g_str_hash, g_str_equal),
			    .taken = g_hash_table_new(nullptr, nullptr) };
	g_hash_table_insert(layouts, (void *)project, layout);
	learn(layout);
	return layout;
}

const GPtrArray *layout_tests(const Project *project)
{
	return layout_of(project)->tests;
}

static const Habit *commonest_near(Layout *layout, const char *folder)
{
	g_autoptr(GHashTable) votes =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
	const Habit *best = g_hash_table_lookup(layout->by_folder, folder);
	size_t nearest = 0;
	guint most = 0;

	if (best)
		return best;
	array_each (Habit, habit, layout->habits)
		nearest = MAX(nearest, shared_start(folder, habit->seen_in));
	array_each (Habit, habit, layout->habits) {
		if (shared_start(folder, habit->seen_in) < nearest)
			continue;
		char *key = g_strdup_printf("%d %s %s", habit->place, habit->to, habit->suffix);
		guint count = GPOINTER_TO_UINT(g_hash_table_lookup(votes, key)) + 1;

		g_hash_table_insert(votes, key, GUINT_TO_POINTER(count));
		if (count > most) {
			most = count;
			best = habit;
		}
	}
	g_hash_table_insert(layout->by_folder, (void *)folder, (void *)best);
	return best;
}

static const char *folder_by_habit(const Habit *habit, const char *folder)
{
	if (habit->place == PLACE_INSIDE)
		return JOINED(folder, habit->to);
	if (habit->place == PLACE_MIRRORED && g_str_has_prefix(folder, habit->from))
		return JOINED(habit->to, folder + strlen(habit->from));
	return habit->to;
}

/* A test is in the language of its source, and holds JSX or is CommonJS only if it can be. */
static const char *preferred_ending(const Project *project, const Habit *habit, const char *own)
{
	if (habit && path_is_typescript(habit->ending) == path_is_typescript(own) &&
	    !g_str_has_suffix(own, "x") && !g_str_has_suffix(habit->ending, "x"))
		return habit->ending;
	if (project->runner == RUNNER_VITEST && own[1] == 'c')
		return JOINED(".", own + 2);
	return own;
}

static void add_choices(GPtrArray *list, const char *const *choices)
{
	for (; *choices; choices++)
		g_ptr_array_add(list, (void *)*choices);
}

static const char *name_path(Name name)
{
	return JOINED(name.folder, name.stem, name.suffix, name.ending);
}

/* The first choice that the runner picks up; if it would take none, simply the first. */
static Name choose_name(Layout *layout, const char *file)
{
	Name source = split_name(file, false);
	const Habit *own = g_hash_table_lookup(layout->own_habit, file);
	const Habit *habit = own ? own : commonest_near(layout, source.folder);
	g_autoptr(GPtrArray) folders = g_ptr_array_new();
	g_autoptr(GPtrArray) suffixes = g_ptr_array_new();
	g_autoptr(GPtrArray) endings = g_ptr_array_new();

	if (habit) {
		add_choices(folders, STRINGS(folder_by_habit(habit, source.folder)));
		add_choices(suffixes, STRINGS(habit->suffix));
	}
	add_choices(folders, STRINGS(source.folder, JOINED(source.folder, "__tests__/")));
	array_each (char, hint, layout->pickup->hints)
		add_choices(folders, STRINGS(JOINED(hint, "/")));
	add_choices(folders, STRINGS("test/", "tests/"));
	add_choices(suffixes, STRINGS(".test", ".spec"));
	g_ptr_array_extend(suffixes, layout->pickup->suffixes, nullptr, nullptr);
	add_choices(endings, STRINGS(preferred_ending(layout->project, habit, source.ending),
				     path_is_typescript(file) ? ".ts" : ".js", source.ending, ".ts",
				     ".js", ".tsx", ".mjs", ".cjs", ".mts"));
	array_each (char, ending, endings)
		array_each (char, folder, folders)
			array_each (char, suffix, suffixes) {
				Name name = { folder, source.stem, suffix, ending };

				if (pickup_accepts(layout->pickup, name_path(name)))
					return name;
			}
	return (Name){ folders->pdata[0], source.stem, suffixes->pdata[0], endings->pdata[0] };
}

static bool claim(Layout *layout, const char *path)
{
	g_autofree char *absolute = g_build_filename(layout->project->root, path, nullptr);

	return !g_file_test(absolute, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK) &&
	       g_hash_table_add(layout->taken, (void *)intern_take(g_ascii_strdown(path, -1)));
}

const char *convention_test_path(const Project *project, const char *file)
{
	Layout *layout = layout_of(project);
	const char *path = g_hash_table_lookup(layout->path_of, file);

	if (path)
		return path;
	const char *plain = name_path(choose_name(layout, file));

	path = plain;
	for (int n = 1; !claim(layout, path); n++) {
		g_autofree char *tag =
			n == 1 ? g_strdup("sidecrew") : g_strdup_printf("sidecrew-%d", n);

		path = intern_take(convention_tagged_path(plain, file, tag));
	}
	g_hash_table_insert(layout->path_of, (void *)g_intern_string(file), (void *)path);
	return path;
}

char *convention_tagged_path(const char *test_path, const char *file, const char *tag)
{
	Name test = split_name(test_path, true);
	const char *stem = split_name(file, false).stem;

	/* A suffix of several parts, such as ".unit.test", must stay whole. */
	if (!g_str_has_prefix(test.stem, JOINED(stem, ".")))
		stem = test.stem;
	return g_strconcat(test.folder, stem, ".", tag, test.stem + strlen(stem), test.suffix,
			   test.ending, nullptr);
}
