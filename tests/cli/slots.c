/* keepsake slots, on a folder and on a database. */
#include "cli/harm.h"
#include "cli/shell.h"

#include <keepsake/slots.h>
#include <keepsake/store.h>

#ifdef CLI_HAS_SQLITE
#include <keepsake/sqlite.h>
#endif

SHELL_SUITE(slots);

static const char *const stores[] = {
    "saves",
#ifdef CLI_HAS_SQLITE
    "saves.db",
#endif
};

static int64_t read_clock(void *context)
{
    return *(int64_t *)context += 1000;
}

/* A game's folder: "Storm" twice, an autosave, and a slot whose every text is a command. */
static void play(void)
{
    int64_t now = 1700000000000;
    ks_store *store = ks_store_open_folder("game", NULL, NULL);
    ks_slots *slots =
        ks_slots_new(store, &(ks_slots_options){ .now = read_clock, .context = &now }, NULL);
    ks_metadata_entry key = { "deaths", ks_integer(4) };
    ks_slot_details storm = { .title = "Chapter 3",
                              .level = "Reef",
                              .play_seconds = 3725.5,
                              .thumbnail = "face",
                              .thumbnail_size = 4,
                              .metadata = &key,
                              .metadata_count = 1 };
    ks_metadata_entry odd_key = { "\x1b[1m", ks_string("\x07") };
    ks_slot_details odd = { .title = "\x1b]0;x\x07",
                            .level = "a\nb\xE2\x80\xA8",
                            .metadata = &odd_key,
                            .metadata_count = 1 };
    ks_slot_save_options odd_options = { .entry = "\r", .details = &odd };
    cr_assert_eq(ks_slot_write(slots, "Red\x1b[31m\n", "odd", 3, &odd_options, NULL), KS_OK);
    cr_assert_eq(ks_slot_write(slots, "Storm", "calm", 4, NULL, NULL), KS_OK);
    cr_assert_eq(ks_slot_write(slots, "Storm", "thunder", 7,
                               &(ks_slot_save_options){ .details = &storm }, NULL),
                 KS_OK);
    cr_assert_eq(ks_slot_keep(slots, "Storm", 1, true, NULL), KS_OK);
    cr_assert_eq(ks_slot_write(slots, KS_AUTOSAVE, "auto", 4, NULL, NULL), KS_OK);
    ks_slots_free(slots);
    ks_store_close(store);
}

#define HEADING "Updated (UTC)            Played       Bytes  Generation  Kind      Name\n"
#define STORM                                                                                      \
    "2023-11-14 22:13:23     1:02:05           7           2  named     Storm  "                   \
    "title=\"Chapter 3\"  level=\"Reef\"\n"

Test(slots, lists_the_newest_first)
{
    play();
    prints("keepsake slots game | sed 3q",
           HEADING "2023-11-14 22:13:24     0:00:00           4           1  autosave  "
                   "autosave-1\n" STORM);
    prints("keepsake slots game list Storm", HEADING STORM
           "2023-11-14 22:13:22     0:00:00           4           1  named     Storm  (kept)\n");
    succeeds("keepsake slots game --user 1");
    prints("keepsake slots game --user 1 --json", "[]\n");
}

Test(slots, lists_as_json)
{
    play();
    prints(
        "keepsake slots game --json | grep Storm",
        "{\"name\":\"Storm\",\"kind\":\"named\",\"generation\":2,\"kept\":false,"
        "\"created\":1700000002000,\"updated\":1700000003000,\"game_version\":0,\"bytes\":7,"
        "\"title\":\"Chapter 3\",\"level\":\"Reef\",\"play_seconds\":3725.5,\"thumbnail_bytes\":4,"
        "\"metadata\":{\"deaths\":4},"
        "\"entries\":[{\"name\":\"world\",\"bytes\":7,\"deltas\":0}]},\n");
}

Test(slots, names_stay_text_and_can_be_typed_as_they_are_shown)
{
    play();
    prints("for json in '' --json; do for words in list verify 'list Red\\x1B[31m\\x0A' "
           "'list Red'; do keepsake slots game $words $json; done; done >all 2>&1; "
           "grep -q 31m all && tr -d '\\n -~' <all | wc -c | xargs",
           "0\n");
    prints("keepsake slots game | wc -l | xargs", "4\n");
    prints("keepsake slots game delete 'Red\\x1B[31m\\x0A' --json",
           "{\"name\":\"Red\\u001B[31m\\n\"}\n");
}

Test(slots, a_save_goes_in_and_out_of_each_kind_of_store)
{
    for (size_t i = 0; i < KSI_COUNT_OF(stores); i++) {
        prints(text("slots() { keepsake slots %s \"$@\"; }; slots import a.ks ../Štěpán && "
                    "slots export ../Štěpán one.slot && slots delete ../Štěpán && slots && "
                    "slots import one.slot --json && slots import one.slot Twin && slots verify && "
                    "slots export Twin --entry world - | cmp - a.ks",
                    stores[i]),
               "{\"name\":\"../Štěpán\"}\n2 slots with 2 generations: 0 damaged.\n");
        refuses(text("keepsake slots %s import one.slot", stores[i]),
                "slot \"../Štěpán\": there is one of that name already: delete it, or choose "
                "another name");
    }
    succeeds("test -d saves");
}

Test(slots, verify_names_what_is_damaged_and_export_offers_the_backup)
{
    play();
    succeeds("sed -i s/thunder/plunder/ $(grep -rl thunder game)");
    const char *damage = "generation 2 is damaged: entry \"world\" does not match its hash";
    expect("keepsake slots game verify", 1,
           text("slot \"Storm\": %s\n3 slots with 4 generations: 1 damaged.\n", damage), "");
    expect("keepsake slots game verify -q", 1, "", "");
    succeeds("keepsake slots game verify -q autosave-1");
    expect("keepsake slots game verify Storm --json | cut -d, -f2,3", 1,
           "[\n\"generation\":2,\"whole\":false\n\"generation\":1,\"whole\":true}\n]\n", "");
    expect("keepsake slots game export Storm --entry world out", 2, "",
           text("keepsake: %s: --generation 1 is whole\n", damage));
    expect("keepsake slots game export Storm out", 2, "",
           text("keepsake: slot \"Storm\": %s\n", damage));
    prints("test ! -e out && keepsake slots game export Storm --entry world --generation 1 -",
           "calm");
}

Test(slots, a_slot_beyond_repair_is_shown_and_can_be_deleted)
{
    play();
    succeeds("for file in $(grep -rl 'Chapter 3' game); do sed -i s/Chapter/Charter/ $file; done");
    prints("keepsake slots game | tail -1 | xargs", "- - - - - Storm (the save is damaged)\n");
    expect("keepsake slots game verify -q", 1, "", "");
    succeeds("keepsake slots game delete Storm && keepsake slots game verify -q");
}

Test(slots, explains_a_wrong_command)
{
    play();
    refuses("keepsake slots game remove Storm",
            "there is no action \"remove\": the store comes first, and then list, export, import, "
            "verify or delete");
    refuses("keepsake slots game delete",
            "too few arguments: the usage is keepsake slots STORE delete SLOT");
    refuses("keepsake slots game delete Storm autosave-1",
            "too many arguments: the usage is keepsake slots STORE delete SLOT");
    refuses("keepsake slots game delete Storm --generation 1",
            "only export takes --entry and --generation");
    refuses("keepsake slots game delete storm",
            "there is no slot \"storm\": did you mean \"Storm\"?");
    refuses("keepsake slots game delete ''", "there is no slot \"\" in game");
    refuses("keepsake slots game delete Storm --user me",
            "--user takes a whole number of up to 9 digits, not \"me\"");
    refuses("keepsake slots game export Storm --generation 9 out",
            "slot \"Storm\": it has no generation 9");
    refuses("keepsake slots game export Storm --entry map out",
            "slot \"Storm\": it has no entry \"map\"");
    refuses("keepsake slots game export Storm -", "export needs a file, not a pipe or a device");
    prints("keepsake slots game verify", "3 slots with 4 generations: 0 damaged.\n");
}

Test(slots, refuses_what_is_no_store_and_touches_nothing)
{
    succeeds(": >empty.db && cp a.ks before.ks");
    refuses("keepsake slots absent.db", "cannot open \"absent.db\": No such file or directory");
    refuses("keepsake slots a.ks import a.ks S",
            "a.ks is no store: name a save folder or a SQLite file");
    refuses("keepsake slots empty.db", "empty.db is no store: name a save folder or a SQLite file");
    refuses("keepsake slots /dev/null",
            "/dev/null is no store: name a save folder or a SQLite file");
    refuses("keepsake slots .", ". is no store: it has neither slots nor a .keepsake folder");
    prints("cmp a.ks before.ks && test ! -s empty.db && ls -A", "a.ks\nbefore.ks\nempty.db\n");
}

Test(slots, only_import_takes_a_folder_that_is_no_store)
{
    static const char *const actions[] = { "",          "list --json",  "verify",
                                           "verify -q", "export S out", "delete S" };
    succeeds("mkdir -p empty assets/slots/0 && cp a.ks assets/slots/0");
    for (size_t i = 0; i < KSI_COUNT_OF(actions); i++) {
        refuses(text("keepsake slots empty %s", actions[i]),
                "empty is no store: it has neither slots nor a .keepsake folder");
        refuses(text("keepsake slots assets %s", actions[i]),
                "assets is no store: it has neither slots nor a .keepsake folder");
    }
    prints("for folder in empty assets; do keepsake slots $folder import a.ks S && "
           "keepsake slots $folder verify; done",
           "1 slot with 1 generation: 0 damaged.\n1 slot with 1 generation: 0 damaged.\n");
}

Test(slots, suggests_the_store_above_or_below_a_wrong_folder)
{
    succeeds("keepsake slots Game/saves import a.ks one");
    refuses("keepsake slots Game", "Game is no store: did you mean Game/saves?");
    refuses("keepsake slots Game/", "Game/ is no store: did you mean Game/saves?");
    refuses("keepsake slots Game/saves/slots",
            "Game/saves/slots is no store: did you mean Game/saves?");
    refuses("keepsake slots Game/saves/slots/0/one/ verify",
            "Game/saves/slots/0/one/ is no store: did you mean Game/saves?");
}

Test(slots, a_folder_is_a_store_by_its_own_files_or_by_the_slots_of_any_user)
{
    succeeds("keepsake slots bare import a.ks S && keepsake slots bare delete S && "
             "rm bare/.keepsake/format && keepsake slots copy --user 2 import a.ks S && "
             "rm -r copy/.keepsake");
    prints("keepsake slots bare verify", "0 slots with 0 generations: 0 damaged.\n");
    prints("keepsake slots copy verify", "0 slots with 0 generations: 0 damaged.\n");
    prints("keepsake slots copy verify --user 2", "1 slot with 1 generation: 0 damaged.\n");
}

Test(slots, imports_a_save_in_any_encoding_as_an_archive)
{
    succeeds("for to in txt json msgpack; do keepsake convert a.ks a.$to && "
             "keepsake slots saves import a.$to $to && "
             "keepsake slots saves export $to --entry world - | cmp - a.ks || echo $to; done");
}

Test(slots, a_slot_can_be_exported_edited_and_imported)
{
    prints("keepsake slots saves import a.ks Poor && keepsake slots saves export Poor --entry "
           "world - | keepsake convert - s.txt && keepsake set s.txt Player.gold=7 && "
           "keepsake slots saves import s.txt Rich --json && "
           "keepsake slots saves export Rich --entry world - | keepsake get - Player.gold",
           "{\"name\":\"Rich\"}\n7\n");
}

Test(slots, another_encoding_is_imported_on_the_terms_of_an_archive)
{
    succeeds("keepsake convert a.ks a.json && keepsake slots saves import a.json S && "
             "echo keepsake=1 >cut.txt");
    refuses("keepsake slots saves import a.json",
            "a.json: it is a plain save, so its slot needs a name");
    refuses("keepsake slots saves import a.json S",
            "slot \"S\": there is one of that name already: delete it, or choose another name");
    refuses("keepsake slots saves import cut.txt T",
            "cut.txt: line 2, column 1: the text is cut short: it ends before its [end] line");
    prints("keepsake slots saves verify", "1 slot with 1 generation: 0 damaged.\n");
}

Test(slots, refuses_to_import_what_is_no_slot)
{
    succeeds("keepsake slots saves import a.ks S && keepsake slots saves export S s.slot && "
             "head -c 200 s.slot >cut && sed 's/\\r$//' s.slot >as-text && : >empty && "
             "echo 'Dear diary' >letter");
    refuses("keepsake slots saves import cut T", "cut: the exported slot is cut short");
    refuses("keepsake slots saves import as-text T",
            "as-text: the exported slot is damaged: it does not match its hash");
    refuses("keepsake slots saves import ./empty T", "./empty: the file is empty");
    refuses("keepsake slots saves import letter T",
            "letter: neither an exported slot nor a Keepsake save: it does not begin like one");
    refuses("keepsake slots saves import a.ks",
            "a.ks: it is a plain save, so its slot needs a name");
    refuses("keepsake slots saves import a.ks $'\\xff'last",
            "the name of a slot is not UTF-8: \"?last\"");
    prints("keepsake slots saves verify", "1 slot with 1 generation: 0 damaged.\n");
}

#ifdef CLI_HAS_SQLITE
Test(slots, does_not_export_over_its_own_database)
{
    succeeds("keepsake slots saves.db import a.ks S && test -f saves.db");
    refuses("keepsake slots saves.db export S saves.db",
            "writing saves.db would destroy the save that is being read: name another file");
    succeeds("keepsake slots saves.db verify -q S");
}

Test(slots, a_young_database_is_a_store_only_with_its_log)
{
    ks_store *store = ks_store_open_sqlite("live.db", NULL, NULL);
    cr_assert_not_null(store);
    succeeds("cp live.db copy.db && cp live.db before.db");
    refuses(
        "keepsake slots copy.db verify",
        "copy.db is no store: the database is blank, as a copy made without its -wal file can be");
    prints("cmp copy.db before.db && cp live.db-wal copy.db-wal && keepsake slots copy.db verify",
           "0 slots with 0 generations: 0 damaged.\n");
    succeeds("keepsake slots before.db import a.ks S");
    ks_store_close(store);
}
#endif
