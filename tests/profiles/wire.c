#include "profiles/wire.h"

#include "store/store.h"

static ks_status fail_down(ks_error *error)
{
    return ksi_fail(error, KS_ERROR_UNAVAILABLE, "the wire is cut");
}

static bool suffers(const wire *w, wire_fault fault)
{
    return w->fault == fault && (!w->strikes || w->strikes());
}

static ks_status get(void *context, const char *key, bool value, ks_store_visit *visit,
                     void *visitor, ks_error *error)
{
    wire *w = context;
    const ks_store_driver *far = &w->far_end->driver;
    w->call_count++;
    if (ksi_key_begins(key, KSI_RECEIPT_PREFIX) && suffers(w, WIRE_LAGS))
        return KS_OK;
    return suffers(w, WIRE_DOWN) ? fail_down(error)
                                 : far->get(far->context, key, value, visit, visitor, error);
}

static ks_status list(void *context, const ks_store_query *query, ks_store_visit *visit,
                      void *visitor, ks_error *error)
{
    wire *w = context;
    const ks_store_driver *far = &w->far_end->driver;
    w->call_count++;
    if (suffers(w, WIRE_DOWN) || suffers(w, WIRE_LOSES_LISTINGS))
        return fail_down(error);
    return suffers(w, WIRE_LAGS) ? KS_OK : far->list(far->context, query, visit, visitor, error);
}

static ks_status tell_time(void *context, int64_t *now, ks_error *error)
{
    wire *w = context;
    w->call_count++;
    return suffers(w, WIRE_DOWN) ? fail_down(error) : ks_store_time(w->far_end, now, error);
}

static ks_status pass_on(wire *w, const ks_store_batch *batch, ks_store_outcome *outcome,
                         ks_error *error)
{
    const ks_store_driver *far = &w->far_end->driver;
    ks_status status = far->write(far->context, batch, outcome, error);
    w->write_count += status == KS_OK;
    for (size_t i = 0; status == KS_OK && i < batch->count; i++)
        w->record_count += strstr(batch->changes[i].key, "/record") != NULL;
    if (status == KS_OK && w->on_write)
        w->on_write();
    return status;
}

static void delay(wire *w, ks_store_batch batch)
{
    ks_store_change *changes =
        ksi_arena_copy(&w->arena, batch.changes, batch.count, sizeof *changes);
    for (size_t i = 0; i < batch.count; i++) {
        changes[i].key = ksi_arena_text(&w->arena, ksi_text_of(changes[i].key));
        changes[i].data = ksi_arena_copy(&w->arena, changes[i].data, changes[i].size, 1);
    }
    batch.changes = changes;
    batch.id = NULL;
    (void)KSI_PUSH(&w->allocator, &w->delayed, batch);
}

static ks_status write_batch(void *context, const ks_store_batch *batch, ks_store_outcome *outcome,
                             ks_error *error)
{
    wire *w = context;
    w->call_count++;
    for (size_t i = 0; w->largest_value && i < batch->count; i++) {
        if (batch->changes[i].size > w->largest_value)
            return ksi_fail(error, KS_ERROR_LIMIT, "%s is too large", batch->changes[i].key);
    }
    if (suffers(w, WIRE_DELAYS_WRITES))
        delay(w, *batch);
    else if (suffers(w, WIRE_LOSES_ANSWERS))
        pass_on(w, batch, outcome, &(ks_error){ 0 });
    else if (!suffers(w, WIRE_DOWN) && !suffers(w, WIRE_LOSES_WRITES))
        return pass_on(w, batch, outcome, error);
    return fail_down(error);
}

void wire_open(wire *w, ks_store *far_end)
{
    *w = (wire){ .far_end = far_end, .allocator = ksi_allocator_resolve(NULL) };
    w->arena.allocator = &w->allocator;
    ks_store_driver driver = {
        .context = w, .get = get, .list = list, .write = write_batch, .time = tell_time
    };
    ks_store_options options = { .allocator = far_end->options.allocator };
    w->store = ks_store_open(&driver, &options, NULL);
}

void wire_close(wire *w)
{
    ks_store_close(w->store);
    ksi_arena_free(&w->arena);
    ksi_release(&w->allocator, w->delayed.items);
}

ks_status wire_deliver(wire *w, size_t index)
{
    ks_store_batch batch = w->delayed.items[index];
    w->delayed.items[index] = w->delayed.items[--w->delayed.count];
    return pass_on(w, &batch, &(ks_store_outcome){ 0 }, &(ks_error){ 0 });
}
