#include "save/carry/parcels.h"

#include "archive/cache.h"
#include "format/metadata.h"
#include "reflect/name.h"
#include "world/journal.h"
#include "world/objects.h"

void ksi_parcel_free(ks_world *world, ksi_parcel *parcel)
{
    if (!parcel)
        return;
    ks_document_free(parcel->document);
    ksi_release(&world->allocator, parcel->fates);
    ksi_release(&world->allocator, parcel->carriers.items);
    ksi_release(&world->allocator, parcel->absentees.items);
    ksi_out_free(&parcel->bytes);
    ksi_out_free(&parcel->moved_path);
    ksi_release(&world->allocator, parcel);
}

static void free_all(ksi_parcels *state)
{
    while (state->parcels.count > 0)
        ksi_parcel_free(state->world, state->parcels.items[--state->parcels.count]);
    state->world->carries_objects = false;
}

static void free_state(void *pointer)
{
    ksi_parcels *state = pointer;
    const ks_allocator *allocator = &state->world->allocator;
    free_all(state);
    ksi_release(allocator, state->parcels.items);
    ksi_release(allocator, state->claims.items);
    ksi_release(allocator, state);
}

/* So that the commit has nothing left to allocate. */
static bool reserve_state(ks_world *world)
{
    if (!world->carried.state) {
        ksi_parcels *made = ksi_allocate_zeroed(&world->allocator, 1, sizeof *made);
        if (!made)
            return false;
        made->world = world;
        world->carried = (ksi_attachment){ made, free_state };
    }
    ksi_parcels *state = world->carried.state;
    size_t count = world->nodes.count;
    if (!KSI_RESERVE(&world->allocator, &state->parcels, state->parcels.count + 1) ||
        !KSI_RESERVE(&world->allocator, &state->claims, count))
        return false;
    /* Only the claim of a node that is flagged as carrying is ever read. */
    state->claims.count = count > state->claims.count ? count : state->claims.count;
    return true;
}

/* Absentees come in the order of their entries, and after their outers. */
static uint32_t anchor_of(const ksi_parcel *parcel, const ksi_load_outcome *outcome, uint32_t entry)
{
    const ksi_entry *entries = outcome->archive->entries.items;
    uint32_t outer = entries[entry].outer;
    if (entry == outcome->archive->root)
        return outcome->outer;
    while (outer != KSI_NONE && outcome->nodes[outer] == KSI_NONE &&
           !ksi_entry_has_data(&entries[outer]))
        outer = entries[outer].outer;
    if (outer == KSI_NONE || outcome->nodes[outer] != KSI_NONE)
        return outer == KSI_NONE ? KSI_TOP : outcome->nodes[outer];
    size_t low = 0;
    for (size_t high = parcel->absentees.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(parcel->absentees.items[middle].entry <= outer ? &low : &high) = middle;
    }
    return parcel->absentees.count ? parcel->absentees.items[low].anchor : KSI_TOP;
}

static bool record_fates(ks_world *world, ksi_parcel *parcel, const ksi_load_outcome *outcome)
{
    const ksi_entries *entries = &outcome->archive->entries;
    parcel->fates = ksi_allocate(&world->allocator, entries->count, 1);
    if (!parcel->fates)
        return false;
    for (uint32_t i = 0; i < entries->count; i++) {
        unsigned fate = ksi_outcome_fate(outcome, i);
        parcel->fates[i] = outcome->nodes[i] != KSI_NONE ? KSI_ENTRY_PRESENT : 0;
        parcel->fates[i] |= (fate & KSI_OUTCOME_DROPPED) ? KSI_ENTRY_DROPPED : 0;
        parcel->fates[i] |= (fate & KSI_OUTCOME_UNPARKED) ? KSI_ENTRY_UNPARKED : 0;
        if (parcel->fates[i] == 0 && !(fate & (KSI_OUTCOME_SHELVED | KSI_OUTCOME_SUPERSEDED)) &&
            ksi_entry_has_data(&entries->items[i])) {
            ksi_absentee absentee = { i, anchor_of(parcel, outcome, i) };
            if (!KSI_PUSH(&world->allocator, &parcel->absentees, absentee))
                return false;
        }
    }
    return true;
}

static bool record_carriers(ks_world *world, ksi_parcel *parcel, const ksi_load_outcome *outcome)
{
    const ksi_archive *archive = outcome->archive;
    for (size_t i = 0; i < archive->sections.count; i++) {
        const ksi_section *section = &archive->sections.items[i];
        if (!outcome->carried_sections[i])
            continue;
        if (!KSI_RESERVE(&world->allocator, &parcel->carriers,
                         parcel->carriers.count + section->count))
            return false;
        const uint32_t *entries = archive->types[section->type].entries + section->first;
        for (uint32_t row = 0; row < section->count; row++) {
            if ((parcel->fates[entries[row]] & ~KSI_ENTRY_UNPARKED) == KSI_ENTRY_PRESENT) {
                parcel->fates[entries[row]] |= KSI_ENTRY_CARRIES;
                parcel->carriers.items[parcel->carriers.count++] = outcome->nodes[entries[row]];
            }
        }
    }
    return true;
}

static void copy_bytes(ksi_parcel *parcel, const ksi_source *source, ks_error *error)
{
    uint8_t *room =
        source->size < SIZE_MAX / 2 ? ksi_out_reserve(&parcel->bytes, (size_t)source->size) : NULL;
    if (!room)
        ksi_fail_memory(error);
    else if (source->file)
        ksi_file_read(source->file, 0, room, (size_t)source->size, error);
    else
        memcpy(room, source->data, (size_t)source->size);
    parcel->bytes.size = (size_t)source->size;
}

/* The load has no use for it, but each later save opens these bytes as a document. */
static void check_metadata(const ksi_archive *archive, ks_error *error)
{
    ks_metadata metadata;
    ksi_metadata_read(&metadata, &archive->source, &archive->allocator, error);
    ks_metadata_free(&metadata);
}

static void record_root(ks_world *world, ksi_parcel *parcel, const ksi_load_outcome *outcome)
{
    size_t size = ksi_tree_path(world, outcome->outer, NULL, 0);
    char *room = (char *)ksi_out_reserve(&parcel->moved_path, size + 1);
    if (room)
        parcel->moved_path.size = ksi_tree_path(world, outcome->outer, room, size + 1);
    if (size > 0)
        ksi_out_byte(&parcel->moved_path, '.');
    ksi_name_append(&parcel->moved_path, ksi_world_base(world, outcome->name.base),
                    outcome->name.suffix);
}

static bool leaves_anything(const ksi_load_outcome *outcome)
{
    for (size_t i = 0; i < outcome->archive->sections.count; i++) {
        if (outcome->carried_sections[i])
            return true;
    }
    return outcome->has_absentees;
}

ksi_parcel *ksi_parcel_pack(ks_world *world, const ksi_load_outcome *outcome, ks_error *error)
{
    const ksi_archive *archive = outcome->archive;
    if (!leaves_anything(outcome))
        return NULL;
    ksi_parcel *parcel = ksi_allocate(&world->allocator, 1, sizeof *parcel);
    if (!parcel) {
        ksi_fail_memory(error);
        return NULL;
    }
    *parcel = (ksi_parcel){ .filter = ksi_filter_bit(archive->manifest.all_fields),
                            .limits = archive->limits,
                            .bytes.allocator = &world->allocator,
                            .moved_path.allocator = &world->allocator };
    if (outcome->moved)
        record_root(world, parcel, outcome);
    if (parcel->moved_path.failed || !reserve_state(world) ||
        !record_fates(world, parcel, outcome) || !record_carriers(world, parcel, outcome))
        ksi_fail_memory(error);
    else
        copy_bytes(parcel, &archive->source, error);
    if (ksi_ok(error))
        check_metadata(archive, error);
    return parcel;
}

static const ksi_claim *claim_of(const ks_world *world, uint32_t node)
{
    const ksi_parcels *state = world->carried.state;
    bool valid = state && node < state->claims.count &&
                 (ksi_node_at(world, node)->flags & KSI_NODE_CARRYING);
    return valid ? &state->claims.items[node] : NULL;
}

static ksi_claim *make_claim(ksi_parcels *state, uint32_t node)
{
    if (!(ksi_node_at(state->world, node)->flags & KSI_NODE_CARRYING))
        state->claims.items[node] = (ksi_claim){ .inners = state->serial };
    ksi_node_at(state->world, node)->flags |= KSI_NODE_CARRYING;
    return &state->claims.items[node];
}

bool ksi_absentee_is_due(const ks_world *world, const ksi_parcel *parcel,
                         const ksi_absentee *absentee)
{
    const ksi_claim *claim = claim_of(world, absentee->anchor);
    return absentee->anchor == KSI_TOP || (claim && claim->inners <= parcel->serial);
}

static bool is_needed(const ks_world *world, ksi_parcel *parcel)
{
    /* Those that have gone are dropped, so that no later sweep looks at them again. */
    for (; parcel->carriers.count > 0; parcel->carriers.count--) {
        const ksi_claim *claim =
            claim_of(world, parcel->carriers.items[parcel->carriers.count - 1]);
        if (claim && claim->values == parcel->serial)
            return true;
    }
    for (; parcel->absentees.count > 0; parcel->absentees.count--) {
        if (ksi_absentee_is_due(world, parcel,
                                &parcel->absentees.items[parcel->absentees.count - 1]))
            return true;
    }
    return false;
}

static void sweep(ksi_parcels *state)
{
    size_t count = 0;
    for (size_t i = 0; i < state->parcels.count; i++) {
        if (is_needed(state->world, state->parcels.items[i]))
            state->parcels.items[count++] = state->parcels.items[i];
        else
            ksi_parcel_free(state->world, state->parcels.items[i]);
    }
    state->swept_count = state->parcels.count = count;
    state->world->carries_objects = count > 0;
}

/* Earlier loads no longer speak for what this one restored. */
static void supersede(ksi_parcels *state, const ksi_load_outcome *outcome)
{
    const ksi_archive *archive = outcome->archive;
    for (uint32_t i = 0; i < archive->entries.count; i++) {
        uint32_t node = outcome->nodes[i];
        if (node == KSI_NONE || !ksi_entry_has_data(&archive->entries.items[i]) ||
            !claim_of(state->world, node))
            continue;
        state->claims.items[node].values = 0;
        if (archive->manifest.scope != KSI_SCOPE_OBJECT)
            state->claims.items[node].inners = state->serial;
    }
}

void ksi_parcels_update(ks_world *world, const ksi_load_outcome *outcome, ksi_parcel *parcel)
{
    ksi_parcels *state = world->carried.state;
    if (!state)
        return;
    state->serial++;
    /* A delta cannot say what becomes of carried objects. */
    if (parcel || world->carries_objects)
        ksi_journals_close(world);
    if (outcome->archive->manifest.scope == KSI_SCOPE_WORLD)
        free_all(state);
    else
        supersede(state, outcome);
    if (parcel) {
        parcel->serial = state->serial;
        world->carries_objects = true;
        state->parcels.items[state->parcels.count++] = parcel;
        for (uint32_t i = 0; i < outcome->archive->entries.count; i++) {
            if (!(parcel->fates[i] & KSI_ENTRY_CARRIES))
                continue;
            ksi_claim *claim = make_claim(state, outcome->nodes[i]);
            *claim = (ksi_claim){ parcel->serial, i, claim->inners };
        }
        for (size_t i = 0; i < parcel->absentees.count; i++) {
            if (parcel->absentees.items[i].anchor != KSI_TOP)
                make_claim(state, parcel->absentees.items[i].anchor);
        }
    }
    if (state->parcels.count > 2 * state->swept_count)
        sweep(state);
}

void ksi_parcels_clear(ks_world *world)
{
    if (world->carried.state)
        free_all(world->carried.state);
}

bool ksi_world_carries(ks_world *world)
{
    ksi_parcels *state = world->carried.state;
    if (state)
        sweep(state);
    return state && state->parcels.count > 0;
}

bool ksi_world_carries_values(ks_world *world)
{
    const ksi_parcels *state = ksi_world_carries(world) ? world->carried.state : NULL;
    for (size_t i = 0; state && i < state->parcels.count; i++) {
        if (state->parcels.items[i]->carriers.count > 0)
            return true;
    }
    return false;
}

uint32_t ksi_parcels_move_count(ks_world *world)
{
    const ksi_parcels *state = ksi_world_carries(world) ? world->carried.state : NULL;
    uint32_t count = world->forwards.count;
    for (size_t i = 0; state && i < state->parcels.count; i++) {
        if (state->parcels.items[i]->link_move_count < count)
            count = state->parcels.items[i]->link_move_count;
    }
    return count;
}

ksi_parcel *ksi_parcel_of(const ks_world *world, uint32_t node, uint32_t *entry)
{
    const ksi_parcels *state = world->carried.state;
    const ksi_claim *claim = claim_of(world, node);
    for (size_t low = 0, high = claim ? state->parcels.count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        ksi_parcel *parcel = state->parcels.items[middle];
        if (parcel->serial == claim->values) {
            *entry = claim->entry;
            return parcel;
        }
        if (parcel->serial < claim->values)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

ks_document *ksi_parcel_open(ks_world *world, ksi_parcel *parcel, ks_error *error)
{
    ks_document_options options = { .allocator = world->allocator,
                                    .limits = parcel->limits,
                                    .error = error };
    if (!parcel->document)
        parcel->document = ksi_document_open_source(
            (ksi_source){ .data = parcel->bytes.data, .size = parcel->bytes.size }, &options);
    return parcel->document;
}
