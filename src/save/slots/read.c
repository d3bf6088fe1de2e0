/* Reads an entry: what is staged, laid over the newest generation that is whole. */
#include "save/slots/catalog.h"
#include "save/slots/commit.h"
#include "save/slots/info.h"
#include "save/slots/parts.h"
#include "save/slots/staging.h"

typedef struct reading {
    ksi_slot_call *call;
    const char *name;
    const char *entry;
    uint64_t number;

    ksi_catalog catalog;            /* for a stand-in */
    const ksi_catalog_item *newest; /* that it means */
    ksi_slot slot;
    ksi_slot_edits edits;
    ks_slot_outcome outcome;
    ks_slot_content content;
} reading;

static bool open_slot(reading *self)
{
    ksi_slot_call *call = self->call;
    const char *staged_as = self->name;
    if (!ksi_slot_is_stand_in(self->name)) {
        ksi_slot_open(&self->slot, call, call->slots, self->name);
    } else if (!ksi_catalog_read(&self->catalog, call, call->slots)) {
        return false;
    } else if (self->number == 0 && ksi_staging_holds(call->slots, self->name)) {
        const ksi_slot_edits staged = ksi_staging_gather(call, self->name, NULL, NULL, NULL);
        ksi_slot_open_destination(&self->slot, call, &self->catalog, self->name,
                                  ksi_edits_game_version(staged));
    } else {
        self->newest = ksi_catalog_newest(&self->catalog, call, self->name);
        if (!self->newest)
            return false;
        staged_as = call->subject = self->newest->name;
        ksi_slot_open(&self->slot, call, call->slots, staged_as);
    }
    if (self->number == 0)
        self->edits = ksi_staging_gather(call, staged_as, self->entry, NULL, NULL);
    return ksi_ok(call->error);
}

static bool needs_store(const reading *self)
{
    bool has_delta = false;
    for (size_t i = 0; i < self->edits.count; i++) {
        if (ksi_edit_starts_afresh(self->edits.items[i]))
            return false;
        has_delta |= self->edits.items[i]->link.is_delta;
    }
    return has_delta || !ksi_edits_replace(self->edits);
}

/* The newest generation of `slot` that is whole, if it is later than `rival` and has the entry. */
static const ksi_generation *contender(reading *self, const ksi_slot *slot,
                                       const ksi_generation *rival)
{
    const ksi_generation *whole =
        ksi_slot_newest_whole(slot, self->entry, KSI_TRUST_READ, &self->outcome.damage);
    bool wins = whole && (!rival || whole->order > rival->order) &&
                ksi_generation_entry(whole, self->entry);
    return wins ? whole : NULL;
}

/* For a stand-in, the other slots that it can mean are backups too. `best` may be NULL. */
static const ksi_generation *try_other_slots(reading *self, const ksi_generation *best)
{
    ksi_slot_call *call = self->call;
    const ksi_catalog_item *end = self->catalog.items + self->catalog.count;
    ksi_slot_prefix_error(&self->outcome.damage, self->slot.name);
    for (const ksi_catalog_item *item = self->newest + 1;
         item < end && (!best || item->generation.order > best->order); item++) {
        ksi_slot slot;
        if (!ksi_catalog_item_is_meant(item, self->name) ||
            !ksi_slot_open(&slot, call, call->slots, item->name))
            continue;
        const ksi_generation *better = contender(self, &slot, best);
        if (better) {
            best = better;
            self->slot = slot;
        }
    }
    return best;
}

static const ksi_generation *newest_whole(reading *self, const ksi_generation *newest)
{
    const ksi_generation *whole =
        ksi_slot_newest_whole(&self->slot, self->entry, KSI_TRUST_READ, &self->outcome.damage);
    if (whole != newest && self->newest && self->edits.count == 0 && ksi_ok(self->call->error))
        whole = try_other_slots(self, whole);
    self->outcome.fell_back = whole && whole != newest;
    /* With no generation whole, the entries that are can still be had, and all from the newest. */
    return whole ? whole : newest;
}

/* NULL, with no failure, if the slot has none and needs none. */
static const ksi_generation *choose(reading *self)
{
    if (!needs_store(self))
        return self->slot.count ? self->slot.generations : NULL;
    const ksi_generation *generation = ksi_slot_generation(&self->slot, self->number);
    if (generation && self->number == 0)
        generation = newest_whole(self, generation);
    if (!generation || !ksi_ok(self->call->error))
        return NULL;
    const ksi_chain *entry = ksi_generation_entry(generation, self->entry);
    if (entry)
        ksi_slot_fetch_entry(&self->slot, generation, entry);
    else if (self->outcome.fell_back)
        ksi_slot_fail_with(self->call, &self->outcome.damage);
    ksi_slot_tell(&self->slot, generation, &self->outcome);
    return generation;
}

static void publish(reading *self, const ksi_generation *generation)
{
    ksi_slot_call *call = self->call;
    const ksi_chain *entry = ksi_generation_entry(generation, self->entry);
    if (!entry) {
        ksi_fail(call->error, KS_ERROR_NOT_FOUND, "it has no entry \"%s\"", self->entry);
        return;
    }
    ks_source *links = ksi_chain_sources(call, entry);
    for (size_t i = 0; links && i < entry->count; i++) {
        if (entry->links[i].unwritten) /* staged, and so perhaps gone before the content is */
            links[i].data = ksi_slot_call_copy(call, links[i].data, links[i].size);
    }
    self->content =
        (ks_slot_content){ .links = links,
                           .count = entry->count,
                           .info = ksi_slot_describe(call, self->slot.name, generation) };
}

/* A slot that cannot be described has no kind and no order, but may be the one that was meant. */
static void tell_of_unreadable(reading *self)
{
    for (size_t i = 0; self->newest && i < self->catalog.count; i++) {
        const ksi_catalog_item *item = &self->catalog.items[i];
        if (item->status != KS_OK &&
            (item->written == 0 || item->written >= self->newest->written)) {
            ksi_fail(&self->outcome.damage, item->status, "slot \"%s\" may be newer: %s",
                     item->name, ks_status_text(item->status));
            self->outcome.fell_back = true;
        }
    }
}

static void attempt(ksi_slot_call *call, void *context)
{
    reading *self = context;
    *self = (reading){ call, self->name, self->entry, self->number, .newest = NULL };
    ksi_generation seen;
    if (open_slot(self) && ksi_edits_apply(self->edits, call, choose(self), &seen))
        publish(self, &seen);
    tell_of_unreadable(self);
}

ks_status ks_slot_read(ks_slots *slots, const char *slot, ks_slot_content *content,
                       const ks_slot_load_options *options, ks_error *error)
{
    ksi_slot_call call;
    const ks_slot_load_options given = options ? *options : (ks_slot_load_options){ 0 };
    reading self = { .name = slot, .number = given.generation };
    if (ksi_slot_call_begin(&call, slots, error, slot && content, "ks_slot_read") &&
        ksi_slot_call_about(&call, slot))
        self.entry = ksi_entry_name(&call, given.entry);
    if (self.entry) {
        ksi_monitor_lock(slots->staging);
        ksi_slot_call_try(&call, attempt, &self);
        ksi_monitor_unlock(slots->staging);
    }
    if (ksi_ok(call.error))
        self.content.storage = ksi_slot_call_detach(&call);
    ks_status status = ksi_slot_call_end(&call);
    if (content)
        *content = status == KS_OK ? self.content : (ks_slot_content){ 0 };
    if (given.outcome)
        *given.outcome = status == KS_OK ? self.outcome : (ks_slot_outcome){ 0 };
    return status;
}

void ks_slot_content_free(ks_slot_content *content)
{
    if (!content)
        return;
    ksi_slot_memory_free(content->storage);
    *content = (ks_slot_content){ 0 };
}
