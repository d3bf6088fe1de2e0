/* Reads a blob store at rest, and stores in which a batch was cut short and left its journal. */
#define _POSIX_C_SOURCE 200809L

#include "blob_folder.h"
#include "store/records.h"

#include <unistd.h>

#define STOCK "bag/gold=50 rack/sword=sharp till/gold=0 till/owner=Bo "
#define TRADED "bag/gold=20 bag/sword=sharpened till/gold=30 till/owner=Bo "
#define ROLL "Guilds/\xC3\x85sa's 2nd Company of the Long Northern Road/roll"

static fake_blobs blobs;
static ks_store *store;

static void stop(void)
{
    ks_store_close(store);
    fake_blobs_free(&blobs);
}

TestSuite(stores, .fini = stop);

/* When the files were written, so that the id of a batch has not expired. */
static int64_t time_of_writing(void *context)
{
    (void)context;
    return 1700000000000;
}

static const ks_store_options options = { .now = time_of_writing };

static void open_blobs(const char *folder)
{
    cr_assert(blob_folder_read(folder, &blobs), "%s", folder);
    store = fake_blobs_open(&blobs, &options);
    cr_assert_not_null(store);
}

static ks_store_record record_of(const char *key)
{
    ks_store_record record;
    cr_assert_eq(ks_store_get(store, key, NULL, &record, NULL), KS_OK, "%s", key);
    return record;
}

Test(stores, the_blobs_have_their_values)
{
    open_blobs("blobs");
    expect_text(contents(store), ROLL "=\x81\xA1n\x07 bag/gold=50 blank= rack/sword=sharp "
                                      "till/gold=0 till/owner=Bo ");
}

Test(stores, the_heads_in_the_blobs_describe_their_records)
{
    open_blobs("blobs");
    const ks_store_record roll = record_of(ROLL);
    const ks_store_record blank = record_of("blank");
    cr_assert(roll.size == 4 && roll.structured && roll.time == 1700000000000);
    cr_assert(blank.size == 0 && !blank.structured && blank.time == 1700000000000);
    cr_assert(roll.version == blank.version && roll.version != record_of("bag/gold").version);
}

static bool blobs_have_journal(void)
{
    return *fake_blobs_link(&blobs, "ks-journal") != NULL;
}

static bool folder_has_journal(void)
{
    return access("folder-pending/.keepsake/journal", F_OK) == 0;
}

/* Both through the journal, and after a write that changes no value has settled it. */
static void expect_contents(bool (*has_journal)(void), const char *expected)
{
    cr_assert(has_journal());
    expect_text(contents(store), expected);
    put(store, "till/owner", "Bo");
    cr_assert_not(has_journal());
    expect_text(contents(store), expected);
}

static void expect_trade_is_remembered(void)
{
    ks_store_batch again = BATCH(PUT("bag/gold", "-10", ANY));
    again.id = "trade-1";
    ks_store_outcome outcome;
    cr_assert_eq(ks_store_write(store, &again, &outcome, NULL), KS_OK);
    cr_assert(outcome.repeated);
    cr_assert_eq(outcome.version, record_of("till/gold").version);
}

Test(stores, a_blob_journal_counts_once_the_largest_blob_bears_its_version)
{
    open_blobs("blobs-committed");
    expect_contents(blobs_have_journal, TRADED);
    expect_trade_is_remembered();
}

Test(stores, a_blob_journal_does_not_count_before_that)
{
    open_blobs("blobs-uncommitted");
    expect_contents(blobs_have_journal, STOCK);
}

Test(stores, a_blob_journal_that_names_no_largest_counts_at_once)
{
    open_blobs("blobs-removing");
    expect_contents(blobs_have_journal, "till/gold=0 till/owner=Bo ");
}

/* This changes the folder, so no other test can use it. */
Test(stores, the_journal_in_the_folder_counts)
{
    store = ks_store_open_folder("folder-pending", &options, NULL);
    cr_assert_not_null(store);
    expect_contents(folder_has_journal, TRADED);
    expect_trade_is_remembered();
}
