#include "save/partition/shelf.h"

#include "reflect/name.h"

enum {
    PAGE_COUNT = 256
};

const char *ksi_shelf_key(const ksi_shelf *shelf, uint64_t generation, ksi_text path, ksi_out *key)
{
    ksi_out_reset(key);
    ksi_out_format(key, "%s%llu/", shelf->tenant.prefix, (unsigned long long)generation);
    ksi_out_bytes(key, path.data, path.size);
    return ksi_out_string(key);
}

/* Removes the world's keys, but for those that begin with `spared` unless that is NULL. */
static ks_status clear(const ksi_shelf *shelf, const char *spared, ks_error *error)
{
    ksi_out after = { .allocator = &shelf->world->allocator };
    ks_store_listing listing = { 0 };
    ks_status status = KS_OK;
    do {
        ks_store_query query = { shelf->tenant.prefix, .after = ksi_out_string(&after),
                                 .limit = PAGE_COUNT };
        ks_store_change changes[PAGE_COUNT];
        ks_store_batch batch = { changes, .transient = true };
        status = after.failed ? ksi_fail_memory(error)
                              : ks_store_list(shelf->store, &query, &listing, error);
        for (size_t i = 0; status == KS_OK && i < listing.count; i++) {
            const char *key = listing.records[i].key;
            if (!spared || !ksi_key_begins(key, spared))
                changes[batch.count++] = (ks_store_change){ KS_STORE_REMOVE, .key = key };
            ksi_out_reset(&after);
            ksi_out_bytes(&after, key, strlen(key));
        }
        if (batch.count > 0)
            status = ks_store_write(shelf->store, &batch, NULL, error);
    } while (status == KS_OK && listing.count == PAGE_COUNT);
    ks_store_listing_free(&listing);
    ksi_out_free(&after);
    return status;
}

void ksi_shelf_tidy(ksi_shelf *shelf)
{
    if (!shelf->has_litter || shelf->views)
        return;
    ksi_out key = { .allocator = &shelf->world->allocator };
    const char *spared = ksi_shelf_key(shelf, shelf->generation, ksi_text_of(""), &key);
    ks_error ignored = { 0 };
    shelf->has_litter = key.failed || clear(shelf, spared, &ignored) != KS_OK;
    ksi_out_free(&key);
}

static void close_shelf(void *state)
{
    ksi_shelf *shelf = state;
    ks_error ignored = { 0 }; /* the next world to use these keys removes them */
    if (shelf->store == shelf->world->store && shelf->next_generation)
        clear(shelf, NULL, &ignored);
    if (shelf->store)
        ksi_store_evict(shelf->store, &shelf->tenant);
    if (shelf->store != shelf->world->store)
        ks_store_close(shelf->store);
    ksi_out_free(&shelf->prefix);
    ksi_monitor_free(shelf->monitor);
    ksi_arena_free(&shelf->owed_arena);
    ksi_release(&shelf->world->allocator, shelf);
}

ksi_shelf *ksi_shelf_open(ks_world *world, ks_error *error)
{
    if (world->shelf.state || !ksi_ok(error))
        return ksi_ok(error) ? world->shelf.state : NULL;
    ksi_shelf *shelf = ksi_allocate_zeroed(&world->allocator, 1, sizeof *shelf);
    if (!shelf) {
        ksi_fail_memory(error);
        return NULL;
    }
    shelf->world = world;
    shelf->owed_arena.allocator = &world->allocator;
    shelf->store =
        world->store
            ? world->store
            : ks_store_open_memory(&(ks_store_options){ .allocator = world->allocator }, error);
    shelf->monitor = ksi_monitor_new(&world->allocator);
    shelf->prefix.allocator = &world->allocator;
    ksi_out_format(&shelf->prefix, "partitions/%s/", world->store_name);
    shelf->tenant.prefix = ksi_out_string(&shelf->prefix);
    if (!shelf->monitor || shelf->prefix.failed)
        ksi_fail_memory(error);
    if (ksi_ok(error) && !ksi_store_admit(shelf->store, &shelf->tenant))
        ksi_fail(error, KS_ERROR_LOCKED,
                 "another world keeps its partitions in this store as \"%.200s\": give each a "
                 "store_name of its own",
                 world->store_name);
    if (world->store && ksi_ok(error))
        clear(shelf, NULL, error);
    if (!ksi_ok(error)) {
        close_shelf(shelf);
        return NULL;
    }
    shelf->next_generation = 1;
    world->shelf = (ksi_attachment){ shelf, close_shelf };
    return shelf;
}

bool ksi_shelf_settle(ks_world *world, ks_error *error)
{
    ksi_shelf *shelf = world->shelf.state;
    if (shelf && shelf->owed.count > 0 && ksi_ok(error)) {
        ksi_monitor_lock(shelf->monitor);
        if (ks_store_write(shelf->store, &shelf->owed, NULL, error) == KS_OK)
            shelf->owed.count = 0;
        ksi_monitor_unlock(shelf->monitor);
    }
    return ksi_ok(error);
}

bool ksi_shelf_is_thread_safe(const ks_world *world)
{
    return world->allocator.thread_safe &&
           (!world->store || world->store->options.allocator.thread_safe);
}

bool ksi_shelf_get(const ksi_shelf *shelf, uint64_t generation, ksi_text path, ks_buffer *bytes,
                   ks_error *error)
{
    ksi_out text = { .allocator = &shelf->world->allocator };
    const char *key = ksi_shelf_key(shelf, generation, path, &text);
    ks_error answer = { 0 };
    ks_status status = text.failed ? ksi_fail_memory(&answer)
                                   : ks_store_get(shelf->store, key, bytes, NULL, &answer);
    ksi_out_free(&text);
    bool is_there = status == KS_OK || (status == KS_ERROR_CORRUPT && !bytes);
    if (!is_there && status != KS_ERROR_NOT_FOUND && ksi_ok(error))
        *error = answer;
    return is_there;
}

bool ksi_shelf_cursor_next(ksi_shelf_cursor *cursor, ks_error *error)
{
    if (!ksi_ok(error) || (cursor->has_begun && !cursor->last.data))
        return false;
    const ks_allocator *allocator = &cursor->shelf->world->allocator;
    ksi_out prefix = { .allocator = allocator };
    ksi_out after = { .allocator = allocator };
    ks_store_query query = {
        ksi_shelf_key(cursor->shelf, cursor->generation, cursor->root, &prefix), .limit = PAGE_COUNT
    };
    if (cursor->has_begun)
        query.after = ksi_shelf_key(cursor->shelf, cursor->generation, cursor->last, &after);
    cursor->has_begun = true;
    cursor->paths.count = 0;
    cursor->last = ksi_text_of(NULL);
    if (prefix.failed || after.failed || !KSI_RESERVE(allocator, &cursor->paths, PAGE_COUNT))
        ksi_fail_memory(error);
    else
        ks_store_list(cursor->shelf->store, &query, &cursor->listing, error);
    for (size_t i = 0; ksi_ok(error) && i < cursor->listing.count; i++) {
        ksi_text path =
            ksi_text_of(cursor->listing.records[i].key + prefix.size - cursor->root.size);
        if (ksi_path_is_within(path, cursor->root))
            cursor->paths.items[cursor->paths.count++] = path;
        if (i + 1 == PAGE_COUNT)
            cursor->last = path;
    }
    ksi_out_free(&prefix);
    ksi_out_free(&after);
    return ksi_ok(error);
}

void ksi_shelf_cursor_free(ksi_shelf_cursor *cursor)
{
    if (cursor->shelf)
        ksi_release(&cursor->shelf->world->allocator, cursor->paths.items);
    ks_store_listing_free(&cursor->listing);
}
