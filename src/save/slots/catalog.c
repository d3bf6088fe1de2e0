#include "save/slots/catalog.h"

#include "save/slots/history.h"

#include <stdlib.h>

static int compare_items(const void *first, const void *second)
{
    const ksi_catalog_item *a = first;
    const ksi_catalog_item *b = second;
    if (a->generation.order != b->generation.order)
        return a->generation.order > b->generation.order ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* Of a slot's two records it takes the one that ksi_slot_open would. */
static void describe(ksi_catalog_item *item, ksi_slot_call *call, const ks_store_record *record)
{
    if (item->status == KS_ERROR_TOO_NEW ||
        (item->status == KS_OK && record->version == item->history_version))
        return;
    ksi_generation newest = { 0 };
    ks_status status =
        record->damaged
            ? KS_ERROR_CORRUPT
            : ksi_history_read_newest(ksi_in_of(record->data, record->size), call, &newest);
    if (item->status == KS_ERROR_NOT_FOUND || status == KS_ERROR_TOO_NEW ||
        newest.number > item->generation.number) {
        item->status = status;
        item->generation = newest;
        item->written = record->time;
    }
}

/* The two records of a slot come one after the other, with the spare last. */
static void add_record(ksi_catalog *catalog, ksi_slot_call *call, const ks_store_record *record,
                       size_t prefix_size)
{
    const char *spelling = record->key + prefix_size;
    const char *slash = strchr(spelling, '/');
    bool is_spare = slash && strcmp(slash + 1, KSI_LEAF_SPARE) == 0;
    if (!slash || (!is_spare && strcmp(slash + 1, KSI_LEAF_HISTORY) != 0))
        return;
    const char *name =
        ksi_slot_name_from_key(call, (ksi_text){ spelling, (size_t)(slash - spelling) });
    if (!name)
        return;
    if (catalog->count == 0 || strcmp(catalog->items[catalog->count - 1].name, name) != 0)
        catalog->items[catalog->count++] = (ksi_catalog_item){ .name = name,
                                                               .status = KS_ERROR_NOT_FOUND,
                                                               .history_version = KS_STORE_ABSENT };
    ksi_catalog_item *item = &catalog->items[catalog->count - 1];
    describe(item, call, record);
    if (!is_spare)
        item->history_version = record->version;
}

bool ksi_catalog_read(ksi_catalog *catalog, ksi_slot_call *call, ks_slots *slots)
{
    *catalog = (ksi_catalog){ 0 };
    ks_store_query query = { .prefix = ksi_slots_prefix(call, slots),
                             .suffix = KSI_LEAF_HISTORY,
                             .values = true };
    if (!query.prefix)
        return false;
    ks_store_listing listing = { 0 };
    ks_store_list(slots->store, &query, &listing, call->error);
    catalog->items = ksi_slot_call_array(call, listing.count, sizeof *catalog->items);
    for (size_t i = 0; i < listing.count && ksi_ok(call->error); i++)
        add_record(catalog, call, &listing.records[i], strlen(query.prefix));
    ks_store_listing_free(&listing);
    if (ksi_ok(call->error))
        qsort(catalog->items, catalog->count, sizeof *catalog->items, compare_items);
    return ksi_ok(call->error);
}

bool ksi_catalog_item_is_meant(const ksi_catalog_item *item, const char *stand_in)
{
    ks_slot_kind rotation = ksi_slot_rotation_of(stand_in);
    ks_slot_kind kind = item->generation.kind;
    return rotation == KS_SLOT_NAMED ? kind != KS_SLOT_DATA : kind == rotation;
}

const ksi_catalog_item *ksi_catalog_newest(const ksi_catalog *catalog, ksi_slot_call *call,
                                           const char *stand_in)
{
    for (size_t i = 0; i < catalog->count; i++) {
        if (ksi_catalog_item_is_meant(&catalog->items[i], stand_in))
            return &catalog->items[i];
    }
    ks_slot_kind rotation = ksi_slot_rotation_of(stand_in);
    ksi_fail(call->error, KS_ERROR_NOT_FOUND, "there is no %s yet",
             rotation == KS_SLOT_AUTOSAVE     ? "autosave"
             : rotation == KS_SLOT_QUICK_SAVE ? "quick save"
                                              : "saved game");
    return NULL;
}

uint64_t ksi_catalog_next_order(const ksi_catalog *catalog, int64_t now)
{
    /* Two apart, so that a copy can come just after its original. */
    uint64_t order = (catalog->count ? catalog->items[0].generation.order : 0) + 2;
    if (now > 0 && (uint64_t)now > order)
        order = (uint64_t)now;
    return order < KSI_MAX_SERIAL ? order : KSI_MAX_SERIAL;
}

/* Opening */

static bool open_subject(ksi_slot *slot, ksi_slot_call *call, const char *name)
{
    call->subject = name;
    return ksi_slot_open(slot, call, call->slots, name);
}

bool ksi_slot_open_existing(ksi_slot *slot, ksi_slot_call *call, const char *name)
{
    if (ksi_slot_is_stand_in(name)) {
        ksi_catalog catalog;
        const ksi_catalog_item *item = ksi_catalog_read(&catalog, call, call->slots)
                                           ? ksi_catalog_newest(&catalog, call, name)
                                           : NULL;
        if (!item)
            return false;
        name = item->name;
    }
    return open_subject(slot, call, name) && ksi_slot_require(slot);
}

bool ksi_slot_open_new(ksi_slot *slot, ksi_slot_call *call, const char *name)
{
    if (open_subject(slot, call, name) && ksi_slot_exists(slot))
        ksi_fail(call->error, KS_ERROR_DUPLICATE,
                 "there is one of that name already: delete it, or choose another name");
    return ksi_ok(call->error);
}

/* A player may have given a slot one of these names, so each is looked at. */
static bool open_unused(ksi_slot *slot, ksi_slot_call *call, ks_slot_kind kind)
{
    for (size_t number = 1;; number++) {
        const char *name = kind == KS_SLOT_AUTOSAVE
                               ? ksi_slot_call_format(call, "autosave-%zu", number)
                           : number > 1 ? ksi_slot_call_format(call, "quicksave-%zu", number)
                                        : "quicksave";
        if (!name || !open_subject(slot, call, name))
            return false;
        if (!ksi_slot_exists(slot))
            return true;
    }
}

bool ksi_slot_open_destination(ksi_slot *slot, ksi_slot_call *call, const ksi_catalog *catalog,
                               const char *name, uint32_t game_version)
{
    ks_slot_kind kind = ksi_slot_rotation_of(name);
    if (kind == KS_SLOT_NAMED)
        return open_subject(slot, call, name);

    const ksi_catalog_item *oldest = NULL;
    size_t count = 0;
    for (size_t i = 0; i < catalog->count; i++) {
        const ksi_generation *held = &catalog->items[i].generation;
        if (held->kind == kind && held->game_version <= game_version) {
            oldest = &catalog->items[i];
            count++;
        }
    }
    if (!oldest || (kind == KS_SLOT_AUTOSAVE && count < call->slots->options.autosave_count))
        return open_unused(slot, call, kind);
    if (!open_subject(slot, call, oldest->name))
        return false;
    /* Once it has been written again it is no longer the oldest. */
    slot->history_version = oldest->history_version;
    return true;
}
