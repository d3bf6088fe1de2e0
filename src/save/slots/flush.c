/* The calls that stage edits, and flush them as a slot's next generation. */
#include "save/slots/catalog.h"
#include "save/slots/commit.h"
#include "save/slots/staging.h"

static const ks_slot_save_options default_options = { .flush = KS_FLUSH_SLOT };

typedef struct flush {
    const char *name;
    ksi_slot_edits edits;
    ks_slot_outcome outcome;
} flush;

static bool is_data(const flush *self)
{
    for (size_t i = 0; i < self->edits.count; i++) {
        if (self->edits.items[i]->is_data)
            return true;
    }
    return false;
}

static bool changes_entries(const flush *self)
{
    for (size_t i = 0; i < self->edits.count; i++) {
        if (self->edits.items[i]->entry || self->edits.items[i]->replaces)
            return true;
    }
    return false;
}

/* A named slot needs the others only for its place in the list. Data can do without that, and so
 * can a save that some other slot's unreadable file would otherwise stop. */
static bool read_others(const flush *self, ksi_slot_call *call, ksi_catalog *catalog)
{
    if (!is_data(self) && !ksi_catalog_read(catalog, call, call->slots) &&
        call->error->status == KS_ERROR_IO && !ksi_slot_is_stand_in(self->name)) {
        ksi_error_clear(call->error);
        catalog->count = 0;
    }
    return ksi_ok(call->error);
}

/* A saved game would vanish from the menu, or take the place of the player's profile. */
static bool check_kind(const flush *self, const ksi_slot *slot)
{
    bool holds_data = slot->count && slot->generations->kind == KS_SLOT_DATA;
    for (size_t i = 0; slot->count && i < self->edits.count; i++) {
        const ksi_slot_edit *edit = self->edits.items[i];
        bool writes = edit->entry && !edit->erases;
        if (edit->is_data ? !holds_data : holds_data && (writes || edit->replaces))
            ksi_fail(slot->call->error, KS_ERROR_DUPLICATE,
                     "it holds %s, and this is %s: choose another name",
                     holds_data ? "data" : "a saved game", holds_data ? "a saved game" : "data");
    }
    return ksi_ok(slot->call->error);
}

/* It would be the newest save, with nothing to load. */
static void refuse_empty(const flush *self, const ksi_slot *slot)
{
    if (ksi_slot_exists(slot) && !ksi_slot_is_stand_in(self->name))
        ksi_fail(slot->call->error, KS_ERROR_ARGUMENT,
                 "this would leave it with no entry: use ks_slot_delete for that");
    else
        ksi_fail(slot->call->error, KS_ERROR_NOT_FOUND, "there is no entry to make a slot of");
}

static void stamp(const flush *self, ksi_generation *next, const ksi_slot *slot,
                  const ksi_catalog *catalog)
{
    next->updated = ksi_slots_now(slot->slots);
    /* New details do not make an old game the latest. */
    if (changes_entries(self)) {
        next->kind = next->kind == KS_SLOT_DATA ? next->kind : ksi_slot_rotation_of(self->name);
        next->order = ksi_catalog_next_order(catalog, next->updated);
    }
    if (slot->count == 0 || ksi_edits_replace(self->edits))
        next->created = next->updated;
    ksi_slot_identify(slot, next, next->updated);
}

static void attempt_flush(ksi_slot_call *call, void *context)
{
    flush *self = context;
    ks_slots *slots = call->slots;
    ksi_catalog catalog = { 0 };
    ksi_slot slot;
    ksi_generation next;
    bool is_whole;
    self->outcome = (ks_slot_outcome){ 0 };
    if (!read_others(self, call, &catalog) ||
        !ksi_slot_open_destination(&slot, call, &catalog, self->name,
                                   ksi_edits_game_version(self->edits)) ||
        !check_kind(self, &slot) ||
        !ksi_edits_apply(self->edits, call,
                         ksi_edits_base(self->edits, &slot, &self->outcome, &is_whole), &next))
        return;
    if (next.entry_count == 0) {
        refuse_empty(self, &slot);
        return;
    }
    stamp(self, &next, &slot, &catalog);
    if (!ksi_slot_push(&slot, next, ksi_slot_backup_count(slots, next.kind)))
        return;
    ksi_slot_commit(&slot, NULL);
    ksi_slot_tell(&slot, slot.generations, &self->outcome);
    if (ksi_slot_call_applied(call) && is_whole)
        ksi_memo_set_trust(&slots->memo, slot.name, &next, KSI_TRUST_WRITTEN);
}

static void flush_edits(ksi_slot_call *call, const char *entry, const ksi_slot_edit *of_slot,
                        const ksi_slot_edit *of_entry, ks_slot_outcome *outcome)
{
    flush self = { .name = of_slot->slot };
    self.edits = ksi_staging_gather(call, self.name, entry, of_slot, of_entry);
    bool has_work = false;
    for (size_t i = 0; i < self.edits.count; i++)
        has_work |= self.edits.items[i]->entry || self.edits.items[i]->has_details;
    if (has_work)
        ksi_slot_call_try(call, attempt_flush, &self);
    if (!ksi_slot_call_applied(call))
        return;
    ksi_staging_drop(call->slots, self.name, entry);
    if (outcome)
        *outcome = self.outcome;
}

/* `of_entry` may be NULL. */
static void change(ksi_slot_call *call, const char *slot, const ksi_slot_edit *of_entry,
                   const ks_slot_save_options *options)
{
    ksi_slot_edit of_slot;
    const char *entry = ksi_entry_name(call, options->entry);
    if (!entry || !ksi_edit_of_options(&of_slot, call, slot, options))
        return;
    ksi_monitor_lock(call->slots->staging);
    if (options->flush == KS_FLUSH_NONE)
        ksi_staging_add(call, &of_slot, of_entry);
    else
        flush_edits(call, options->flush == KS_FLUSH_ENTRY ? entry : NULL, &of_slot, of_entry,
                    options->outcome);
    ksi_monitor_unlock(call->slots->staging);
}

/* The name is copied, since it may lie in the outcome, which starts empty. */
static const char *begin(ksi_slot_call *call, ks_slots *slots, const char *slot,
                         const ks_slot_save_options *options, ks_error *error, const char *function)
{
    const char *name = NULL;
    if (ksi_slot_call_begin(call, slots, error, slot, function))
        name = ksi_slot_call_copy(call, slot, strlen(slot));
    if (options->outcome)
        *options->outcome = (ks_slot_outcome){ 0 };
    return name && ksi_slot_call_about(call, name) ? name : NULL;
}

ks_status ks_slot_write(ks_slots *slots, const char *slot, const void *data, size_t size,
                        const ks_slot_save_options *options, ks_error *error)
{
    ksi_slot_call call;
    ksi_slot_edit edit;
    options = options ? options : &default_options;
    slot = begin(&call, data || size == 0 ? slots : NULL, slot, options, error, "ks_slot_write");
    if (slot && ksi_edit_of_bytes(&edit, &call, slot, options->entry, data, size)) {
        edit.is_data = options->data;
        change(&call, slot, &edit, options);
    }
    return ksi_slot_call_end(&call);
}

ks_status ks_slot_erase_entry(ks_slots *slots, const char *slot,
                              const ks_slot_save_options *options, ks_error *error)
{
    ksi_slot_call call;
    options = options ? options : &default_options;
    slot = begin(&call, slots, slot, options, error, "ks_slot_erase_entry");
    const char *entry = slot ? ksi_entry_name(&call, options->entry) : NULL;
    if (entry)
        change(&call, slot, &(ksi_slot_edit){ .slot = slot, .entry = entry, .erases = true },
               options);
    return ksi_slot_call_end(&call);
}

ks_status ks_slot_flush(ks_slots *slots, const char *slot, const ks_slot_save_options *options,
                        ks_error *error)
{
    ksi_slot_call call;
    options = options ? options : &default_options;
    slot = begin(&call, slots, slot, options, error, "ks_slot_flush");
    /* The options may well be those that staged it. */
    ks_slot_save_options writing = *options;
    if (writing.flush == KS_FLUSH_NONE)
        writing.flush = KS_FLUSH_SLOT;
    if (slot)
        change(&call, slot, NULL, &writing);
    return ksi_slot_call_end(&call);
}
