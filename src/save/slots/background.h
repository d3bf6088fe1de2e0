/* For a caller that keeps the store away from the thread of its world. */
#ifndef KSI_SAVE_SLOTS_BACKGROUND_H
#define KSI_SAVE_SLOTS_BACKGROUND_H

#include <keepsake/slots.h>

/* The half of ks_slot_prepare that may run on any thread: the identity of the link to which a delta
 * may be appended, or 0 if the next save is to be whole. `options` and `error` may be NULL. */
uint64_t ksi_slot_tip(ks_slots *slots, const char *slot, const ks_slot_save_options *options,
                      uint32_t game_version, ks_error *error);

/* Whether its allocator and its store's are. */
bool ksi_slots_are_thread_safe(const ks_slots *slots);

#endif
