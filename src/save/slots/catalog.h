/* All of a user's slots, from their histories; and so the slots that the stand-in names mean. */
#ifndef KSI_SAVE_SLOTS_CATALOG_H
#define KSI_SAVE_SLOTS_CATALOG_H

#include "save/slots/stored.h"

typedef struct ksi_catalog_item {
    const char *name;
    ks_status status;
    uint64_t history_version;
    int64_t written;           /* by the store's clock; 0 if it cannot tell */
    ksi_generation generation; /* zero unless the status is KS_OK */
} ksi_catalog_item;

typedef struct ksi_catalog {
    ksi_catalog_item *items; /* newest first */
    size_t count;
} ksi_catalog;

bool ksi_catalog_read(ksi_catalog *catalog, ksi_slot_call *call, ks_slots *slots);

bool ksi_catalog_item_is_meant(const ksi_catalog_item *item, const char *stand_in);

/* The newest slot that `stand_in` can mean, or NULL, which fails the call. */
const ksi_catalog_item *ksi_catalog_newest(const ksi_catalog *catalog, ksi_slot_call *call,
                                           const char *stand_in);

/* The `order` of a generation that is saved at `now`. */
uint64_t ksi_catalog_next_order(const ksi_catalog *catalog, int64_t now);

/* Opens the slot called `name`, or the newest that it stands in for, and makes it the call's
 * subject. It must exist. */
bool ksi_slot_open_existing(ksi_slot *slot, ksi_slot_call *call, const char *name);

/* The same for the slot that a flush to `name` goes to, which need not exist. A rotation passes
 * over the saves of a later `game_version`, which this build could not even load. */
bool ksi_slot_open_destination(ksi_slot *slot, ksi_slot_call *call, const ksi_catalog *catalog,
                               const char *name, uint32_t game_version);

/* The same for a name that must not be taken. */
bool ksi_slot_open_new(ksi_slot *slot, ksi_slot_call *call, const char *name);

#endif
