/* Writes a blob store at rest, and stores in which a batch was cut short and left its journal. */
#define _POSIX_C_SOURCE 200809L

#include "blob_folder.h"
#include "writing.h"

#include <sys/stat.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PUT(name, text) .key = (name), .data = (text), .size = sizeof(text) - 1
#define REMOVE(name) .action = KS_STORE_REMOVE, .key = (name)

static const ks_store_change stock_changes[] = {
    { PUT("bag/gold", "50") },
    { PUT("rack/sword", "sharp") },
    { PUT("till/gold", "0") },
    { PUT("till/owner", "Bo") },
};
static const ks_store_batch stock = { .changes = stock_changes, .count = COUNT_OF(stock_changes) };

/* Of the blobs, the bag's is the largest, the rack's goes, and the till's is replaced. The check
 * takes no number among a folder's staged files, and the removal does. */
static const ks_store_change trade_changes[] = {
    { PUT("bag/gold", "20") },
    { .action = KS_STORE_CHECK, .key = "bag/shield", .expected = KS_STORE_ABSENT },
    { PUT("bag/sword", "sharpened") },
    { REMOVE("rack/sword") },
    { PUT("till/gold", "30") },
};
static const ks_store_batch trade = { .changes = trade_changes,
                                      .count = COUNT_OF(trade_changes),
                                      .id = "trade-1" };

/* It leaves no blob that could bear its version. */
static const ks_store_change theft_changes[] = { { REMOVE("bag/gold") }, { REMOVE("rack/sword") } };
static const ks_store_batch theft = { .changes = theft_changes, .count = COUNT_OF(theft_changes) };

/* For the names of blobs: a key with no group, and a group that is too long and not plain. */
static const ks_store_change oddity_changes[] = {
    { PUT("blank", "") },
    { PUT("Guilds/\xC3\x85sa's 2nd Company of the Long Northern Road/roll", "\x81\xA1n\x07"),
      .structured = true },
};
static const ks_store_batch oddities = { .changes = oddity_changes,
                                         .count = COUNT_OF(oddity_changes) };

/* Blobs that take only so many more writes and removals. */
typedef struct console {
    fake_blobs blobs; /* first, since the callbacks of both share one context */
    size_t change_count;
} console;

static bool take_change(console *self)
{
    if (self->change_count == 0)
        return false;
    self->change_count--;
    return true;
}

static ks_status write_blob(void *context, const char *name, const void *data, size_t size)
{
    return take_change(context) ? fake_blobs_write(context, name, data, size) : KS_ERROR_IO;
}

static ks_status remove_blob(void *context, const char *name)
{
    return take_change(context) ? fake_blobs_remove(context, name) : KS_ERROR_IO;
}

/* The stock, and then as much of `batch` as `change_count` allows. Returns that batch's status. */
static ks_status write_blobs(const char *folder, const ks_store_batch *batch, size_t change_count)
{
    console self = { .change_count = SIZE_MAX };
    const ks_blobs blobs = { .context = &self,
                             .read = fake_blobs_read,
                             .write = write_blob,
                             .remove = remove_blob,
                             .list = fake_blobs_list };
    ks_store *store = ks_store_open_blobs(&blobs, &(ks_store_options){ .now = fixed_time }, NULL);
    require(store, "ks_store_open_blobs");
    MUST(ks_store_write(store, &stock, NULL, NULL));
    self.change_count = change_count;
    const ks_status status = ks_store_write(store, batch, NULL, NULL);
    ks_store_close(store);
    require(blob_folder_write(folder, &self.blobs), folder);
    fake_blobs_free(&self.blobs);
    return status;
}

#define OBSTACLE "folder-pending/bag/sword.ksr"

/* The store reads its clock once it has seen that nothing is in a batch's way. A folder that
 * appears then, where a record is to go, stops the batch half-way through moving them in. */
static int64_t obstructing_time(void *is_armed)
{
    if (*(bool *)is_armed)
        require(mkdir(OBSTACLE, 0777) == 0, "making " OBSTACLE);
    *(bool *)is_armed = false;
    return fixed_time(NULL);
}

static void write_pending_folder(void)
{
    bool is_armed = false;
    const ks_store_options options = { .now = obstructing_time, .context = &is_armed };
    ks_store *store = ks_store_open_folder("folder-pending", &options, NULL);
    require(store, "ks_store_open_folder");
    MUST(ks_store_write(store, &stock, NULL, NULL));
    is_armed = true;
    MUST(ks_store_write(store, &trade, NULL, NULL));
    ks_store_close(store);
    require(rmdir(OBSTACLE) == 0, "removing " OBSTACLE);
}

void write_stores(void)
{
    enum {
        JOURNAL_ALONE = 1,
        JOURNAL_AND_LARGEST = 2
    };
    MUST(write_blobs("blobs", &oddities, SIZE_MAX));
    MUST(write_blobs("blobs-committed", &trade, JOURNAL_AND_LARGEST));
    require(write_blobs("blobs-uncommitted", &trade, JOURNAL_ALONE) == KS_ERROR_IO,
            "cutting short");
    MUST(write_blobs("blobs-removing", &theft, JOURNAL_ALONE));
    write_pending_folder();
}
