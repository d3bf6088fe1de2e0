/* The MongoDB store, on the replica set of `scripts/mongodb.sh run`. */
#define _XOPEN_SOURCE 700

#include "base/clock.h"
#include "records.h"
#include "suite.h"
#include "trading.h"

#include <keepsake/mongodb.h>

#include <mongoc/mongoc.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

const store_traits tested_traits = { .persists = true, .has_own_clock = true };

static ks_store *store;

/* Each test has a process, and so a database. */
static const char *database(void)
{
    static char name[32];
    snprintf(name, sizeof name, "test%ld", (long)getpid());
    return name;
}

/* `user` is empty, or ends with '@'. */
static const char *uri_with(const char *user, const char *options)
{
    static char uri[512];
    const char *given = getenv("KEEPSAKE_MONGODB_URI");
    cr_assert_not_null(given, "run this through scripts/mongodb.sh run");
    const char *hosts = given + strlen("mongodb://");
    int size = (int)strcspn(hosts, "/");
    snprintf(uri, sizeof uri, "mongodb://%s%.*s/%s%s%s", user, size, hosts, database(),
             hosts + size + 1, options);
    return uri;
}

/* As staff would. Gives the reply's `n`. */
static int64_t run_command(const char *database_name, const char *json)
{
    mongoc_client_t *client = mongoc_client_new(uri_with("", "&serverSelectionTryOnce=false"));
    bson_error_t failure;
    bson_t *command = bson_new_from_json((const uint8_t *)json, -1, &failure);
    bson_t reply;
    bool done = command && mongoc_client_command_simple(client, database_name, command, NULL,
                                                        &reply, &failure);
    cr_assert(done, "%s: %s", json, failure.message);
    bson_iter_t count;
    int64_t result = bson_iter_init_find(&count, &reply, "n") ? bson_iter_as_int64(&count) : -1;
    bson_destroy(&reply);
    bson_destroy(command);
    mongoc_client_destroy(client);
    return result;
}

static int64_t count_in(const char *collection, const char *filter)
{
    char json[1024];
    snprintf(json, sizeof json, "{\"count\": \"%s\", \"query\": %s}", collection, filter);
    return run_command(database(), json);
}

static void edit(const char *key, const char *fields)
{
    char json[1024];
    snprintf(json, sizeof json,
             "{\"update\": \"records\", \"updates\": [{\"q\": {\"_id\": \"%s\"}, \"u\": {\"$set\": "
             "%s}}]}",
             key, fields);
    cr_assert_eq(run_command(database(), json), 1);
}

ks_store *tested_open(const ks_store_options *options)
{
    mongoc_log_set_handler(NULL, NULL);
    return ks_store_open_mongodb(uri_with("", ""), options, NULL);
}

void tested_discard(void)
{
    run_command(database(), "{\"dropDatabase\": 1}");
}

static void set_up(void)
{
    store = tested_open(NULL);
}

static void tear_down(void)
{
    ks_store_close(store);
    tested_discard();
}

TestSuite(mongodb, .init = set_up, .fini = tear_down);

static void put_structured(const char *key, const char *data, size_t size)
{
    write_batch(store, BATCH({ .key = key, .data = data, .size = size, .structured = true }));
    expect_value(store, key, data, size);
}

Test(mongodb, staff_can_query_the_fields_of_a_structured_value)
{
    static const char hero[] = "\x89"
                               "\xA4gold\xCD\x01\x2C"
                               "\xA4owes\xD1\xFF\x38"
                               "\xA4seed\xCF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"
                               "\xA2hp\xCA\x3F\x00\x00\x00"
                               "\xA5title\xA5$gold"
                               "\xA3raw\xA1\xFF"
                               "\xA4sack\x93\xC3\xC0\x81\xA1n\xFB"
                               "\xA6$x.y%\0\xCB\x40\x04\0\0\0\0\0\0"
                               "\x07\x81\xA0\xC4\x01z";
    put_structured("$gt", hero, sizeof hero - 1);
    cr_assert_eq(
        count_in("records",
                 "{\"fields\": {\"gold\": 300, \"owes\": -200, \"seed\": {\"$numberDecimal\": "
                 "\"18446744073709551615\"},"
                 " \"hp\": 0.5, \"title\": \"$gold\", \"raw\": {\"$binary\": {\"base64\": "
                 "\"/w==\", \"subType\": \"00\"}},"
                 " \"sack\": [true, null, {\"n\": -5}], \"%24x%2Ey%25%00\": 2.5,"
                 " \"7\": {\"%\": {\"$binary\": {\"base64\": \"eg==\", \"subType\": \"00\"}}}}}"),
        1);
    put(store, "$gt", "plain");
    cr_assert_eq(count_in("records", "{\"fields\": {\"$exists\": true}}"), 0);
}

Test(mongodb, a_value_that_cannot_be_shown_is_still_kept)
{
    static const char whole[] = "\x82\xA1x\xDC\x00\x01\xD0\x80\xA1y\xD9\x01z";
    for (size_t size = 0; size < sizeof whole - 1; size++) {
        put_structured("cut", whole, size);
        cr_assert_eq(count_in("records", "{\"fields\": {\"$exists\": true}}"), 0);
    }
    put_structured("claim", "\xDF\xFF\xFF\xFF\xFF", 5);
    char deep[2 * 200 + 1];
    for (size_t i = 0; i < sizeof deep; i++)
        deep[i] = i % 2 || i == sizeof deep - 1 ? '\x01' : '\x81';
    put_structured("too deep", deep, sizeof deep);
    put_structured("deep", deep + 2 * 110, 2 * 90 + 1);
    cr_assert_eq(count_in("records", "{\"fields\": {\"$exists\": true}}"), 1);
}

Test(mongodb, an_overlong_nul_is_not_text)
{
    put_structured("name", "\x81\xA2\xC0\x80\x01", 5);
    cr_assert_eq(count_in("records", "{\"fields\": {\"$exists\": true}}"), 0);
    put_structured("value", "\x81\xA1x\xA2\xC0\x80", 6);
    const char *as_bytes =
        "{\"fields.x\": {\"$binary\": {\"base64\": \"wIA=\", \"subType\": \"00\"}}}";
    cr_assert_eq(count_in("records", as_bytes), 1);
}

static void *allocate_little(void *context, size_t size, size_t alignment)
{
    (void)context;
    (void)alignment;
    return size <= 1 << 20 ? malloc(size) : NULL;
}

static void release_little(void *context, void *memory)
{
    (void)context;
    free(memory);
}

Test(mongodb, a_value_too_large_for_memory_is_an_error)
{
    static char world[(1 << 20) + 1];
    cr_assert_eq(ks_store_put(store, "world", world, sizeof world, NULL), KS_OK);
    ks_store *poor = tested_open(&(ks_store_options){
        .allocator = { .allocate = allocate_little, .release = release_little } });
    ks_store_listing listing = { 0 };
    cr_assert_eq(ks_store_list(poor, &(ks_store_query){ .values = true }, &listing, NULL),
                 KS_ERROR_MEMORY);
    ks_store_close(poor);
}

Test(mongodb, chunks_go_with_their_value_and_a_missing_one_is_damage)
{
    static char world[(2 << 20) + 1];
    for (int i = 0; i < 2; i++)
        cr_assert_eq(ks_store_put(store, "world", world, sizeof world, NULL), KS_OK);
    cr_assert_eq(try_batch(store, BATCH({ .key = "world",
                                          .data = world,
                                          .size = sizeof world,
                                          .expected = KS_STORE_ABSENT })),
                 KS_ERROR_CONFLICT);
    cr_assert_eq(count_in("uploads", "{}"), 0);
    cr_assert_eq(count_in("chunks", "{}"), 3);
    run_command(database(), "{\"delete\": \"chunks\", \"deletes\": [{\"q\": {}, \"limit\": 1}]}");
    expect_text(contents(store), "world=(damaged) ");
    cr_assert_eq(ks_store_remove(store, "world", NULL), KS_OK);
    cr_assert_eq(count_in("chunks", "{}"), 0);
}

Test(mongodb, the_chunks_of_a_writer_that_died_are_swept_after_an_hour)
{
    static char world[(1 << 20) + 1];
    run_command(database(), "{\"insert\": \"uploads\", \"documents\": ["
                            "{\"_id\": \"0a\", \"time\": {\"$date\": \"2020-01-01T00:00:00Z\"}},"
                            "{\"_id\": \"0b\", \"time\": {\"$date\": \"2999-01-01T00:00:00Z\"}}]}");
    run_command(
        database(),
        "{\"insert\": \"chunks\", \"documents\": [{\"_id\": \"0a-1-0\"}, {\"_id\": \"0b-1-0\"}]}");
    cr_assert_eq(ks_store_put(store, "world", world, sizeof world, NULL), KS_OK);
    cr_assert(count_in("uploads", "{}") == 1 && count_in("chunks", "{}") == 3);
    cr_assert_eq(count_in("chunks", "{\"_id\": \"0b-1-0\"}"), 1);
}

Test(mongodb, versions_are_checked_past_the_keys_that_one_query_holds)
{
    enum {
        COUNT = 3000
    };
    static char keys[COUNT][2000];
    static ks_store_change changes[COUNT];
    for (int i = 0; i < COUNT; i++) {
        snprintf(keys[i], sizeof keys[i], "%01999d", i);
        changes[i] = (ks_store_change)PUT(keys[i], keys[i], .expected = KS_STORE_ABSENT);
    }
    write_batch(store, (ks_store_batch){ .changes = changes + COUNT - 1, .count = 1 });
    cr_assert_eq(try_batch(store, (ks_store_batch){ .changes = changes, .count = COUNT }),
                 KS_ERROR_CONFLICT);
    cr_assert_eq(count_in("records", "{}"), 1);
}

/* The next three tests pin format 1, as the files of tests/golden do for the other stores. */
#define ROLL_VALUE "\x81\xA1n\x07"
#define ROLL_FIELDS                                                                                \
    "\"_id\": \"roll\", \"format\": 1, \"size\": 4, \"hash\": -8505369042396698709, "              \
    "\"bytes\": {\"$binary\": {\"base64\": \"gaFuBw==\", \"subType\": \"00\"}}, "                  \
    "\"structured\": true"

Test(mongodb, a_record_of_format_1_has_its_values)
{
    run_command(database(), "{\"insert\": \"records\", \"documents\": [{" ROLL_FIELDS ", "
                            "\"version\": 5000000000, "
                            "\"time\": {\"$date\": \"2023-11-14T22:13:20Z\"}}]}");
    expect_value(store, "roll", ROLL_VALUE, 4);
    ks_store_record record;
    cr_assert_eq(ks_store_get(store, "roll", NULL, &record, NULL), KS_OK);
    cr_assert(record.version == 5000000000 && record.time == 1700000000000 && record.structured);
}

Test(mongodb, a_record_is_written_in_format_1)
{
    put_structured("roll", ROLL_VALUE, 4);
    ks_store_record record;
    cr_assert_eq(ks_store_get(store, "roll", NULL, &record, NULL), KS_OK);
    char filter[512];
    snprintf(filter, sizeof filter,
             "{%s, \"version\": %llu, \"time\": {\"$date\": {\"$numberLong\": \"%lld\"}}}",
             ROLL_FIELDS, (unsigned long long)record.version, (long long)record.time);
    cr_assert_eq(count_in("records", filter), 1);
}

Test(mongodb, a_large_value_lies_in_the_chunks_of_format_1)
{
    static char world[(1 << 20) + 1];
    const uint64_t version =
        write_batch(store, BATCH({ .key = "world", .data = world, .size = sizeof world }));
    cr_assert_eq(count_in("records", "{\"size\": 1048577, \"hash\": 3641007424887422284, "
                                     "\"bytes\": {\"$exists\": false}}"),
                 1);
    for (int i = 0; i < 2; i++) {
        char chunk[256];
        snprintf(chunk, sizeof chunk,
                 "{\"_id\": \"%016llx-d6476c25083d69be-000%d\", "
                 "\"$expr\": {\"$eq\": [{\"$binarySize\": \"$bytes\"}, %d]}}",
                 (unsigned long long)version, i, i == 0 ? 1 << 20 : 1);
        cr_assert_eq(count_in("chunks", chunk), 1, "%s", chunk);
    }
    expect_value(store, "world", world, sizeof world);
}

Test(mongodb, a_record_of_a_newer_format_is_refused_untouched)
{
    put(store, "a", "1");
    edit("a", "{\"format\": 2}");
    ks_error error;
    cr_assert_eq(ks_store_get(store, "a", NULL, NULL, NULL), KS_ERROR_TOO_NEW);
    cr_assert_eq(ks_store_remove(store, "a", &error), KS_ERROR_TOO_NEW);
    expect_text(error.message, "\"a\" has format 2, and this version knows 1: update the game");
    cr_assert_eq(count_in("records", "{\"format\": 2}"), 1);
}

static void fail_commits(const char *mode, const char *how)
{
    char json[512];
    snprintf(json, sizeof json,
             "{\"configureFailPoint\": \"failCommand\", \"mode\": %s, \"data\": {\"failCommands\": "
             "[\"commitTransaction\"], %s}}",
             mode, how);
    run_command("admin", json);
}

Test(mongodb, a_commit_whose_result_is_unknown_is_asked_about_and_applied_once)
{
    const char *unsure = "\"writeConcernError\": {\"code\": 64, \"errmsg\": \"no majority yet\"}";
    ks_store_batch batch = BATCH(PUT("a", "1", .expected = KS_STORE_ABSENT));
    fail_commits("{\"times\": 3}", unsure);
    write_batch(store, batch);
    fail_commits("{\"times\": 3}", "\"closeConnection\": true");
    write_batch(store, BATCH(PUT("b", "2", .expected = KS_STORE_ABSENT)));

    ks_store *hasty = tested_open(&(ks_store_options){ .wait_seconds = 1 });
    batch = BATCH(PUT("c", "3", .expected = KS_STORE_ABSENT));
    batch.id = "c";
    fail_commits("\"alwaysOn\"", unsure);
    ks_status status = try_batch(hasty, batch);
    fail_commits("\"off\"", unsure);
    ks_store_close(hasty);
    cr_assert_eq(status, KS_ERROR_UNAVAILABLE);
    ks_store_outcome outcome;
    cr_assert(ks_store_write(store, &batch, &outcome, NULL) == KS_OK && outcome.repeated);
    expect_text(contents(store), "a=1 b=2 c=3 ");
}

static void check_log(mongoc_log_level_t level, const char *domain, const char *text,
                      void *leak_count)
{
    (void)level, (void)domain;
    ksi_atomic_add(leak_count, strstr(text, "realm") || strstr(text, "hunter"));
}

static ks_error try_uri(const char *uri, double wait_seconds)
{
    static uint64_t leak_count;
    mongoc_log_set_handler(check_log, &leak_count);
    ks_error error;
    ks_store *opened =
        ks_store_open_mongodb(uri, &(ks_store_options){ .wait_seconds = wait_seconds }, &error);
    if (opened)
        ks_store_put(opened, "a", "1", 1, &error);
    ks_store_close(opened);
    cr_assert(!strstr(error.message, "realm") && !strstr(error.message, "hunter"), "%s",
              error.message);
    cr_assert_eq(ksi_atomic_add(&leak_count, 0), 0);
    return error;
}

Test(mongodb, credentials_and_tls_reach_the_driver_and_no_message)
{
    run_command(database(),
                "{\"createUser\": \"realm\", \"pwd\": \"hunter/2\", \"roles\": [\"readWrite\"]}");
    cr_assert_eq(try_uri(uri_with("realm:hunter%2F2@", "&w=0&readPreference=secondary"), 0).status,
                 KS_OK);
    ks_error error = try_uri(uri_with("realm:hunter3@", ""), 0);
    cr_assert_eq(error.status, KS_ERROR_IO, "%s", error.message);
    expect_text(error.message, "MongoDB refused the user: check the URI's name, password and "
                               "authSource, and the user's roles");
    cr_assert_eq(try_uri(uri_with("realm:hunter%2F2@", "&tls=true"), 0.3).status,
                 KS_ERROR_UNAVAILABLE);

    static const char *const mistyped[] = { "realm:hunter/2@", "realm:1/?hunter=2@",
                                            "realm:a@hunter@", "realm:hunter%@" };
    for (size_t i = 0; i < sizeof mistyped / sizeof *mistyped; i++)
        cr_assert_eq(try_uri(uri_with(mistyped[i], ""), 0.3).status, KS_ERROR_ARGUMENT, "%s",
                     mistyped[i]);
    cr_assert_eq(try_uri(NULL, 0).status, KS_ERROR_ARGUMENT);
}

Test(mongodb, a_server_that_is_down_is_unavailable)
{
    /* A port that is ours, and where nothing listens. */
    int held = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    socklen_t size = sizeof address;
    cr_assert(bind(held, (struct sockaddr *)&address, size) == 0 &&
              getsockname(held, (struct sockaddr *)&address, &size) == 0);
    char uri[80];
    snprintf(uri, sizeof uri, "mongodb://realm:hunter2@127.0.0.1:%d", ntohs(address.sin_port));
    cr_assert_eq(try_uri(uri, 0.2).status, KS_ERROR_UNAVAILABLE);
    close(held);
}

/* Gives the number that it prints. */
static long run_script(const char *verb)
{
    char command[4200];
    snprintf(command, sizeof command, "'%s' %s \"$KEEPSAKE_MONGODB_FOLDER\"", SCRIPT, verb);
    FILE *output = popen(command, "r"); /* NOLINT(cert-env33-c): the project's own script */
    char line[256] = "";
    return output && fgets(line, sizeof line, output) && pclose(output) == 0
               ? strtol(line, NULL, 10)
               : -1;
}

static void trade_or_kill(void *data, uint32_t index)
{
    long *results = data;
    if (index > 0) {
        results[index] = trade_often(store, index, 60);
        return;
    }
    while (trade_count(store) < 10)
        ksi_clock_sleep(0.005);
    results[0] = kill((pid_t)results[0], SIGKILL) == 0;
}

Test(mongodb, trades_go_on_when_the_primary_is_killed, .timeout = 240)
{
    long results[3] = { run_script("primary") };
    cr_assert_gt(results[0], 1);
    ksi_threads_run(trade_or_kill, results, 3);
    int count = trade_count(store);
    cr_assert_eq(run_script("start"), 0);
    cr_assert(results[0] && results[1] && results[2]);
    cr_assert_eq(count, 120);
}
