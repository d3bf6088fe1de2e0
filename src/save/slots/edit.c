#include "save/slots/edit.h"

#include "base/utf8.h"
#include "format/metadata.h"
#include "save/slots/parts.h"

/* Making one */

const char *ksi_entry_name(ksi_slot_call *call, const char *entry)
{
    if (!entry)
        return "world";
    return ksi_slot_check_name(entry, "an entry", call->error) ? entry : NULL;
}

static void check_label(const char *label, const char *what, ks_error *error)
{
    ksi_text text = ksi_text_of(label);
    if (text.size > KS_MAX_NAME_SIZE)
        ksi_fail(error, KS_ERROR_LIMIT, "the %s has %zu bytes, and the limit is %d", what,
                 text.size, KS_MAX_NAME_SIZE);
    else if (text.size && !ksi_utf8_valid(text.data, text.size))
        ksi_fail(error, KS_ERROR_ARGUMENT, "the %s is not UTF-8: \"%.160s\"", what, label);
}

static bool check_size(size_t size, const char *what, ks_error *error)
{
    if (size > KS_MAX_VALUE_SIZE)
        ksi_fail(error, KS_ERROR_LIMIT, "the %s has %zu bytes, and the limit is %d", what, size,
                 KS_MAX_VALUE_SIZE);
    return ksi_ok(error);
}

static ksi_text pack_metadata(ksi_slot_call *call, const ks_slot_details *given)
{
    ksi_out out = { .allocator = &call->memory->allocator };
    ksi_metadata_write(&out, given->metadata, given->metadata_count, call->error);
    ksi_text bytes = { ksi_slot_call_copy(call, out.data, out.size), out.size };
    ksi_out_free(&out);
    return bytes;
}

static void take_details(ksi_details *details, ksi_slot_call *call, const ks_slot_details *given)
{
    check_label(given->title, "title", call->error);
    check_label(given->level, "level", call->error);
    if (!ksi_play_time_valid(given->play_seconds))
        ksi_fail(call->error, KS_ERROR_ARGUMENT, "the play time is negative, or not finite");
    if (!check_size(given->thumbnail_size, "thumbnail", call->error))
        return;
    *details = (ksi_details){ given->title,
                              given->level,
                              given->play_seconds,
                              pack_metadata(call, given),
                              { .size = given->thumbnail_size } };
    if (given->thumbnail && given->thumbnail_size)
        details->thumbnail = ksi_part_of(given->thumbnail, given->thumbnail_size);
}

bool ksi_edit_of_options(ksi_slot_edit *edit, ksi_slot_call *call, const char *slot,
                         const ks_slot_save_options *options)
{
    bool rotates = ksi_slot_rotation_of(slot) != KS_SLOT_NAMED;
    *edit = (ksi_slot_edit){ .slot = slot,
                             .replaces = options->replace || rotates,
                             .is_data = options->data,
                             .has_details = options->details };
    if (!ksi_slot_check_writable(call, slot))
        return false;
    if (rotates && options->data)
        ksi_fail(call->error, KS_ERROR_ARGUMENT, "an autosave or a quick save cannot be `data`");
    else if ((unsigned)options->flush > KS_FLUSH_NONE)
        ksi_fail(call->error, KS_ERROR_ARGUMENT, "`flush` is no ks_flush");
    else if (options->details)
        take_details(&edit->details, call, options->details);
    return ksi_ok(call->error);
}

bool ksi_edit_of_bytes(ksi_slot_edit *edit, ksi_slot_call *call, const char *slot,
                       const char *entry, const void *data, size_t size)
{
    *edit = (ksi_slot_edit){ .slot = slot, .entry = ksi_entry_name(call, entry) };
    if (size == 0 && !entry)
        ksi_fail(call->error, KS_ERROR_ARGUMENT, "the save is empty: did making it fail?");
    if (check_size(size, "entry", call->error)) {
        edit->link = ksi_link_inspect(call, data, size);
        edit->part = ksi_part_of(data, size);
    }
    return ksi_ok(call->error);
}

/* Applying them */

bool ksi_edits_replace(ksi_slot_edits edits)
{
    for (size_t i = 0; i < edits.count; i++) {
        if (edits.items[i]->replaces)
            return true;
    }
    return false;
}

uint32_t ksi_edits_game_version(ksi_slot_edits edits)
{
    for (size_t i = edits.count; i-- > 0;) {
        if (edits.items[i]->link.is_archive)
            return edits.items[i]->link.game_version;
    }
    return UINT32_MAX;
}

/* Whether the entry that the slot holds under this name has a part in the result. */
static bool survives(ksi_slot_edits edits, const char *entry, bool replaces)
{
    bool is_extended = false;
    for (size_t i = 0; i < edits.count; i++) {
        const ksi_slot_edit *edit = edits.items[i];
        if (edit->entry && strcmp(edit->entry, entry) == 0) {
            if (ksi_edit_starts_afresh(edit))
                return false;
            is_extended = true;
        }
    }
    return is_extended || !replaces;
}

static bool inherit(ksi_slot_edits edits, const ksi_generation *base)
{
    bool replaces = ksi_edits_replace(edits);
    for (size_t i = 0; i < base->entry_count; i++) {
        if (survives(edits, base->entries[i].name, replaces))
            return true;
    }
    return false;
}

/* What is inherited comes from the generation that a load would take. Otherwise damage would be
 * handed on, until the last whole backup had rotated away. */
const ksi_generation *ksi_edits_base(ksi_slot_edits edits, const ksi_slot *slot,
                                     ks_slot_outcome *outcome, bool *is_whole)
{
    *is_whole = true;
    if (slot->count == 0)
        return NULL;
    if (!inherit(edits, slot->generations))
        return slot->generations;
    const ksi_generation *base =
        ksi_slot_newest_whole(slot, NULL, KSI_TRUST_WRITTEN, &outcome->damage);
    *is_whole = base;
    outcome->fell_back = base && base != slot->generations;
    return base ? base : slot->generations;
}

static void edit_slot(ksi_generation *result, const ksi_slot_edit *edit, const ksi_generation *base)
{
    if (!edit->has_details)
        return;
    result->details = edit->details;
    if (edit->details.thumbnail.size && !edit->details.thumbnail.data)
        result->details.thumbnail = base->details.thumbnail;
}

/* The entry, made empty if it is new. There is room for one more. */
static ksi_chain *place_entry(ksi_generation *result, const char *name)
{
    ksi_chain *end = result->entries + result->entry_count;
    ksi_chain *entry = result->entries;
    while (entry < end && strcmp(entry->name, name) < 0)
        entry++;
    if (entry == end || strcmp(entry->name, name) != 0) {
        memmove(entry + 1, entry, (size_t)(end - entry) * sizeof *entry);
        *entry = (ksi_chain){ .name = name };
        result->entry_count++;
    }
    return entry;
}

static void append(ksi_chain *entry, ksi_slot_call *call, const ksi_slot_edit *edit)
{
    if (edit->link.is_delta && (entry->count == 0 || entry->identity != edit->link.base))
        ksi_fail(call->error, KS_ERROR_CHAIN,
                 "entry \"%.160s\" does not end in the base of this delta: save it whole",
                 entry->name);
    if (entry->count > KSI_MAX_DELTA_COUNT)
        ksi_fail(call->error, KS_ERROR_LIMIT, "entry \"%.160s\" has %d deltas: save it whole",
                 entry->name, KSI_MAX_DELTA_COUNT);
    ksi_part *links = ksi_slot_call_array(call, entry->count + 1, sizeof *links);
    if (!links)
        return;
    for (size_t i = 0; i < entry->count; i++)
        links[i] = entry->links[i];
    links[entry->count++] = edit->part;
    entry->links = links;
    entry->identity = edit->link.identity;
}

static void edit_entry(ksi_generation *result, ksi_slot_call *call, const ksi_slot_edit *edit)
{
    ksi_chain *entry = place_entry(result, edit->entry);
    if (edit->erases) {
        size_t after_count = --result->entry_count - (size_t)(entry - result->entries);
        memmove(entry, entry + 1, after_count * sizeof *entry);
        return;
    }
    if (ksi_edit_starts_afresh(edit))
        entry->count = 0;
    append(entry, call, edit);
    if (edit->link.is_archive)
        result->game_version = edit->link.game_version;
}

bool ksi_edits_apply(ksi_slot_edits edits, ksi_slot_call *call, const ksi_generation *base,
                     ksi_generation *result)
{
    const ksi_generation nothing = { .kind = KS_SLOT_NAMED };
    base = base ? base : &nothing;
    bool replaces = ksi_edits_replace(edits);
    *result = replaces ? nothing : *base;
    result->entry_count = 0;
    result->entries =
        ksi_slot_call_array(call, base->entry_count + edits.count, sizeof *result->entries);
    if (!result->entries)
        return false;
    for (size_t i = 0; i < base->entry_count; i++) {
        if (survives(edits, base->entries[i].name, replaces))
            result->entries[result->entry_count++] = base->entries[i];
    }
    for (size_t i = 0; i < edits.count && ksi_ok(call->error); i++) {
        if (edits.items[i]->is_data)
            result->kind = KS_SLOT_DATA;
        if (edits.items[i]->entry)
            edit_entry(result, call, edits.items[i]);
        else
            edit_slot(result, edits.items[i], base);
    }
    if (result->entry_count > KS_MAX_SLOT_ENTRY_COUNT)
        ksi_fail(call->error, KS_ERROR_LIMIT, "it would have %zu entries, and the limit is %d",
                 result->entry_count, KS_MAX_SLOT_ENTRY_COUNT);
    return ksi_ok(call->error);
}
