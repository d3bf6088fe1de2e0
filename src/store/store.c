/* Opens a store over a driver, and checks what is written to it. */
#include "store/store.h"

#include "base/clock.h"
#include "base/index.h"
#include "base/utf8.h"
#include "store/outside.h"

ks_store_options ksi_store_options_resolve(const ks_store_options *options)
{
    ks_store_options resolved = options ? *options : (ks_store_options){ 0 };
    resolved.allocator = ksi_allocator_resolve(&resolved.allocator);
    resolved.wait_seconds = ksi_wait_seconds(options);
    if (!(resolved.retry_seconds > 0))
        resolved.retry_seconds = 3600;
    return resolved;
}

int64_t ksi_store_clock(const ks_store_options *options)
{
    return options->now ? options->now(options->context) : ksi_clock_calendar();
}

ks_error *ksi_store_begin(ks_error *error, ks_error *spare)
{
    ks_error *used = error ? error : spare;
    ksi_error_clear(used);
    return used;
}

ks_status ksi_store_answer(ks_status status, ks_error *error)
{
    if (status == KS_OK) {
        ksi_error_clear(error);
        return KS_OK;
    }
    ks_error given = *error;
    given.message[sizeof given.message - 1] = '\0';
    ksi_error_clear(error);
    return ksi_fail(error, status, "%s", given.message[0] ? given.message : ks_status_text(status));
}

ks_store *ks_store_open(const ks_store_driver *driver, const ks_store_options *options,
                        ks_error *error)
{
    ks_error spare;
    error = ksi_store_begin(error, &spare);
    ks_store_options resolved = ksi_store_options_resolve(options);
    ks_store *store = NULL;
    if (!driver || !driver->get || !driver->list || !driver->write || !driver->time)
        ksi_fail(error, KS_ERROR_ARGUMENT, "a store's driver needs get, list, write and time");
    else
        store = ksi_allocate(&resolved.allocator, 1, sizeof *store);
    if (store) {
        *store = (ks_store){ *driver, resolved, NULL, NULL };
        store->monitor = ksi_monitor_new(&store->options.allocator);
        if (store->monitor)
            return store;
    }
    ksi_release(&resolved.allocator, store);
    ksi_fail_memory(error);
    if (driver && driver->close)
        driver->close(driver->context);
    return NULL;
}

void ks_store_close(ks_store *store)
{
    if (!store)
        return;
    if (store->driver.close)
        store->driver.close(store->driver.context);
    ksi_monitor_free(store->monitor);
    ksi_release(&store->options.allocator, store);
}

bool ksi_store_admit(ks_store *store, ksi_tenant *tenant)
{
    ksi_monitor_lock(store->monitor);
    const ksi_tenant *rival = store->tenants;
    while (rival && strcmp(rival->prefix, tenant->prefix) != 0)
        rival = rival->next;
    if (!rival) {
        tenant->next = store->tenants;
        store->tenants = tenant;
    }
    ksi_monitor_unlock(store->monitor);
    return !rival;
}

void ksi_store_evict(ks_store *store, const ksi_tenant *tenant)
{
    ksi_monitor_lock(store->monitor);
    ksi_tenant **link = &store->tenants;
    while (*link && *link != tenant)
        link = &(*link)->next;
    if (*link)
        *link = tenant->next;
    ksi_monitor_unlock(store->monitor);
}

ks_status ks_store_time(ks_store *store, int64_t *now, ks_error *error)
{
    ks_error spare;
    error = ksi_store_begin(error, &spare);
    if (!store || !now)
        return ksi_fail(error, KS_ERROR_ARGUMENT, "the store or the place for its time is NULL");
    return ksi_store_answer(store->driver.time(store->driver.context, now, error), error);
}

ks_status ksi_store_check_key(const char *key, ks_error *error)
{
    size_t size = key ? strlen(key) : 0;
    if (size == 0)
        return ksi_fail(error, KS_ERROR_ARGUMENT, "a key is empty");
    if (size > KS_MAX_KEY_SIZE)
        return ksi_fail(error, KS_ERROR_LIMIT, "the key \"%.100s...\" is longer than %d bytes", key,
                        KS_MAX_KEY_SIZE);
    if (!ksi_utf8_valid(key, size))
        return ksi_fail(error, KS_ERROR_ARGUMENT, "the key \"%.200s\" is not UTF-8", key);
    if (ksi_key_begins(key, KSI_RECEIPT_PREFIX))
        return ksi_fail(error, KS_ERROR_ARGUMENT,
                        "the key \"%.200s\" begins with " KSI_RECEIPT_PREFIX ", which is reserved",
                        key);
    return KS_OK;
}

static ks_status check_change(const ks_store_change *change, ks_error *error)
{
    if (ksi_store_check_key(change->key, error) != KS_OK)
        return error->status;
    if ((unsigned)change->action > KS_STORE_CHECK)
        return ksi_fail(error, KS_ERROR_ARGUMENT, "\"%.200s\": unknown action", change->key);
    if (change->action != KS_STORE_PUT)
        return KS_OK;
    if (change->size > KS_MAX_VALUE_SIZE)
        return ksi_fail(error, KS_ERROR_LIMIT, "\"%.200s\": a value holds at most %d MiB",
                        change->key, KS_MAX_VALUE_SIZE >> 20);
    if (change->size && !change->data)
        return ksi_fail(error, KS_ERROR_ARGUMENT, "\"%.200s\": the value is NULL", change->key);
    return KS_OK;
}

static ks_status check_batch(const ks_store *store, const ks_store_batch *batch, ks_error *error)
{
    ksi_index keys = KSI_INDEX(&store->options.allocator);
    for (size_t i = 0; i < batch->count && ksi_ok(error); i++) {
        const ks_store_change *change = &batch->changes[i];
        if (check_change(change, error) != KS_OK || batch->count == 1)
            break;
        uint32_t number = ksi_index_add(&keys, ksi_text_of(change->key));
        if (number == KSI_NONE)
            ksi_fail_memory(error);
        else if (number != i)
            ksi_fail(error, KS_ERROR_ARGUMENT, "\"%.200s\" is in the batch twice", change->key);
    }
    ksi_index_free(&keys);
    return error->status;
}

static void explain_conflict(const ks_store_batch *batch, ks_store_outcome *outcome,
                             ks_error *error)
{
    if (outcome->conflict_index >= batch->count) {
        outcome->conflict_index = 0;
        return;
    }
    const ks_store_change *change = &batch->changes[outcome->conflict_index];
    ksi_error_clear(error);
    ksi_fail(error, KS_ERROR_CONFLICT, "\"%.200s\" %s", change->key,
             change->expected == KS_STORE_ABSENT ? "exists already"
                                                 : "was changed by someone else meanwhile");
}

ks_status ks_store_write(ks_store *store, const ks_store_batch *batch, ks_store_outcome *outcome,
                         ks_error *error)
{
    ks_error spare;
    error = ksi_store_begin(error, &spare);
    ks_store_outcome unwanted;
    outcome = outcome ? outcome : &unwanted;
    *outcome = (ks_store_outcome){ 0 };
    if (!store || !batch || (batch->count && !batch->changes))
        return ksi_fail(error, KS_ERROR_ARGUMENT, "the store, the batch or its changes are NULL");
    if (batch->id && !batch->id[0])
        return ksi_fail(error, KS_ERROR_ARGUMENT, "the batch's id is empty: use NULL for none");
    if (batch->count == 0 || check_batch(store, batch, error) != KS_OK)
        return error->status;

    if (batch->id)
        ksi_store_write_once(store, batch, outcome, error);
    else
        ksi_store_answer(store->driver.write(store->driver.context, batch, outcome, error), error);
    if (error->status == KS_ERROR_CONFLICT)
        explain_conflict(batch, outcome, error);
    if (!ksi_ok(error) && error->status != KS_ERROR_NOT_DURABLE)
        outcome->version = 0;
    return error->status;
}

ks_status ks_store_put(ks_store *store, const char *key, const void *data, size_t size,
                       ks_error *error)
{
    ks_store_change change = { .key = key, .data = data, .size = size };
    return ks_store_write(store, &(ks_store_batch){ .changes = &change, .count = 1 }, NULL, error);
}

ks_status ks_store_remove(ks_store *store, const char *key, ks_error *error)
{
    ks_store_change change = { .action = KS_STORE_REMOVE, .key = key };
    return ks_store_write(store, &(ks_store_batch){ .changes = &change, .count = 1 }, NULL, error);
}
