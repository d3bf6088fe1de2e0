#define _XOPEN_SOURCE 700
#include "slots/fixture.h"

#include "base/hash.h"
#include "support/scratch_folder.h"

#ifdef HAS_SQLITE
#include <keepsake/sqlite.h>
#endif

#include <inttypes.h>

store_kind tried_kind;
fake_blobs blobs;
ks_store *store;
ks_slots *slots;
int64_t clock_now;
ks_error failure;
ks_slot_outcome seen;

static ks_slot_listing history;
static char answer[8192];

const char *store_path(void)
{
    return tried_kind == STORE_FOLDER ? "Uložené hry/saves" : "Uložené hry.db";
}

ks_store *open_store(void)
{
#ifdef HAS_SQLITE
    if (tried_kind == STORE_SQLITE)
        return ks_store_open_sqlite(store_path(), NULL, NULL);
#endif
    if (tried_kind == STORE_FOLDER)
        return ks_store_open_folder(store_path(), NULL, NULL);
    return tried_kind == STORE_BLOBS ? fake_blobs_open(&blobs, NULL)
                                     : ks_store_open_memory(NULL, NULL);
}

static int64_t read_clock(void *context)
{
    return *(const int64_t *)context;
}

ks_slots *new_slots(ks_store *on, ks_slots_options options)
{
    options.now = read_clock;
    options.context = &clock_now;
    ks_slots *made = ks_slots_new(on, &options, NULL);
    cr_assert(made);
    return made;
}

void restart(ks_slots_options options)
{
    ks_slots_free(slots);
    slots = new_slots(store, options);
}

void run_on_stores(void (*body)(void), store_kind first, store_kind last)
{
    for (tried_kind = first; tried_kind <= last; tried_kind++) {
        scratch_enter();
        clock_now = 1000000;
        store = open_store();
        slots = new_slots(store, (ks_slots_options){ 0 });
        body();
        ks_slot_listing_free(&history);
        ks_slots_free(slots);
        ks_store_close(store);
        fake_blobs_free(&blobs);
        scratch_leave();
        cr_assert_eq(chdir("/"), 0);
    }
}

void must_read(const char *text, const char *wanted, const char *file, int line)
{
    cr_assert_str_eq(text, wanted, "%s:%d: store %d: \"%s\" is not \"%s\" (%s)", file, line,
                     (int)tried_kind, text, wanted, failure.message);
}

ks_status put_with(const char *slot, const char *text, ks_slot_save_options options)
{
    clock_now += 1000;
    options.outcome = &seen;
    return ks_slot_write(slots, slot, text, strlen(text), &options, &failure);
}

void put(const char *slot, const char *text)
{
    PUT(slot, text, 0);
}

const char *get_with(const char *slot, ks_slot_load_options options)
{
    ks_slot_content content;
    options.outcome = &seen;
    ks_status status = ks_slot_read(slots, slot, &content, &options, &failure);
    if (status == KS_OK)
        snprintf(answer, sizeof answer, "%.*s", (int)content.links[0].size,
                 (const char *)content.links[0].data);
    else
        snprintf(answer, sizeof answer, "(%s)", ks_status_text(status));
    ks_slot_content_free(&content);
    return answer;
}

const char *get(const char *slot)
{
    return GET(slot, 0);
}

const char *names(void)
{
    ks_slot_listing list;
    MUST(ks_slots_list(slots, &list, &failure));
    answer[0] = '\0';
    for (size_t i = 0, size = 0; i < list.count; i++, size = strlen(answer))
        snprintf(answer + size, sizeof answer - size, "%s%s", i ? "|" : "", list.items[i]->name);
    ks_slot_listing_free(&list);
    return answer;
}

const ks_slot_info *info_of(const char *slot)
{
    ks_slot_listing_free(&history);
    MUST(ks_slot_history(slots, slot, &history, &failure));
    return history.items[0];
}

const char *generations(const char *slot)
{
    info_of(slot);
    for (size_t i = 0, size = 0; i < history.count; i++, size = strlen(answer))
        snprintf(answer + size, sizeof answer - size, "%s%" PRIu64 "%s", i ? " " : "",
                 history.items[i]->generation, history.items[i]->kept ? "k" : "");
    return answer;
}

const char *key_of(const char *slot, const char *leaf)
{
    static char key[512];
    snprintf(key, sizeof key, "slots/0/%s/%s", slot, leaf);
    return key;
}

const char *part_key_of(const char *slot, const void *data, size_t size)
{
    char leaf[17];
    snprintf(leaf, sizeof leaf, "%016" PRIx64, ksi_hash(data, size, 0));
    return key_of(slot, leaf);
}

size_t key_count(void)
{
    ks_store_listing listing = { 0 };
    MUST(ks_store_list(store, &(ks_store_query){ .prefix = "slots/" }, &listing, &failure));
    size_t count = listing.count;
    ks_store_listing_free(&listing);
    return count;
}

void spoil_key(const char *key)
{
    ks_buffer value = { 0 };
    MUST(ks_store_get(store, key, &value, NULL, &failure));
    value.data[value.size / 2] ^= 1;
    MUST(ks_store_put(store, key, value.data, value.size, &failure));
    ks_buffer_free(&value);
}

void spoil(const char *slot, const char *text)
{
    spoil_key(part_key_of(slot, text, strlen(text)));
}

ks_world *new_world(size_t count)
{
    ks_world *world = ks_world_new(&voyage_schema, &(ks_world_options){ .game_version = 7 });
    cr_assert(world);
    for (size_t i = 1; i <= count; i++) {
        char name[32];
        snprintf(name, sizeof name, "Hold%zu", i);
        Hold *hold = ks_spawn(world, KS_TYPE_OF(Hold), NULL, name);
        hold->gold = (int32_t)i;
    }
    return world;
}

int32_t *gold_of(ks_world *world, const char *path)
{
    Hold *hold = ks_find(world, path);
    cr_assert(hold, "no %s", path);
    return &hold->gold;
}

void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

size_t read_file(const char *path, void *data, size_t capacity)
{
    FILE *file = fopen(path, "rb");
    cr_assert(file);
    size_t size = fread(data, 1, capacity, file);
    cr_assert(size < capacity && fclose(file) == 0);
    return size;
}
