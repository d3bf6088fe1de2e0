#include "cli/store.h"

#include "base/file.h"
#include "cli/system.h"
#include "document/encodings/nearest.h"
#include "format/container.h"
#include "store/folder/names.h"

#ifdef CLI_HAS_SQLITE
#include <keepsake/sqlite.h>
#endif

/* `path` and then `tail`, in place of what `out` held. */
static const char *join(cli_run *run, ksi_out *out, const char *path, const char *tail)
{
    ksi_out_reset(out);
    ksi_out_format(out, "%s%s", path, tail);
    const char *joined = ksi_out_string(out);
    return cli_allocated(run, !out->failed) ? joined : "";
}

/* Folders */

static bool has_slots(cli_run *run, const char *path)
{
    ks_store_listing listing = { 0 };
    ks_store *store = ks_store_open_folder(path, NULL, &run->error);
    if (store)
        ks_store_list(store, &(ks_store_query){ .prefix = "slots/", .limit = 1 }, &listing,
                      &run->error);
    bool found = listing.count > 0;
    ks_store_listing_free(&listing);
    ks_store_close(store);
    return found;
}

bool cli_is_save_folder(cli_run *run, const char *path)
{
    if (!cli_is_folder(path))
        return false;
    ksi_out own = { .allocator = &run->allocator };
    bool has_own_files = cli_is_folder(join(run, &own, path, "/.keepsake"));
    ksi_out_free(&own);
    return has_own_files || (cli_ok(run) && has_slots(run, path));
}

/* Cuts the last part off `path`. False if it has only one. */
static bool ascend(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
    return slash != NULL;
}

/* The save folder that `path` lies in, or that it holds as a game's folder does; or NULL. */
static const char *find_nearby_store(cli_run *run, const char *path, ksi_out *nearby)
{
    size_t size = strlen(path);
    const char *tail = path[size - 1] == '/' ? "saves" : "/saves";
    if (cli_is_save_folder(run, join(run, nearby, path, tail)))
        return (const char *)nearby->data;
    char *folder = (char *)nearby->data;
    /* The first step takes off the tail. */
    for (int step = 0; step <= KSI_MAX_FOLDER_DEPTH && cli_ok(run) && ascend(folder); step++) {
        if (step > 0 && cli_is_save_folder(run, folder))
            return folder;
    }
    return NULL;
}

static void refuse_folder(cli_run *run, const char *path)
{
    ksi_out nearby = { .allocator = &run->allocator };
    const char *meant = find_nearby_store(run, path, &nearby);
    if (meant)
        ksi_fail(&run->error, KS_ERROR_FOREIGN, "%s is no store: did you mean %s?", path, meant);
    ksi_fail(&run->error, KS_ERROR_FOREIGN,
             "%s is no store: it has neither slots nor a .keepsake folder", path);
    ksi_out_free(&nearby);
}

static ks_store *open_folder(cli_run *run, const char *path, bool may_make)
{
    if (!may_make && !cli_is_save_folder(run, path))
        refuse_folder(run, path);
    return cli_ok(run) ? ks_store_open_folder(path, NULL, &run->error) : NULL;
}

/* Databases */

enum {
    DATABASE_HEADER_SIZE = 100,
    PAGE_COUNT_AT = 28 /* in 4 bytes, big-endian */
};

static ks_store *open_database(cli_run *run, const char *path)
{
#ifdef CLI_HAS_SQLITE
    return ks_store_open_sqlite(path, NULL, &run->error);
#else
    ksi_fail(&run->error, KS_ERROR_ARGUMENT, "%s: this keepsake was built without SQLite", path);
    return NULL;
#endif
}

static bool is_named_as_database(const char *path)
{
    static const char *const extensions[] = { ".db", ".sqlite", ".sqlite3" };
    ksi_text extension = ksi_text_of(strrchr(path, '.'));
    for (size_t i = 0; i < KSI_COUNT_OF(extensions); i++) {
        if (ksi_text_alike(extension, ksi_text_of(extensions[i])))
            return true;
    }
    return false;
}

static bool has_log(cli_run *run, const char *path)
{
    ksi_out name = { .allocator = &run->allocator };
    ksi_file *log =
        ksi_file_open(join(run, &name, path, "-wal"), &run->allocator, &(ks_error){ 0 });
    bool found = log && ksi_file_size(log) > 0;
    ksi_file_close(log);
    ksi_out_free(&name);
    return found;
}

/* Opening would make a store of it. Every table takes a page after the first, and a young store has
 * those only in its log. */
static bool is_blank_database(cli_run *run, const char *path, const uint8_t *header)
{
    static const uint8_t one[] = { 0, 0, 0, 1 };
    return memcmp(header + PAGE_COUNT_AT, one, sizeof one) == 0 && !has_log(run, path);
}

/* SQLite would make a database of an empty file, so it is not asked. */
static void check_database(cli_run *run, const char *path, const ksi_file *file, bool may_make)
{
    static const char magic[] = "SQLite format 3";
    uint8_t header[DATABASE_HEADER_SIZE] = { 0 };
    uint64_t size = file ? ksi_file_size(file) : 0;
    if (size > 0)
        ksi_file_read(file, 0, header, size < sizeof header ? (size_t)size : sizeof header,
                      &run->error);
    if (!cli_ok(run))
        return;
    if (memcmp(header, magic, sizeof magic) != 0) {
        ksi_wrapper_refuse(ksi_wrapper_of(header, sizeof header), "a store", &run->error);
        ksi_error_prefix(&run->error, path);
        ksi_fail(&run->error, KS_ERROR_FOREIGN,
                 "%s is no store: name a save folder or a SQLite file", path);
    } else if (!may_make && is_blank_database(run, path, header)) {
        ksi_fail(
            &run->error, KS_ERROR_FOREIGN,
            "%s is no store: the database is blank, as a copy made without its -wal file can be",
            path);
    }
}

ks_store *cli_open_store(cli_run *run, const char *path, bool may_make)
{
    if (cli_is_folder(path))
        return open_folder(run, path, may_make);
    ksi_file *file = cli_is_stream(path) ? NULL : ksi_file_open(path, &run->allocator, &run->error);
    if (may_make && run->error.status == KS_ERROR_NOT_FOUND)
        return is_named_as_database(path) ? open_database(run, path)
                                          : ks_store_open_folder(path, NULL, &run->error);
    check_database(run, path, file, may_make);
    ksi_file_close(file);
    return cli_ok(run) ? open_database(run, path) : NULL;
}
