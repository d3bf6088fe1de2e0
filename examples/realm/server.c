/* All that the realm has to say to Keepsake about joining and leaving. */
#include "server.h"

#include "realm.ks.h"

#include <stdio.h>
#include <stdlib.h>

static void create_character(server *s, const client *c)
{
    Character *character = ks_player_find(c->player, KS_TYPE_OF(Character));
    Backpack *backpack = ks_player_find(c->player, KS_TYPE_OF(Backpack));
    Wallet *wallet = ks_player_find(c->player, KS_TYPE_OF(Wallet));
    character->account = ks_player_find(c->player, KS_TYPE_OF(Account));
    wallet->gold = STARTING_GOLD;
    for (int i = 0; i < STARTING_ITEM_COUNT; i++) {
        character->equipped = ks_spawn(s->world, KS_TYPE_OF(Item), backpack, NULL);
        if (character->equipped)
            character->equipped->serial = c->number * STARTING_ITEM_COUNT + i;
    }
    s->tally.created++;
}

static void count_departure(server *s, const ks_error *error)
{
    if (error->status == KS_ERROR_LOCKED)
        s->tally.turned_away++;
    else if (error->status == KS_ERROR_CONFLICT)
        s->tally.evicted++;
    else
        fprintf(stderr, "realm: %s\n", error->message);
}

static void on_event(void *context, const ks_profile_event *event)
{
    server *s = context;
    client *c = event->player ? ks_player_context(event->player) : NULL;
    if (event->kind == KS_PROFILE_STORE_DOWN) {
        s->tally.outages++;
        fprintf(stderr, "realm: the store is down: %s\n", event->error->message);
    } else if (!c) {
        fputs("realm: the store is back\n", stderr);
    } else if (event->kind == KS_PROFILE_CREATED &&
               ks_object_type(s->world, event->object) == KS_TYPE_OF(Character)) {
        create_character(s, c);
    } else if (event->kind == KS_PROFILE_AFTER_ALL_LOADED) {
        s->tally.joined++;
    } else if (event->kind == KS_PROFILE_LEAVING) {
        c->player = NULL;
    } else if (event->kind == KS_PROFILE_LEFT && event->error) {
        count_departure(s, event->error);
    } else if (event->kind == KS_PROFILE_SAVE_FAILED) {
        fprintf(stderr, "realm: %s\n", event->error->message);
    }
}

bool server_start(server *s, ks_store *store, const char *name, int client_count,
                  double join_seconds)
{
    static const ks_scope scopes[] = {
        { .name = "account", .root = KS_TYPE_OF(Account), .shared = true },
        { .name = "character",
          .root = KS_TYPE_OF(Character),
          .component = KS_TYPE_OF(CharacterPart) },
    };
    static const ks_type *const groups[] = { KS_TYPE_OF(Item), KS_TYPE_OF(Blessing), NULL };
    /* The intervals are short, so that a run of seconds shows them all. */
    const ks_profiles_options options = { .scopes = scopes,
                                          .scope_count = 2,
                                          .groups = groups,
                                          .listener = on_event,
                                          .context = s,
                                          .pass_seconds = 0.25,
                                          .write_seconds = 1,
                                          .lease_seconds = 3,
                                          .join_seconds = join_seconds,
                                          .server_name = name };
    *s = (server){ .world = ks_world_new(&realm_schema, NULL),
                   .clients = calloc((size_t)client_count, sizeof *s->clients),
                   .client_count = client_count };
    if (!s->world || !s->clients) {
        fputs("realm: out of memory\n", stderr);
        return false;
    }
    for (int i = 0; i < client_count; i++)
        s->clients[i].number = i;
    for (const char *letter = name; *letter; letter++)
        s->random = s->random * 31 + (unsigned char)*letter;
    s->profiles = ks_profiles_open(s->world, store, &options);
    if (!s->profiles)
        fprintf(stderr, "realm: %s\n", ks_world_error(s->world)->message);
    return s->profiles != NULL;
}

bool server_stop(server *s)
{
    ks_status status = ks_profiles_close(s->profiles, 60);
    if (status != KS_OK)
        fprintf(stderr, "realm: %s\n", ks_world_error(s->world)->message);
    ks_world_free(s->world);
    free(s->clients);
    return status == KS_OK || status == KS_ERROR_CONFLICT;
}

void server_connect(server *s, client *c)
{
    char account[16];
    char character[16];
    snprintf(account, sizeof account, "%d", c->number / 2);
    snprintf(character, sizeof character, "%d", c->number);
    const ks_profile_id ids[] = { { "account", account }, { "character", character } };
    c->player = ks_player_join(s->profiles, ids, 2, c);
}
