/* Pass one of a load. */
#include "archive/reading.h"

#include "world/annex.h"
#include "world/objects.h"
#include "world/paths.h"
#include "world/pools.h"

/* An entry with data, and the place in the world that it asks for. */
typedef struct claim {
    uint32_t entry;
    ksi_reading_type *type;
    ksi_spawn spawn;
    bool placed;
} claim;

static void set_node(ksi_reading *r, uint32_t entry, uint32_t node)
{
    const ksi_node *self = node == KSI_NONE ? NULL : ksi_node_at(r->world, node);
    r->nodes[entry] = node;
    r->addresses[entry + KSI_REFERENCE_FIRST] = self ? self->address : NULL;
    r->type_numbers[entry + KSI_REFERENCE_FIRST] = self ? self->type : KSI_NO_TYPE;
}

static uint32_t find_existing(ksi_reading *r, uint32_t outer, ksi_name name)
{
    const ks_world *world = r->world;
    uint32_t node = r->next_found < r->first_new ? world->order.items[r->next_found] : 0;
    const ksi_node *likely = ksi_node_at(world, node);
    if (!node || likely->outer != outer || likely->name.base != name.base ||
        likely->name.suffix != name.suffix || (likely->flags & KSI_NODE_HIDDEN))
        node = ksi_tree_find(r->world, outer, name);
    if (node)
        r->next_found = ksi_node_at(world, node)->position + 1;
    return node;
}

static void keep_path(ksi_reading *r, uint32_t node)
{
    for (; node != KSI_TOP && !r->world->marks[node]; node = ksi_node_at(r->world, node)->outer)
        r->world->marks[node] = KSI_MARK_KEPT;
}

static uint32_t leave_out(ksi_reading *r, const claim *c, ks_note_kind kind, const char *cause)
{
    if (kind == KS_NOTE_CARRIED && ksi_placed_is_superseded(r, c->entry)) {
        ksi_reading_set_fate(r, c->entry, KSI_OUTCOME_SUPERSEDED);
        return KSI_NONE;
    }
    if (kind == KS_NOTE_CARRIED)
        r->has_absentees = true;
    else
        ksi_reading_set_fate(r, c->entry, KSI_OUTCOME_DROPPED);
    ksi_reading_note(r, kind, c->entry, NULL, cause);
    return KSI_NONE;
}

static uint32_t shelve(ksi_reading *r, const claim *c)
{
    ksi_reading_set_fate(r, c->entry, KSI_OUTCOME_SHELVED);
    ksi_reading_note(r, KS_NOTE_CARRIED, c->entry, NULL,
                     "its partition is not in this world, so it is stored until that is loaded");
    return KSI_NONE;
}

bool ksi_reading_doom(ksi_reading *r, uint32_t root)
{
    ks_world *world = r->world;
    if (!KSI_PUSH(&world->allocator, &r->leftovers, root)) {
        ksi_fail_memory(r->error);
        return false;
    }
    for (uint32_t node = root; node; node = ksi_tree_next_within(world, root, node, true))
        ksi_node_at(world, node)->flags |= KSI_NODE_DOOMED;
    return true;
}

static uint32_t spawn(ksi_reading *r, const claim *c)
{
    uint32_t node = ksi_object_spawn(r->world, &c->spawn, r->error);
    if (!node)
        return KSI_NONE;
    r->world->marks[node] = c->entry + 1;
    r->report->spawned_count++;
    return node;
}

/* Left transient, it would take the saved values out of the next save. */
static void reclaim(ksi_reading *r, const claim *c, uint32_t node)
{
    if (!KSI_PUSH(&r->world->allocator, &r->reclaimed, node))
        ksi_fail_memory(r->error);
    const bool is_listed = ksi_node_at(r->world, node)->flags & KSI_NODE_LISTED;
    ksi_reading_note(r, KS_NOTE_CONVERTED, c->entry, NULL,
                     is_listed ? "the save holds it, so the host must stop listing it as transient"
                               : "the save holds it, so it is no longer transient");
}

static uint32_t take(ksi_reading *r, const claim *c, uint32_t node, bool renewed)
{
    ksi_node *self = ksi_node_at(r->world, node);
    if (KSI_UNLIKELY(self->flags & KSI_NODE_TRANSIENT) &&
        (c->entry != r->archive->root || r->request.is_partition))
        reclaim(r, c, node);
    r->world->marks[node] = c->entry + 1;
    r->nodes[c->entry] = node;
    r->found_end = c->entry + 1;
    r->report->spawned_count += renewed || ksi_reading_is_new(r, node);
    if (!ksi_reading_is_new(r, node))
        ksi_stage_add(r, (ksi_staged){ NULL, c->entry, 0, (uint32_t)c->spawn.flexible_count,
                                       self->type, renewed });
    return node;
}

/* Whether the object can hold what the save has for it. */
static bool fits(ksi_reading *r, const claim *c, uint32_t node)
{
    const ksi_shape *shape = c->type->shape;
    ksi_elements elements = { NULL, 0 };
    if (ksi_node_shape(r->world, node) != shape)
        return false;
    if (!shape->flexible)
        return true;
    char *address = ksi_node_locate(r->world, node);
    if (address)
        ksi_place_elements(shape->flexible, address + shape->flexible_offset, &elements);
    return elements.count == c->spawn.flexible_count || !(shape->flexible->restored & r->filter);
}

static uint32_t settle_occupied(ksi_reading *r, const claim *c, uint32_t node)
{
    ks_world *world = r->world;
    unsigned flags = ksi_node_at(world, node)->flags;
    const ksi_shape *shape = c->type->shape;
    if (world->marks[node] && world->marks[node] != KSI_MARK_KEPT) {
        ksi_reading_fail(r, KS_ERROR_DUPLICATE, c->entry, NULL,
                         "the save holds two objects with this path");
        return KSI_NONE;
    }
    if (shape && !(flags & KSI_NODE_VACANT) && fits(r, c, node))
        return take(r, c, node, false);
    const ksi_pool *pool = ksi_pool_at(world, c->spawn.outer);
    if (shape && pool && ksi_shape_base_offset(shape, pool->shape) == 0 &&
        shape->size <= pool->region.stride && c->spawn.flexible_count == 0)
        return take(r, c, node, true);
    if (shape && !pool && !(flags & KSI_NODE_PLACED) && !ksi_node_is_transient(world, node) &&
        !world->marks[node]) {
        if (!ksi_reading_doom(r, node))
            return KSI_NONE;
        ksi_node_at(world, node)->flags |= KSI_NODE_HIDDEN;
        return spawn(r, c);
    }
    /* What is inside it can still be restored. */
    leave_out(
        r, c, KS_NOTE_LOST,
        "its place is taken by an object of another type or size, which a load may not replace");
    keep_path(r, node);
    return node;
}

static uint32_t settle_without_outer(ksi_reading *r, const claim *c, uint32_t stored_outer)
{
    if (ksi_reading_dropped(r, stored_outer))
        return leave_out(r, c, KS_NOTE_RETIRED, "dropped with its outer");
    if ((ksi_reading_fate(r, stored_outer) & KSI_OUTCOME_SHELVED) || ksi_placed_shelve(r, c->entry))
        return shelve(r, c);
    return leave_out(r, c, KS_NOTE_CARRIED, "its outer is absent, so it is kept for the next save");
}

/* It was placed, and the world does not have it. */
static uint32_t settle_missing(ksi_reading *r, const claim *c)
{
    if (ksi_placed_shelve(r, c->entry))
        return shelve(r, c);
    if (c->type->shape->type == &ksi_pool_type ||
        !ksi_placed_was_destroyed(r, c->spawn.outer, c->spawn.name))
        return leave_out(r, c, KS_NOTE_CARRIED,
                         "it was placed and is not in this world, so it is kept for the next save");
    claim revival = *c;
    revival.spawn.is_placed = true;
    return spawn(r, &revival);
}

static uint32_t settle(ksi_reading *r, const claim *c, uint32_t stored_outer)
{
    ks_world *world = r->world;
    uint32_t outer = c->spawn.outer;
    if (KSI_UNLIKELY(c->type->retired))
        return leave_out(r, c, KS_NOTE_RETIRED, "dropped: its type is retired or transient");
    if (KSI_UNLIKELY(outer == KSI_NONE))
        return settle_without_outer(r, c, stored_outer);
    uint32_t node = find_existing(r, outer, c->spawn.name);
    unsigned flags = ksi_node_at(world, node)->flags;
    if (KSI_UNLIKELY(!c->type->shape) && !(flags & KSI_NODE_PLACED))
        return ksi_placed_shelve(r, c->entry)
                   ? shelve(r, c)
                   : leave_out(
                         r, c, KS_NOTE_CARRIED,
                         c->placed
                             ? "this program has no such type, so the object is kept for the "
                               "next save: add its pool or global first, add was(), or retire it"
                             : "this program has no such type, so the object is kept for the "
                               "next save: add was(), or retire it");
    if (outer != KSI_TOP && !world->marks[outer])
        keep_path(r, outer);
    if (node)
        return settle_occupied(r, c, node);
    if (KSI_UNLIKELY(world->pools.count && ksi_pool_at(world, outer)))
        return leave_out(r, c, KS_NOTE_LOST, "its pool has no such slot");
    return KSI_UNLIKELY(c->placed) ? settle_missing(r, c) : spawn(r, c);
}

/* The options may move the root. */
static void place_root(ksi_reading *r, claim *c)
{
    if (r->options->outer)
        c->spawn.outer = r->outer;
    if (r->options->name)
        c->spawn.name = r->name;
    r->outer = c->spawn.outer;
    r->name = c->spawn.name;
    if (r->outer == KSI_NONE) {
        ksi_reading_fail(r, KS_ERROR_NOT_FOUND, c->entry, NULL,
                         "its outer is not in this world: load or spawn that first, or name "
                         "another in the options");
    }
}

/* Links lead all over the world, so their searches are overlapped. */
static void expect_link(const ksi_reading *r, uint32_t number, unsigned depth)
{
    const ksi_entries *entries = &r->archive->entries;
    const ksi_entry *entry = number < entries->count ? &entries->items[number] : NULL;
    if (entry && entry->outer != KSI_NONE && r->nodes[entry->outer] != KSI_NONE)
        ksi_tree_expect(r->world, r->nodes[entry->outer],
                        (ksi_name){ r->bases[entry->base], entry->suffix }, depth);
}

static uint32_t find_link(ksi_reading *r, uint32_t number, uint32_t outer, ksi_name name)
{
    const uint32_t distance = 10;
    const unsigned depth_count = 3;
    for (unsigned depth = 0; depth < depth_count; depth++)
        expect_link(r, number + (depth_count - depth) * distance, depth);
    if (r->archive->entries.items[number].role != KSI_ROLE_LINK)
        return 0;
    if (!ksi_reading_is_behind(r) || number < r->archive->root)
        return outer == KSI_NONE ? 0 : ksi_tree_find(r->world, outer, name);
    ksi_reading_target_path(r, number, &r->text);
    ksi_text path = ksi_out_as_text(&r->text);
    if (r->text.failed)
        ksi_fail_memory(r->error);
    return ksi_path_find(r->world, KSI_TOP, path);
}

static void find_entry(ksi_reading *r, uint32_t number)
{
    const ksi_entry *entry = &r->archive->entries.items[number];
    uint32_t outer = entry->outer == KSI_NONE ? KSI_TOP : r->nodes[entry->outer];
    ksi_name name = { r->bases[entry->base], entry->suffix };
    if (!ksi_entry_has_data(entry)) {
        uint32_t node = find_link(r, number, outer, name);
        set_node(r, number, node ? node : KSI_NONE);
        return;
    }
    ksi_reading_type *type = &r->types[entry->type];
    claim c = { number,
                type,
                { type->shape ? type->shape->number : 0, outer, name,
                  .flexible_count = type->flexible_counts ? type->flexible_counts[type->row] : 0 },
                entry->role == KSI_ROLE_PLACED && !r->options->outer && !r->options->name };
    if (KSI_UNLIKELY(number == r->archive->root))
        place_root(r, &c);
    if (ksi_ok(r->error))
        set_node(r, number, settle(r, &c, entry->outer));
    if (KSI_UNLIKELY(number == r->archive->root))
        ksi_placed_bury(r);
    r->report->object_count += r->nodes[number] != KSI_NONE && !ksi_reading_dropped(r, number);
    type->row++;
}

void ksi_find_entries(ksi_reading *r, uint32_t first, uint32_t end)
{
    while (ksi_ok(r->error) && (first = ksi_spawn_ordinary(r, first, end)) < end &&
           ksi_ok(r->error))
        find_entry(r, first++);
}

/* The spawned objects that this save would have held, had they existed, and the partitions that
 * were not loaded then. */
static void find_leftovers(ksi_reading *r)
{
    ks_world *world = r->world;
    const ksi_archive *archive = r->archive;
    uint32_t root = archive->root == KSI_NONE ? KSI_TOP : r->nodes[archive->root];
    if (archive->manifest.scope == KSI_SCOPE_OBJECT || root == KSI_NONE ||
        r->report->object_count == world->object_count)
        return;
    uint32_t node = ksi_node_at(world, root)->first_inner;
    for (bool enter; node && ksi_ok(r->error);
         node = ksi_tree_next_within(world, root, node, enter)) {
        unsigned flags = ksi_node_at(world, node)->flags;
        bool is_foreign = !world->marks[node] && ksi_node_is_partition(world, node);
        bool is_restored = world->marks[node] && world->marks[node] != KSI_MARK_KEPT;
        enter = !(flags & KSI_NODE_DOOMED) &&
                (is_restored || !ksi_node_is_transient(world, node)) &&
                !(is_foreign && r->request.is_partition);
        unsigned staying = KSI_NODE_VACANT | (is_foreign ? KSI_NODE_FIXED : KSI_NODE_PLACED);
        if (enter && !world->marks[node] && !(flags & staying)) {
            ksi_reading_doom(r, node);
            enter = false;
        }
    }
}

/* A slot stays when its object goes; any other link to a leftover leads nowhere. */
static void cut_links(ksi_reading *r)
{
    const ksi_entries *entries = &r->archive->entries;
    for (uint32_t i = 0; r->leftovers.count && i < entries->count; i++) {
        if (entries->items[i].role != KSI_ROLE_LINK || r->nodes[i] == KSI_NONE)
            continue;
        const ksi_node *node = ksi_node_at(r->world, r->nodes[i]);
        if (ksi_node_at(r->world, (node->flags & KSI_NODE_SLOT) ? node->outer : r->nodes[i])
                ->flags &
            KSI_NODE_DOOMED)
            set_node(r, i, KSI_NONE);
    }
}

/* Before anything is spawned, so that what construct hooks make cannot take a saved name. */
static void raise_counters(ksi_reading *r)
{
    ks_world *world = r->world;
    const ksi_manifest *manifest = &r->archive->manifest;
    for (size_t i = 0; i < world->families.count; i++) {
        r->counters[i] = world->families.items[i].counter;
        r->has_own_types |= world->families.items[i].is_own;
    }
    for (size_t i = 0; i < manifest->counter_count; i++) {
        const ksi_shape *shape =
            ksi_registry_named(&world->registry, ksi_text_of(manifest->counters[i].type_name));
        ksi_family *family = shape ? &world->families.items[shape->number] : NULL;
        if (family && family->counter < manifest->counters[i].value)
            family->counter = manifest->counters[i].value;
    }
}

static bool allocate_tables(ksi_reading *r)
{
    ks_world *world = r->world;
    const ksi_entries *entries = &r->archive->entries;
    size_t count = r->archive->object_count;
    size_t word_count = (size_t)entries->count + KSI_REFERENCE_FIRST;
    r->addresses = ksi_allocate(&world->allocator, word_count, sizeof *r->addresses);
    r->type_numbers = ksi_allocate(&world->allocator, word_count, sizeof *r->type_numbers);
    r->nodes = ksi_allocate(&world->allocator, entries->count, sizeof *r->nodes);
    r->bases = ksi_arena_array(&r->arena, entries->names.count, sizeof *r->bases);
    r->counters = ksi_arena_array(&r->arena, world->families.count, sizeof *r->counters);
    /* A whole world mostly replaces or finds what is there. */
    size_t expected = r->archive->root != KSI_NONE  ? count
                      : count > world->object_count ? count - world->object_count
                                                    : 0;
    /* And what it finds is staged. */
    size_t found_count = r->archive->root != KSI_NONE ? 0 : count - expected;
    if (!KSI_RESERVE(&world->allocator, &r->staged, found_count) || !r->addresses ||
        !r->type_numbers || !r->nodes || !r->bases || !r->counters ||
        !ksi_tree_reserve(world, expected + 1))
        return false;
    memset(r->nodes, 0xFF, entries->count * sizeof *r->nodes);
    r->addresses[KSI_REFERENCE_NULL] = r->addresses[KSI_REFERENCE_LOST] = NULL;
    r->type_numbers[KSI_REFERENCE_NULL] = r->type_numbers[KSI_REFERENCE_LOST] = KSI_NO_TYPE;
    for (size_t i = 0; i < entries->names.count; i++) {
        r->bases[i] = ksi_index_add(&world->names, entries->names.items[i]);
        if (r->bases[i] == KSI_NONE)
            return false;
    }
    return true;
}

static void read_options(ksi_reading *r)
{
    ks_world *world = r->world;
    const ks_load_options *options = r->options;
    if ((options->outer || options->name) && r->archive->root == KSI_NONE) {
        ksi_fail(r->error, KS_ERROR_ARGUMENT,
                 "the save is of a whole world, which cannot be given an outer or a name");
    } else if (ksi_world_require_node(world, options->outer, true, "the load's outer", &r->outer) !=
                   KS_OK ||
               (options->name && ksi_tree_intern(world, options->name, &r->name) != KS_OK)) {
        *r->error = world->error;
    }
}

void ksi_find_begin(ksi_reading *r)
{
    read_options(r);
    if (ksi_ok(r->error) && !allocate_tables(r))
        ksi_fail_memory(r->error);
    if (!ksi_ok(r->error))
        return;
    raise_counters(r);
    r->first_new = r->world->order.count;
    if (r->archive->root == KSI_NONE)
        ksi_placed_bury(r);
}

void ksi_find_end(ksi_reading *r)
{
    ks_world *world = r->world;
    ksi_placed_bury(r); /* what construct hooks have placed */
    for (size_t i = 0; i < r->staged.count && ksi_ok(r->error); i++) {
        if (r->staged.items[i].stand_in)
            ksi_reading_doom(r, r->staged.items[i].stand_in);
    }
    if (ksi_ok(r->error))
        find_leftovers(r);
    cut_links(r);
    ksi_world_locate_all(world);
    for (uint32_t i = 0; world->host.locate && i < r->archive->entries.count; i++)
        set_node(r, i, r->nodes[i]);
}
