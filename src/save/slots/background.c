#include "save/slots/background.h"

#include "save/slots/catalog.h"
#include "save/slots/staging.h"
#include "store/store.h"

bool ksi_slots_are_thread_safe(const ks_slots *slots)
{
    return slots->options.allocator.thread_safe && slots->store->options.allocator.thread_safe;
}

/* An empty delta is appended in memory, so that the answer is the one that a flush would give. */
typedef struct trial {
    ksi_slot_edit delta;
    ksi_slot_edits edits; /* that end in it */
    uint64_t tip;
} trial;

static uint64_t last_identity(const trial *self, const ksi_generation *base)
{
    for (size_t i = self->edits.count - 1; i-- > 0;) {
        if (self->edits.items[i]->entry)
            return self->edits.items[i]->link.identity;
    }
    const ksi_chain *entry = ksi_generation_entry(base, self->delta.entry);
    return entry ? entry->identity : 0;
}

static bool is_within_policy(const ks_slots_options *options, const ksi_chain *entry)
{
    uint64_t delta_size = 0;
    for (size_t i = 1; i < entry->count; i++)
        delta_size += entry->links[i].size;
    return entry->count - 1 <= options->delta_count &&
           delta_size * 100 < entry->links[0].size * options->delta_percent;
}

static void attempt(ksi_slot_call *call, void *context)
{
    trial *self = context;
    const char *name = self->delta.slot;
    ksi_catalog catalog = { 0 };
    ksi_slot slot;
    if ((ksi_slot_is_stand_in(name) && !ksi_catalog_read(&catalog, call, call->slots)) ||
        !ksi_slot_open_destination(&slot, call, &catalog, name, self->delta.link.game_version))
        return;
    bool is_whole;
    const ksi_generation *base =
        ksi_edits_base(self->edits, &slot, &(ks_slot_outcome){ 0 }, &is_whole);
    self->delta.link.base = last_identity(self, base);
    ksi_generation next;
    if (is_whole && self->delta.link.base && ksi_edits_apply(self->edits, call, base, &next) &&
        is_within_policy(&call->slots->options, ksi_generation_entry(&next, self->delta.entry)))
        self->tip = self->delta.link.base;
    /* Only a whole save can follow, which is no failure. */
    if (call->error->status == KS_ERROR_CHAIN || call->error->status == KS_ERROR_LIMIT)
        ksi_error_clear(call->error);
}

uint64_t ksi_slot_tip(ks_slots *slots, const char *slot, const ks_slot_save_options *options,
                      uint32_t game_version, ks_error *error)
{
    ksi_slot_call call;
    trial self = {
        .delta = { .slot = slot,
                   .link = { .is_archive = true, .is_delta = true, .game_version = game_version } }
    };
    if (ksi_slot_call_begin(&call, slots, error, slot, "ks_slot_prepare") &&
        ksi_slot_call_about(&call, slot) && ksi_slot_check_writable(&call, slot))
        self.delta.entry = ksi_entry_name(&call, options ? options->entry : NULL);
    if (self.delta.entry) {
        ksi_monitor_lock(slots->staging);
        self.edits = ksi_staging_gather(&call, slot, self.delta.entry, NULL, &self.delta);
        if (ksi_ok(call.error))
            ksi_slot_call_try(&call, attempt, &self);
        ksi_monitor_unlock(slots->staging);
    }
    ksi_slot_call_end(&call);
    return self.tip;
}
