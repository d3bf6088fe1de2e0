/* The files that hold saves or belong to a store, given where a save is due. */
#include "cli/harm.h"
#include "cli/shell.h"

#include <stdio.h>

#ifdef CLI_HAS_SQLITE
#include <keepsake/sqlite.h>
#endif

SHELL_SUITE(wrappers);

#define FOR_EXPORT "open it with keepsake slots STORE import FILE, or ks_slot_import"
#define FOR_FOLDER "open the whole folder with keepsake slots FOLDER, or ks_store_open_folder"
#define EXPORTED "it is an exported slot, not a save: " FOR_EXPORT
#define RECORD "it is one record of a save folder, not a save: " FOR_FOLDER

/* Makes the folder "saves", and from it x.slot and x.ksr, which both hold the village. */
static void wrap(void)
{
    succeeds("keepsake slots saves import a.ks one && keepsake slots saves export one x.slot && "
             "cp $(grep -rl KEEP saves/slots) x.ksr");
}

/* In `command`, $f is the file. */
static void is_named_by(const char *command, const char *file, const char *message)
{
    char line[256];
    snprintf(line, sizeof line, "f=%s; keepsake %s", file, command);
    refuses(line, text("%s: %s", file, message));
}

static void is_named_by_readers(const char *file, const char *message)
{
    static const char *const commands[] = {
        "info $f",
        "info -m $f",
        "ls $f",
        "dump $f",
        "get $f A.b",
        "set $f A.b=1",
        "refs $f A",
        "verify $f",
        "verify --json $f",
        "diff a.ks $f",
        "compat $f a.ks",
        "convert $f out.ks",
        "view $f -o out.html",
        "ls $f --delta a.ks",
    };
    for (size_t i = 0; i < KSI_COUNT_OF(commands); i++)
        is_named_by(commands[i], file, message);
}

/* By salvage and import too. */
static void is_named(const char *file, const char *message)
{
    is_named_by_readers(file, message);
    is_named_by("salvage $f out.ks", file, message);
    is_named_by("slots other import $f S", file, message);
}

Test(wrappers, an_exported_slot_is_named)
{
    wrap();
    is_named_by_readers("x.slot", EXPORTED);
    refuses("keepsake verify - <x.slot", "standard input: " EXPORTED);
    refuses("cat x.slot | keepsake ls -", "standard input: " EXPORTED);
    refuses("keepsake ls a.ks --delta x.slot", "x.slot: " EXPORTED);
}

Test(wrappers, the_files_of_a_save_folder_are_named)
{
    wrap();
    is_named_by_readers("x.ksr", RECORD);
    is_named("saves/slots/0/one/history.ksr", RECORD);
    is_named("saves/.keepsake/format",
             "it is the format file of a save folder, not a save: " FOR_FOLDER);
    succeeds("printf 'KSBATCH1 and so on' >pending");
    is_named("pending", "it is the journal of a save folder, not a save: " FOR_FOLDER);
}

Test(wrappers, a_save_folder_is_named)
{
    wrap();
    is_named("saves", "it is a save folder, not a save: open it with keepsake slots FOLDER");
}

Test(wrappers, blobs_are_named)
{
    succeeds("printf 'KSBUNDLE and so on' >ks-slots && printf 'KSBLOBS1 and so on' >ks-journal");
    is_named("ks-slots",
             "it is one blob of a store, not a save: open all the blobs with ks_store_open_blobs");
    is_named("ks-journal", "it is the journal of a store of blobs, not a save: open all the blobs "
                           "with ks_store_open_blobs");
}

#ifdef CLI_HAS_SQLITE
Test(wrappers, a_database_and_its_log_are_named)
{
    succeeds("keepsake slots saves.db import a.ks S");
    is_named("saves.db",
             "it is a SQLite database, not a save: open it with keepsake slots FILE, or "
             "ks_store_open_sqlite, if it is a game's store");
    ks_store *store = ks_store_open_sqlite("live.db", NULL, NULL);
    is_named("live.db-wal", "it is the log of a SQLite database, not a save: keep it beside its "
                            "database, and open that with keepsake slots FILE");
    ks_store_close(store);
}
#endif

Test(wrappers, one_that_is_given_as_a_store_is_named)
{
    wrap();
    refuses("keepsake slots x.slot verify",
            "x.slot: it is an exported slot, not a store: " FOR_EXPORT);
    refuses("keepsake slots x.ksr",
            "x.ksr: it is one record of a save folder, not a store: " FOR_FOLDER);
}

Test(wrappers, salvage_takes_the_save_out_of_a_damaged_export)
{
    wrap();
    succeeds("printf '?' | dd of=x.slot bs=1 seek=25 conv=notrunc status=none");
    refuses("keepsake slots saves import x.slot T",
            "x.slot: the exported slot is damaged: it does not match its hash");
    expect("keepsake salvage x.slot out.ks && cmp out.ks a.ks", 0, "Objects kept intact: 6\n",
           "keepsake: x.slot is an exported slot: only the first save in it is salvaged, with no "
           "later deltas\n");
}

Test(wrappers, salvage_takes_the_save_out_of_a_lone_record)
{
    wrap();
    expect("keepsake salvage x.ksr out.ks && cmp out.ks a.ks", 0, "Objects kept intact: 6\n",
           "keepsake: x.ksr is one record of a save folder: only the first save in it is salvaged, "
           "with no later deltas\n");
}
