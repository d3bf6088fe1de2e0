/* What lies in the store is a format. The texts here must go on loading for ever. */
#include "profiles/fixture.h"

#include <keepsake/json.h>

#include <stdio.h>

#define PROFILE "profiles/character/a%2Fb/"

static outcome left;

static void begin(void)
{
    fixture_begin();
    ks_profiles_options options = game_rules();
    options.encoding = &ks_encoding_json;
    start(&b, options);
}

TestSuite(layout, .init = begin, .fini = fixture_end);

static void put(const char *key, const char *text)
{
    assert_ok(ks_store_put(store, key, text, strlen(text), NULL));
}

/* Without its white space. */
static const char *stored_text(const char *key)
{
    static char text[2048];
    ks_buffer value = { 0 };
    size_t size = 0;
    assert_ok(ks_store_get(store, key, &value, NULL, NULL));
    for (size_t i = 0; i < value.size && size + 1 < sizeof text; i++) {
        if (value.data[i] > ' ')
            text[size++] = (char)value.data[i];
    }
    text[size] = '\0';
    ks_buffer_free(&value);
    return text;
}

#define BUFF(name, key, end, pauses)                                                               \
    "{\"keepsake\":1,\"game_version\":0,\"scope\":\"object\",\"root\":\"character:a/b." name "\"," \
    "\"metadata\":[[\"" key "\"," end "]],\"counters\":{},\"types\":["                             \
    "{\"kind\":\"struct\",\"name\":\"Buff\",\"fields\":["                                          \
    "{\"name\":\"lifespan\",\"type\":\"ks_lifespan\"}]},"                                          \
    "{\"kind\":\"struct\",\"name\":\"ks_lifespan\",\"fields\":["                                   \
    "{\"name\":\"end\",\"type\":\"i64\"},{\"name\":\"pauses\",\"type\":\"bool\"}]}],"              \
    "\"objects\":[{\"path\":\"character:a/b\",\"role\":\"link\"},"                                 \
    "{\"path\":\"character:a/b." name "\",\"type\":\"Buff\","                                      \
    "\"properties\":{\"lifespan\":{\"end\":" end ",\"pauses\":" pauses "}}}]}"

Test(layout, the_first_layout_loads)
{
    put(PROFILE "lease", "{\"layout\":1,\"server\":\"eu-1\",\"session\":\"\",\"token\":41,"
                         "\"expires\":0,\"seen\":999999900000,\"away\":50000}");
    put(PROFILE "record.Old", BUFF("Old", "expires", "999999880000", "false"));
    put(PROFILE "record.Rest", BUFF("Rest", "expires_in_play", "999999880000", "true"));
    put(PROFILE "notes", "what is neither lease nor record is left alone");

    ks_player *player = enter(&b, "1", "a/b", NULL);
    cr_assert_float_eq(ks_lifespan_left(b.profiles, ks_find(b.world, "character:a/b.Rest")), 30,
                       0.01);
    leave(&b, player);
    assert_text(stored_keys(PROFILE), "lease notes record record.Rest record.Stats record.Wallet");
    assert_text(stored_text(PROFILE "lease"),
                "{\"layout\":1,\"server\":\"B\",\"session\":\"\",\"token\":42,\"expires\":0,"
                "\"seen\":1000000000000,\"away\":150000}");
}

Test(layout, a_gateway_is_given_json_with_the_names_of_fields)
{
    ks_player *player = enter(&b, "1", "a/b", NULL);
    assert_ok(ks_lifespan_start(
        b.profiles, ks_spawn(b.world, KS_TYPE_OF(Buff), character_of(player), "Ban"), 5, false));
    leave(&b, player);
    assert_text(stored_text(PROFILE "record.Ban"),
                BUFF("Ban", "expires", "1000000005000", "false"));
}

Test(layout, a_server_on_json_takes_over_profiles_in_messagepack)
{
    ks_store_record record;
    ks_player *player = enter(&a, "1", "a/b", NULL);
    assert_ok(earn(a.profiles, player, 5));
    leave(&a, player);
    assert_ok(ks_store_get(store, PROFILE "record.Wallet", NULL, &record, NULL));
    cr_assert(record.structured);
    player = enter(&b, "1", "a/b", NULL);
    assert_ok(earn(b.profiles, player, 1));
    leave(&b, player);
    cr_assert(strstr(stored_text(PROFILE "record.Wallet"), "\"gold\":6"));
}

static ks_status join_with_lease(const char *lease)
{
    put(PROFILE "lease", lease);
    left = (outcome){ 0 };
    game_join(b.profiles, "1", "a/b", &left);
    run(&b);
    assert_text(stored_text(PROFILE "lease"), lease);
    return left.error.status;
}

Test(layout, a_lease_that_cannot_be_read_is_not_taken_for_a_free_one)
{
    cr_assert_eq(join_with_lease("{\"layout\":1,"), KS_ERROR_CORRUPT);
    cr_assert_eq(join_with_lease("{\"layout\":1,\"server\":\"\"}"), KS_ERROR_CORRUPT);
    cr_assert_eq(join_with_lease("{\"layout\":1,\"server\":\"\",\"session\":\"\",\"token\":1,"
                                 "\"expires\":0,\"seen\":0,\"away\":\"9223372036854775807\"}"),
                 KS_ERROR_CORRUPT);
    cr_assert_eq(join_with_lease("{\"layout\":2}"), KS_ERROR_TOO_NEW);
    cr_assert_eq(join_with_lease("{\"region\":\"eu\",\"layout\":2}"), KS_ERROR_TOO_NEW);
}
