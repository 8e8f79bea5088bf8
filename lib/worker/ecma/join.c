#include "worker/ecma/join.h"

#include "base/text.h"

static Share *share_at(const GArray *shares, guint index)
{
	return &g_array_index(shares, Share, index);
}

static GHashTable *set_new(void)
{
	return g_hash_table_new(g_str_hash, g_str_equal);
}

static bool is_test(const Item *item)
{
	return item->kind == ITEM_TEST || item->kind == ITEM_SUITE;
}

/* Each name that a share mentions, with the text that declares it: "" if it comes from outside. */
static GHashTable *meanings_in(const Share *share, guint index)
{
	GHashTable *meanings = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);

	array_each (Item, item, share->items) {
		array_each (char, name, item->mentions)
			if (!g_hash_table_contains(meanings, name))
				g_hash_table_insert(meanings, name, g_strdup(""));
		/* State means something else in each share, however it is spelled. */
		array_each (char, name, item->declares)
			g_hash_table_insert(
				meanings, name,
				g_strdup_printf(
					"%s%u:%s", (char *)g_hash_table_lookup(meanings, name),
					item->kind == ITEM_STATE ? index : 0, item->text->str));
	}
	return meanings;
}

/* The names that do not mean the same in every share that mentions them. */
static GHashTable *find_clashes(const GArray *shares)
{
	g_autoptr(GHashTable) first =
		g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);
	GHashTable *clashes = set_new();

	for (guint i = 0; i < shares->len; i++) {
		g_autoptr(GHashTable) meanings = meanings_in(share_at(shares, i), i);
		GHashTableIter each;
		void *name, *meaning;

		for (g_hash_table_iter_init(&each, meanings);
		     g_hash_table_iter_next(&each, &name, &meaning);)
			if (!g_hash_table_contains(first, name))
				g_hash_table_insert(first, name, g_strdup(meaning));
			else if (!text_is(g_hash_table_lookup(first, name), meaning))
				g_hash_table_add(clashes, name);
	}
	return clashes;
}

static bool any_in(const GPtrArray *names, GHashTable *set)
{
	array_each (char, name, names)
		if (g_hash_table_contains(set, name))
			return true;
	return false;
}

static bool add_all(GHashTable *set, const GPtrArray *names)
{
	bool grew = false;

	array_each (char, name, names)
		grew |= g_hash_table_add(set, name);
	return grew;
}

static bool must_stay_private(const Item *item, GHashTable *clashes)
{
	return item->kind == ITEM_SETUP ||
	       ((item->kind == ITEM_HELPER || item->kind == ITEM_STATE) &&
		any_in(item->mentions, clashes));
}

/* What uses a clashing name has to move with it, and so clashes too. */
static void spread_clashes(const GArray *shares, GHashTable *clashes)
{
	for (bool grew = true; grew;) {
		grew = false;
		for (guint i = 0; i < shares->len; i++)
			array_each (Item, item, share_at(shares, i)->items)
				if (must_stay_private(item, clashes))
					grew |= add_all(clashes, item->declares);
	}
}

/* The share's only suite, if these items can move into it without meeting a name of theirs. */
static Item *suite_to_hold(const GPtrArray *tests, const GPtrArray *moving)
{
	Item *suite = tests->len == 1 ? tests->pdata[0] : nullptr;
	g_autoptr(GHashTable) inner = set_new();

	if (!suite || suite->kind != ITEM_SUITE)
		return nullptr;
	array_each (Item, child, suite->children)
		add_all(inner, child->declares);
	array_each (Item, item, moving)
		if (any_in(item->mentions, inner))
			return nullptr;
	return suite;
}

/* Add to `common` what the share can leave in the open, once; return its tests, with the rest. */
static GPtrArray *enclose(Joiner *joiner, const Share *share, GHashTable *clashes,
			  GPtrArray *common, GHashTable *seen)
{
	g_autoptr(GPtrArray) moving = g_ptr_array_new();
	GPtrArray *tests = g_ptr_array_new();

	array_each (Item, item, share->items)
		if (is_test(item))
			g_ptr_array_add(tests, item);
		else if (must_stay_private(item, clashes))
			g_ptr_array_add(moving, item);
		else if (g_hash_table_add(seen, item->text->str))
			g_ptr_array_add(common, item);
	if (!moving->len)
		return tests;
	Item *suite = suite_to_hold(tests, moving);

	if (suite) {
		g_ptr_array_extend_and_steal(moving, suite->children);
		suite->children = g_steal_pointer(&moving);
		return tests;
	}
	g_ptr_array_extend(moving, tests, nullptr, nullptr);
	g_ptr_array_set_size(tests, 0);
	g_ptr_array_add(tests, outline_wrap(joiner->store, joiner->style, share->name,
					    g_steal_pointer(&moving)));
	joiner->made_suite = true;
	return tests;
}

/* The first suite of a title takes in the children of those that follow. */
typedef struct {
	Item *suite;
	GArray *shares;
} Namesakes;

static void namesakes_free(void *data)
{
	g_array_unref(((Namesakes *)data)->shares);
	g_free(data);
}

/* False if the suite has a namesake already, and so needs no place of its own. */
static bool note_suite(GHashTable *by_title, Item *suite, const char *name)
{
	Namesakes *namesakes = g_hash_table_lookup(by_title, suite->title);
	const char *dot = strrchr(name, '.');
	Share inner = { dot ? dot + 1 : name, suite->children };

	if (!namesakes) {
		namesakes = g_new(Namesakes, 1);
		*namesakes = (Namesakes){ suite, g_array_new(false, false, sizeof(Share)) };
		g_hash_table_insert(by_title, suite->title, namesakes);
	}
	g_array_append_val(namesakes->shares, inner);
	return namesakes->suite == suite;
}

static void join_namesakes([[maybe_unused]] void *title, void *value, void *joiner)
{
	Namesakes *namesakes = value;
	GPtrArray *children = join_shares(joiner, namesakes->shares);

	g_ptr_array_unref(namesakes->suite->children);
	namesakes->suite->children = children;
}

GPtrArray *join_shares(Joiner *joiner, const GArray *shares)
{
	if (shares->len == 1)
		return g_ptr_array_ref(share_at(shares, 0)->items);
	g_autoptr(GHashTable) clashes = find_clashes(shares);
	g_autoptr(GHashTable) seen = set_new();
	g_autoptr(GHashTable) by_title =
		g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, namesakes_free);
	GPtrArray *common = g_ptr_array_new(), *all_tests = g_ptr_array_new();

	spread_clashes(shares, clashes);
	for (guint i = 0; i < shares->len; i++) {
		const Share *share = share_at(shares, i);
		g_autoptr(GPtrArray) tests = enclose(joiner, share, clashes, common, seen);

		array_each (Item, test, tests)
			if (!test->title || note_suite(by_title, test, share->name))
				g_ptr_array_add(all_tests, test);
	}
	g_hash_table_foreach(by_title, join_namesakes, joiner);
	g_ptr_array_extend_and_steal(common, all_tests);
	return common;
}
