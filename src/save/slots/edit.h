/* Edits: the changes that a flush makes, and how they turn one generation into the next. */
#ifndef KSI_SAVE_SLOTS_EDIT_H
#define KSI_SAVE_SLOTS_EDIT_H

#include "save/slots/link.h"
#include "save/slots/stored.h"

/* To one entry, or if `entry` is NULL to the slot itself. */
typedef struct ksi_slot_edit {
    const char *slot;
    const char *entry;
    bool is_data;

    bool erases;
    ksi_part part;
    ksi_link link;

    bool replaces;
    bool has_details;
    ksi_details details; /* a thumbnail with a size and no data stands for the slot's own */
} ksi_slot_edit;

/* In the order in which they apply. */
typedef struct ksi_slot_edits {
    const ksi_slot_edit **items;
    size_t count;
} ksi_slot_edits;

/* Whether nothing that the entry held before matters after it. */
static inline bool ksi_edit_starts_afresh(const ksi_slot_edit *edit)
{
    return edit->entry && !edit->link.is_delta;
}

/* `entry`, or the default for NULL. NULL if it is no name, which fails the call. */
const char *ksi_entry_name(ksi_slot_call *call, const char *entry);

/* Each checks what it is given and points to it. */
bool ksi_edit_of_options(ksi_slot_edit *edit, ksi_slot_call *call, const char *slot,
                         const ks_slot_save_options *options);
bool ksi_edit_of_bytes(ksi_slot_edit *edit, ksi_slot_call *call, const char *slot,
                       const char *entry, const void *data, size_t size);

/* The generation that a flush of these edits builds on, or NULL. `is_whole` is whether all that it
 * inherits is, and `outcome` tells of a fall-back. */
const ksi_generation *ksi_edits_base(ksi_slot_edits edits, const ksi_slot *slot,
                                     ks_slot_outcome *outcome, bool *is_whole);

/* `base` with the edits made. It may be NULL, and is not changed. */
bool ksi_edits_apply(ksi_slot_edits edits, ksi_slot_call *call, const ksi_generation *base,
                     ksi_generation *result);

bool ksi_edits_replace(ksi_slot_edits edits);
/* That of the last save among them, or UINT32_MAX. */
uint32_t ksi_edits_game_version(ksi_slot_edits edits);

#endif
