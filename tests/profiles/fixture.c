#define _XOPEN_SOURCE 700

#include "profiles/fixture.h"

#include "support/scratch_folder.h"

#include <keepsake/encodings.h>
#ifdef TEST_ON_SQLITE
#include <keepsake/sqlite.h>
#endif

enum {
    MOST_TICK_COUNT = 10000
};

ks_store *store;
int64_t store_clock = 1000000000000;
ks_world_options world_options;
server a, b;

int64_t read_store_clock(void *context)
{
    (void)context;
    return store_clock;
}

void fixture_begin(void)
{
    ks_store_options options = { .now = read_store_clock };
#ifdef TEST_ON_SQLITE
    scratch_enter();
    store = ks_store_open_sqlite("profiles.db", &options, NULL);
#else
    store = ks_store_open_memory(&options, NULL);
#endif
    cr_assert(store);
    start(&a, game_rules());
}

void fixture_end(void)
{
    crash(&a);
    crash(&b);
    ks_store_close(store);
#ifdef TEST_ON_SQLITE
    scratch_leave();
#endif
}

static void append(char *text, size_t capacity, const char *separator, const char *addition)
{
    size_t size = strlen(text);
    snprintf(text + size, capacity - size, "%s%s", size ? separator : "", addition);
}

void note_outcome(void *context, ks_player *player, const ks_error *error)
{
    outcome *noted = context;
    (void)player;
    noted->count++;
    noted->error = error ? *error : (ks_error){ 0 };
}

static void note_event(void *context, const ks_profile_event *event)
{
    static const char *const words[] = { "loaded", "changed", "post",    "created",
                                         "before", "after",   "leaving", "left",
                                         "failed", "down",    "up" };
    server *s = context;
    char path[256];
    s->event_counts[event->kind]++;
    append(s->events, sizeof s->events, "; ", words[event->kind]);
    if (event->object && ks_object_path(s->world, event->object, path, sizeof path))
        append(s->events, sizeof s->events, " ", path);
    if (s->on_event)
        s->on_event(s, event);
    if (event->kind == KS_PROFILE_LEFT && ks_player_context(event->player))
        note_outcome(ks_player_context(event->player), event->player, event->error);
}

static double read_clock(void *context)
{
    return ((const server *)context)->clock;
}

void start(server *s, ks_profiles_options options)
{
    crash(s);
    *s = (server){ .clock = s == &a ? 5000 : -70 };
    s->world = ks_world_new(&game_schema, &world_options);
    wire_open(&s->wire, store);
    options.listener = note_event;
    options.clock = read_clock;
    options.context = s;
    options.no_threads = true;
    options.server_name = s == &a ? "A" : "B";
    s->profiles = ks_profiles_open(s->world, s->wire.store, &options);
    cr_assert(s->profiles, "%s", ks_world_error(s->world)->message);
}

ks_status stop(server *s, double seconds)
{
    ks_status status = ks_profiles_close(s->profiles, seconds);
    s->profiles = NULL;
    return status;
}

void crash(server *s)
{
    if (!s->world)
        return;
    s->wire.fault = WIRE_DOWN;
    s->wire.strikes = NULL;
    stop(s, 0);
    ks_world_free(s->world);
    wire_close(&s->wire);
    s->world = NULL;
}

void run(server *s)
{
    for (int idle_count = 0, tick_count = 0; idle_count < 2; idle_count++) {
        cr_assert_lt(++tick_count, MOST_TICK_COUNT, "the work never ends");
        size_t loaded_count = s->event_counts[KS_PROFILE_RECORD_LOADED];
        cr_assert_eq(ks_profiles_tick(s->profiles), KS_OK);
        bool is_busy = s->event_counts[KS_PROFILE_RECORD_LOADED] != loaded_count;
        while (ks_profiles_work(s->profiles))
            is_busy = true;
        if (is_busy)
            idle_count = -1;
    }
}

void run_for(server *s, double seconds)
{
    for (int step = 0; step < (int)(seconds * 4); step++) {
        s->clock += 0.25;
        store_clock += 250;
        run(s);
    }
}

ks_player *enter(server *s, const char *account, const char *character, outcome *left)
{
    outcome loaded = { 0 };
    ks_player *player = game_join(s->profiles, account, character, left);
    cr_assert(player && ks_player_when_loaded(player, note_outcome, &loaded) == KS_OK);
    run(s);
    cr_assert(loaded.count == 1 && loaded.error.status == KS_OK, "%s", loaded.error.message);
    cr_assert_eq(ks_player_commit(player, NULL, NULL), KS_OK);
    run(s);
    return player;
}

void leave(server *s, ks_player *player)
{
    size_t count = ks_profiles_player_count(s->profiles);
    ks_player_leave(player);
    run(s);
    cr_assert_eq(ks_profiles_player_count(s->profiles), count - 1);
}

void *add(server *s, const ks_type *type, void *outer, const char *name)
{
    void *object = ks_spawn(s->world, type, outer, name);
    cr_assert(object && ks_record_mark(s->profiles, object, KS_CAPTURE_QUEUED) == KS_OK, "%s",
              ks_world_error(s->world)->message);
    return object;
}

const char *take_events(server *s)
{
    static char events[sizeof s->events];
    memcpy(events, s->events, sizeof events);
    s->events[0] = '\0';
    return events;
}

const char *stored_keys(const char *prefix)
{
    static char keys[4096];
    ks_store_listing listing = { 0 };
    cr_assert_eq(ks_store_list(store, &(ks_store_query){ .prefix = prefix }, &listing, NULL),
                 KS_OK);
    keys[0] = '\0';
    for (size_t i = 0; i < listing.count; i++)
        append(keys, sizeof keys, " ", listing.records[i].key + strlen(prefix));
    ks_store_listing_free(&listing);
    return keys;
}

static ks_document *open_record(const char *key)
{
    const ks_encoding *const decoders[] = { &ks_encoding_messagepack, NULL };
    ks_buffer value = { 0 };
    cr_assert_eq(ks_store_get(store, key, &value, NULL, NULL), KS_OK, "no %s", key);
    ks_document *record = ks_document_open_memory(value.data, value.size,
                                                  &(ks_document_options){ .decoders = decoders });
    ks_buffer_free(&value);
    cr_assert(record);
    return record;
}

int64_t stored_number(const char *key, const char *member)
{
    ks_document *record = open_record(key);
    ks_value value = ks_document_get(record, ks_document_next(record, KS_NO_ITEM, NULL), member);
    cr_assert_eq(ks_document_error(record)->status, KS_OK);
    ks_document_free(record);
    return value.as.integer;
}

int64_t stored_gold(const char *character)
{
    char key[512];
    snprintf(key, sizeof key, "profiles/character/%s/record.Wallet", character);
    return stored_number(key, "gold");
}

void edit_record(const char *key, void (*edit)(ks_document *record, ks_item object))
{
    ks_document *record = open_record(key);
    ks_buffer value = { 0 };
    edit(record, ks_document_next(record, KS_NO_ITEM, NULL));
    cr_assert_eq(ks_document_write_memory(record, &value, &ks_encoding_messagepack, NULL), KS_OK,
                 "%s", ks_document_error(record)->message);
    cr_assert_eq(ks_store_put(store, key, value.data, value.size, NULL), KS_OK);
    ks_buffer_free(&value);
    ks_document_free(record);
}
