#include "save/delta/baseline.h"

#include "archive/cache.h"
#include "base/hash.h"
#include "save/carry/parcels.h"
#include "save/saves.h"
#include "world/tree.h"

#include <keepsake/delta.h>

ks_baseline *ks_baseline_new(ks_world *world)
{
    ks_baseline *baseline =
        ksi_saves_open(world) ? ksi_allocate(&world->allocator, 1, sizeof *baseline) : NULL;
    if (!baseline) {
        ksi_world_fail(world, KS_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *baseline = (ks_baseline){ .journal.next = world->journals,
                               .world = world,
                               .arena.allocator = &world->allocator };
    world->journals = &baseline->journal;
    return baseline;
}

void ks_baseline_free(ks_baseline *baseline)
{
    if (!baseline)
        return;
    baseline->is_abandoned = true;
    if (baseline->is_claimed)
        return;
    ks_world *world = baseline->world;
    ksi_journal **link = &world->journals;
    while (*link != &baseline->journal)
        link = &(*link)->next;
    *link = baseline->journal.next;
    ksi_journal_close(world, &baseline->journal);
    ksi_release(&world->allocator, baseline->journal.lives.items);
    ksi_release(&world->allocator, baseline->hashes.items);
    ksi_arena_free(&baseline->arena);
    ksi_release(&world->allocator, baseline->links.items);
    ksi_release(&world->allocator, baseline);
}

uint64_t ks_baseline_identity(const ks_baseline *baseline)
{
    return baseline->journal.is_open ? baseline->identity : 0;
}

void ks_baseline_reset(ks_baseline *baseline)
{
    ksi_journal_close(baseline->world, &baseline->journal);
}

bool ksi_baseline_claim(ks_baseline *baseline, ksi_write_request *request)
{
    ks_error *error = &request->report->error;
    bool is_delta = ks_baseline_identity(baseline) != 0;
    if (baseline->world != request->world || request->options->root)
        ksi_fail(error, KS_ERROR_ARGUMENT, "a baseline is for saves of all of its own world");
    else if (baseline->is_claimed)
        ksi_fail(error, KS_ERROR_BUSY, "the baseline is in use by a save that has not ended");
    else if (is_delta && baseline->all_fields != request->manifest.all_fields)
        ksi_fail(error, KS_ERROR_ARGUMENT,
                 "a delta needs the filter of its base: reset the baseline first");
    else if (!KSI_RESERVE(&baseline->world->allocator, &baseline->links, baseline->links.count + 1))
        ksi_fail_memory(error);
    if (!ksi_ok(error))
        return false;
    baseline->is_claimed = true;
    if (is_delta)
        request->manifest.scope = KSI_SCOPE_DELTA;
    else
        baseline->links.count = 0;
    return true;
}

/* An object whose hash has changed counts as touched from here on. */
static void compare_hashes(ks_baseline *baseline, const uint64_t *hashes, ksi_notes *notes)
{
    const ks_world *world = baseline->world;
    ksi_journal *journal = &baseline->journal;
    ksi_out path = { .allocator = &world->allocator };
    for (uint32_t node = 1; node < baseline->hashes.count; node++) {
        if (hashes[node] == baseline->hashes.items[node] || hashes[node] == 0 ||
            ksi_bitset_has(&journal->touched, node) ||
            ksi_node_at(world, node)->position >= journal->tail)
            continue;
        ksi_bitset_add(&journal->touched, node);
        ksi_note_group *group = world->tracking == KS_TRACK_CHECK
                                    ? ksi_notes_count(notes, KS_NOTE_UNTOUCHED,
                                                      ksi_node_shape(world, node)->type->name, 1)
                                    : NULL;
        if (!group)
            continue;
        ksi_out_reset(&path);
        ksi_tree_describe(world, node, &path);
        ksi_notes_list(notes, group, ksi_out_string(&path), "it was changed without ks_touch");
        notes->failed |= path.failed;
    }
    ksi_out_free(&path);
}

/* Hashes every object, and for a delta compares those with the last. */
static void take_hashes(ks_baseline *baseline, ksi_write_request request)
{
    ks_world *world = baseline->world;
    ksi_journal *journal = &baseline->journal;
    ksi_notes *notes = request.notes;
    const size_t count = world->nodes.count;
    uint64_t *hashes = ksi_allocate_zeroed(&world->allocator, count, sizeof *hashes);
    if (!hashes || !KSI_RESERVE(&world->allocator, &journal->lives, count)) {
        ksi_release(&world->allocator, hashes);
        ksi_fail_memory(&request.report->error);
        return;
    }
    while (journal->lives.count < count)
        journal->lives.items[journal->lives.count++] = 0;

    /* The write that follows reports on the objects that it holds. */
    ksi_notes ignored = ksi_notes_make(&world->allocator, 0);
    ks_save_options options = *request.options;
    options.progress = (ks_progress){ 0 };
    request.options = &options;
    request.notes = &ignored;
    ksi_world_fingerprint(&request, journal->lives.items, hashes);
    ksi_notes_free(&ignored);

    if (request.manifest.scope == KSI_SCOPE_DELTA)
        compare_hashes(baseline, hashes, notes);
    ksi_release(&world->allocator, baseline->hashes.items);
    baseline->hashes.items = hashes;
    baseline->hashes.count = baseline->hashes.capacity = count;
}

static bool copy_paths(ksi_arena *arena, ksi_paths from, ksi_paths *to)
{
    *to = (ksi_paths){ ksi_arena_copy(arena, from.items, from.count, sizeof *from.items),
                       from.count };
    for (size_t i = 0; to->items && i < from.count; i++) {
        to->items[i].data = ksi_arena_text(arena, from.items[i]);
        if (!to->items[i].data)
            return false;
    }
    return to->items;
}

/* Such a pointer is stored by its target's position, which a change to another object can shift. */
static void touch_interior_holders(ks_baseline *baseline)
{
    const ks_world *world = baseline->world;
    for (size_t i = 0; i < world->order.count; i++) {
        const uint32_t node = world->order.items[i];
        const ksi_shape *shape = node ? ksi_node_shape(world, node) : NULL;
        if (shape && (shape->traits & KSI_TRAIT_INTERIOR) &&
            (ksi_shape_stored_traits(shape, ksi_filter_bit(baseline->all_fields)) &
             KSI_TRAIT_INTERIOR))
            ksi_bitset_add(&baseline->journal.touched, node);
    }
}

/* Values that are carried change the types of a save, which no delta could follow. */
static void restart(ks_baseline *baseline, const ksi_manifest *manifest, ksi_arena *old_arena)
{
    ksi_arena_absorb(old_arena, &baseline->arena);
    baseline->identity = 0;
    baseline->all_fields = manifest->all_fields;
    baseline->move_count = manifest->move_count;
    ksi_journal_open(baseline->world, &baseline->journal);
    if (baseline->world->tracking != KS_TRACK_HASHES &&
        baseline->world->registry.shapes.has_interior_pointers)
        touch_interior_holders(baseline);
    if (!copy_paths(&baseline->arena, manifest->destroyed, &baseline->destroyed) ||
        !copy_paths(&baseline->arena, manifest->loaded, &baseline->loaded) ||
        ksi_world_carries_values(baseline->world))
        ks_baseline_reset(baseline);
}

void ksi_baseline_advance(ks_baseline *baseline, ksi_saving *saving)
{
    const ksi_manifest whole = saving->request.manifest;
    ks_error *error = saving->operation->error;
    if (whole.scope == KSI_SCOPE_DELTA && !baseline->journal.is_open)
        ksi_fail(error, KS_ERROR_CHAIN,
                 "the baseline was reset while the save began: save again, whole");
    if (ksi_ok(error) && baseline->world->tracking != KS_TRACK_TOUCH)
        take_hashes(baseline, saving->request);
    if (ksi_ok(error) && whole.scope == KSI_SCOPE_DELTA) {
        ksi_baseline_describe_delta(baseline, saving);
        ksi_arena_absorb(&saving->arena, &baseline->journal.partitions.arena);
    }
    if (ksi_ok(error))
        restart(baseline, &whole, &saving->arena);
}

void ksi_baseline_release(ks_baseline *baseline, uint64_t identity)
{
    baseline->is_claimed = false;
    baseline->identity = identity;
    if (identity)
        baseline->links.items[baseline->links.count++] = identity;
    if (baseline->is_abandoned)
        ks_baseline_free(baseline);
    else if (!identity)
        ks_baseline_reset(baseline);
}

/* Whether this program would have written the archive's types just so. */
static bool has_own_schema(ks_world *world, const ksi_archive *archive, ksi_arena *arena)
{
    ks_error error = { 0 };
    const ks_type *const *own =
        ksi_cache_stored_types(world, ksi_filter_bit(archive->manifest.all_fields), &error);
    const ks_type **types = ksi_arena_array(arena, archive->type_count, sizeof(void *));
    for (size_t i = 0; own && types && i < archive->type_count; i++) {
        const ksi_shape *shape =
            ksi_registry_named(&world->registry, ksi_text_of(archive->types[i].type->name));
        if (!shape)
            return false;
        types[i] = own[shape->number];
    }
    ksi_out schema = { .allocator = &world->allocator };
    if (own && types)
        ksi_stored_write(&schema, types, archive->type_count, &error);
    bool is_own = false;
    for (size_t i = 0; types && ksi_ok(&error) && !schema.failed && i < archive->sections.count;
         i++) {
        const ksi_section *section = &archive->sections.items[i];
        is_own |= section->tag == KSI_TAG_SCHEMA &&
                  section->hash == ksi_hash(schema.data, schema.size, 0);
    }
    ksi_out_free(&schema);
    return is_own;
}

/* Such as the placed objects that a patch has added. */
static void insert_unrestored(ks_baseline *baseline, const ksi_load_outcome *outcome)
{
    ks_world *world = baseline->world;
    const ksi_entries *entries = &outcome->archive->entries;
    for (uint32_t i = 0; i < entries->count; i++) {
        if (ksi_entry_has_data(&entries->items[i]) && outcome->nodes[i] != KSI_NONE)
            world->marks[outcome->nodes[i]] = 1;
    }
    for (size_t i = 0; i < world->order.count; i++) {
        uint32_t node = world->order.items[i];
        if (node && !world->marks[node]) {
            ksi_bitset_add(&baseline->journal.inserted, node);
            ksi_bitset_add(&baseline->journal.touched, node);
        }
    }
    memset(world->marks, 0, world->nodes.count * sizeof *world->marks);
}

void ksi_baseline_adopt(ks_baseline *baseline, const ksi_load_outcome *outcome, uint64_t identity,
                        ksi_link_marks *links)
{
    ks_world *world = baseline->world;
    const ksi_manifest *manifest = &outcome->archive->manifest;
    ksi_arena arena = { .allocator = &world->allocator };
    ks_report report = { 0 };
    if (!outcome->fates && manifest->game_version == world->game_version &&
        has_own_schema(world, outcome->archive, &arena)) {
        const ks_save_options options = { .limits = outcome->archive->limits };
        if (world->tracking != KS_TRACK_TOUCH)
            take_hashes(baseline, (ksi_write_request){ world,
                                                       &options,
                                                       { .all_fields = manifest->all_fields },
                                                       .report = &report });
        restart(baseline, manifest, &arena);
        insert_unrestored(baseline, outcome);
        baseline->identity = ksi_ok(&report.error) ? identity : 0;
        const ksi_link_marks old = baseline->links;
        baseline->links = *links;
        *links = old;
    }
    ksi_arena_free(&arena);
}
