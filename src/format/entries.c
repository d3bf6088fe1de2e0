#include "format/entries.h"

#include "reflect/name.h"

/* Objects of one type tend to be named and placed alike, so the last three lanes hold differences
 * from the previous entry of the same type. */
enum {
    LANE_ROLE,
    LANE_TYPE,
    LANE_OUTER,
    LANE_BASE,
    LANE_SUFFIX,
    LANE_COUNT
};

enum {
    MAX_SHOWN_DEPTH = 32
};

struct ksi_entry_lanes {
    uint32_t words[LANE_COUNT][KSI_LANE_MAX_COUNT + KSI_LANE_SLACK_COUNT];
    ksi_lane_scratch scratch;
};

static bool prepare(ksi_entry_coder *coder, size_t type_count, ks_error *error)
{
    if (!coder->lanes)
        coder->lanes = ksi_allocate(coder->allocator, 1, sizeof *coder->lanes);
    if (!coder->lanes || !KSI_RESERVE(coder->allocator, &coder->trails, type_count + 1)) {
        ksi_fail_memory(error);
        return false;
    }
    while (coder->trails.count <= type_count)
        coder->trails.items[coder->trails.count++] = (ksi_entry_trail){ .outer = KSI_NONE };
    return true;
}

void ksi_entries_add_name(ksi_entry_coder *coder, ksi_text name)
{
    coder->new_names.allocator = coder->allocator;
    ksi_out_text(&coder->new_names, name);
    coder->new_name_count++;
}

bool ksi_entries_prepare(ksi_entry_coder *coder, ks_error *error)
{
    coder->pending = ksi_allocate(coder->allocator, KSI_LANE_MAX_COUNT, sizeof *coder->pending);
    if (!coder->pending)
        ksi_fail_memory(error);
    return coder->pending != NULL;
}

static bool fill_lanes(ksi_entry_coder *coder, size_t count, ks_error *error)
{
    const ksi_entry *entries = coder->pending;
    if (!prepare(coder, 1, error))
        return false;
    struct ksi_entry_lanes *lanes = coder->lanes;
    for (size_t row = 0; row < count; row++) {
        const ksi_entry entry = entries[row];
        if (KSI_UNLIKELY(entry.type + 1U >= coder->trails.count) &&
            !prepare(coder, entry.type + 1U, error))
            return false;
        ksi_entry_trail *previous = &coder->trails.items[entry.type + ksi_entry_has_data(&entry)];
        lanes->words[LANE_ROLE][row] = entry.role;
        lanes->words[LANE_TYPE][row] = entry.type;
        lanes->words[LANE_OUTER][row] = entry.outer - previous->outer;
        lanes->words[LANE_BASE][row] = entry.base - previous->base;
        lanes->words[LANE_SUFFIX][row] = entry.suffix - previous->suffix;
        previous->outer = entry.outer;
        previous->base = entry.base;
        previous->suffix = entry.suffix;
    }
    return true;
}

void ksi_entries_flush(ksi_entry_coder *coder, ksi_out *out, ks_error *error)
{
    uint32_t count = coder->pending_count;
    coder->pending_count = 0;
    if (count == 0 || !fill_lanes(coder, count, error))
        return;
    size_t start = ksi_section_begin(out);
    ksi_out_varint(out, coder->new_name_count);
    ksi_out_bytes(out, coder->new_names.data, coder->new_names.size);
    out->failed |= coder->new_names.failed;
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        ksi_lane_write(out, coder->lanes->words[lane], count, &coder->lanes->scratch);

    ksi_section section = { .tag = KSI_TAG_OBJECTS,
                            .weight = count * KSI_ENTRY_WEIGHT,
                            .first = coder->entry_count - count,
                            .count = count };
    coder->scratch.allocator = coder->allocator;
    ksi_section_end(out, start, section, &coder->scratch, error);
    ksi_out_reset(&coder->new_names);
    coder->new_name_count = 0;
}

static void read_names(ksi_entry_coder *coder, ksi_in *in, uint32_t most, ksi_entries *entries,
                       ksi_arena *arena, ks_error *error)
{
    for (uint32_t left = ksi_in_bounded(in, most); left > 0 && ksi_ok(error); left--) {
        ksi_text name = ksi_in_text(in);
        if (name.size > 0 && ksi_name_fault(name))
            ksi_in_fail(in);
        coder->unusual |=
            !ksi_name_is_split(name, 0) || !ksi_name_is_split(name, KSI_MAX_NAME_NUMBER + 1);
        name.data = ksi_arena_text(arena, name);
        if (!name.data || !KSI_PUSH(coder->allocator, &entries->names, name))
            ksi_fail_memory(error);
    }
}

static bool entry_valid(const ksi_entries *entries, uint32_t number)
{
    const ksi_entry *entry = &entries->items[number];
    bool at_top = entry->outer == KSI_NONE;
    if (entry->base >= entries->names.count || (!at_top && entry->outer >= number))
        return false;
    ksi_text base = entries->names.items[entry->base];
    if (entry->role == KSI_ROLE_OUTSIDE)
        return at_top && entry->suffix == 0 && base.size > 0;
    return (at_top || entries->items[entry->outer].role != KSI_ROLE_OUTSIDE) &&
           ksi_name_is_split(base, entry->suffix);
}

/* Each member is stored and loaded by itself: a wider load of what was just stored would stall. */
static bool read_rows(ksi_entry_coder *coder, uint32_t count, size_t type_count,
                      ksi_entries *entries)
{
    const struct ksi_entry_lanes *lanes = coder->lanes;
    ksi_entry_trail *trails = coder->trails.items;
    ksi_entry *items = entries->items + entries->count;
    const size_t name_count = entries->names.count;
    const uint32_t first = entries->count;
    bool unusual = coder->unusual;
    for (uint32_t row = 0; row < count; row++) {
        const uint32_t role = lanes->words[LANE_ROLE][row];
        const uint32_t type = lanes->words[LANE_TYPE][row];
        if (role <= KSI_ROLE_PLACED ? type >= type_count : type != 0 || role > KSI_ROLE_OUTSIDE)
            return false;
        ksi_entry_trail *trail = &trails[type + (role <= KSI_ROLE_PLACED)];
        const uint32_t outer = trail->outer += lanes->words[LANE_OUTER][row];
        const uint32_t base = trail->base += lanes->words[LANE_BASE][row];
        const uint32_t suffix = trail->suffix += lanes->words[LANE_SUFFIX][row];
        trail->count++;
        items[row] = (ksi_entry){ outer, base, suffix, (uint16_t)type, (uint16_t)role };
        unusual |= role == KSI_ROLE_OUTSIDE;
        /* In an ordinary table, an entry that is no different is valid. */
        bool is_ordinary =
            outer + 1 <= first + row && base < name_count && suffix <= KSI_MAX_NAME_NUMBER + 1;
        if ((unusual || !is_ordinary) && !entry_valid(entries, first + row))
            return false;
    }
    coder->unusual = unusual;
    entries->count += count;
    return true;
}

void ksi_entries_read(ksi_entry_coder *coder, ksi_in *in, uint32_t count, size_t type_count,
                      ksi_entries *entries, ksi_arena *arena, ks_error *error)
{
    if (!prepare(coder, type_count, error))
        return;
    read_names(coder, in, count, entries, arena, error);
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        ksi_lane_read(in, coder->lanes->words[lane], count, &coder->lanes->scratch);
    if (in->failed || ksi_in_left(in) || !read_rows(coder, count, type_count, entries))
        ksi_fail(error, KS_ERROR_CORRUPT, "the save is damaged: its object table is malformed");
}

void ksi_entries_describe(const ksi_entries *entries, uint32_t entry, ksi_out *path)
{
    uint32_t chain[MAX_SHOWN_DEPTH];
    size_t depth = 0;
    for (; entry != KSI_NONE && depth < MAX_SHOWN_DEPTH; entry = entries->items[entry].outer)
        chain[depth++] = entry;
    if (entry != KSI_NONE)
        ksi_out_format(path, "...");
    while (depth-- > 0) {
        const ksi_entry *link = &entries->items[chain[depth]];
        ksi_text base = entries->names.items[link->base];
        if (link->role == KSI_ROLE_OUTSIDE)
            ksi_out_bytes(path, base.data, base.size);
        else
            ksi_name_append(path, base, link->suffix);
        if (depth > 0)
            ksi_out_byte(path, '.');
    }
}

bool ksi_entries_repeat(const ksi_entries *entries, const ks_allocator *allocator, ks_error *error)
{
    ksi_index names = KSI_INDEX(allocator);
    ksi_index paths = KSI_INDEX(allocator);
    bool repeats = false;
    for (uint32_t i = 0; i < entries->count && !repeats && ksi_ok(error); i++) {
        const ksi_entry *entry = &entries->items[i];
        const uint32_t base = ksi_index_add(&names, entries->names.items[entry->base]);
        const uint32_t key[] = { entry->outer, base, entry->suffix,
                                 entry->role == KSI_ROLE_OUTSIDE };
        const uint32_t number = ksi_index_add(&paths, KSI_KEY(key));
        if (base == KSI_NONE || number == KSI_NONE)
            ksi_fail_memory(error);
        else
            repeats = number != i;
    }
    ksi_index_free(&paths);
    ksi_index_free(&names);
    return repeats;
}

void ksi_entry_coder_free(ksi_entry_coder *coder)
{
    ksi_release(coder->allocator, coder->lanes);
    ksi_release(coder->allocator, coder->pending);
    ksi_release(coder->allocator, coder->trails.items);
    ksi_out_free(&coder->new_names);
    ksi_out_free(&coder->scratch);
    *coder = (ksi_entry_coder){ .allocator = coder->allocator };
}

static void reverse(uint8_t *first, uint8_t *end)
{
    for (; first + 1 < end; first++) {
        uint8_t held = *--end;
        *end = *first;
        *first = held;
    }
}

/* The names come innermost first, so each is written backwards, and then the whole is turned. */
void ksi_entries_append_path(const ksi_entries *entries, uint32_t entry, ksi_out *path)
{
    const ksi_entry *items = entries->items;
    if (items[entry].role == KSI_ROLE_OUTSIDE) {
        ksi_text name = entries->names.items[items[entry].base];
        ksi_out_bytes(path, name.data, name.size);
        return;
    }
    const size_t start = path->size;
    for (; entry != KSI_NONE && !path->failed; entry = items[entry].outer) {
        size_t at = path->size;
        ksi_name_append(path, entries->names.items[items[entry].base], items[entry].suffix);
        if (!path->failed)
            reverse(path->data + at, path->data + path->size);
        if (items[entry].outer != KSI_NONE)
            ksi_out_byte(path, '.');
    }
    if (!path->failed)
        reverse(path->data + start, path->data + path->size);
}
