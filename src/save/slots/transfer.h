/* Importing, for a caller that has the decoders which ks_slot_import lacks. */
#ifndef KSI_SAVE_SLOTS_TRANSFER_H
#define KSI_SAVE_SLOTS_TRANSFER_H

#include <keepsake/slots.h>

/* ks_slot_import, with `converted` in place of the file unless it is NULL. That is an archive, and
 * `path` then serves only for messages. */
ks_status ksi_slot_import(ks_slots *slots, const char *path, const ks_buffer *converted,
                          const char *name, ks_slot_outcome *outcome, ks_error *error);

#endif
