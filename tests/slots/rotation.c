/* Autosaves, the quick save and Continue. */
#include "slots/fixture.h"

TEST_ON_EACH_STORE(rotation, an_autosave_takes_the_place_of_the_oldest)
{
    const char *const texts[] = { "1", "2", "3", "4", "5" };
    for (size_t i = 0; i < 5; i++) {
        put(KS_AUTOSAVE, texts[i]);
        RESTART(0);
    }
    MUST_READ(names(), "autosave-2|autosave-1|autosave-3");
    MUST_READ(get(KS_AUTOSAVE), "5");
    MUST_READ(get("autosave-3"), "3");
    cr_assert_eq(info_of("autosave-1")->kind, KS_SLOT_AUTOSAVE);
    cr_assert_eq(key_count(), 9);
}

TEST_IN_MEMORY(rotation, goes_on_when_the_clock_runs_backwards)
{
    RESTART(.autosave_count = 2);
    const char *const texts[] = { "1", "2", "3", "4" };
    for (size_t i = 0; i < 4; i++) {
        clock_now -= 60000;
        put(KS_AUTOSAVE, texts[i]);
    }
    MUST_READ(get("autosave-1"), "3");
    MUST_READ(get(KS_LAST_SAVE), "4");
}

TEST_IN_MEMORY(rotation, never_takes_a_slot_that_the_player_named)
{
    RESTART(.autosave_count = 1);
    put("autosave-1", "mine");
    put("quicksave", "mine too");
    for (int i = 0; i < 3; i++) {
        put(KS_AUTOSAVE, "auto");
        put(KS_QUICK_SAVE, "quick");
    }
    MUST_READ(names(), "quicksave-2|autosave-2|quicksave|autosave-1");
    MUST_READ(get("autosave-1"), "mine");
    MUST_READ(get("quicksave"), "mine too");

    MUST(ks_slot_rename(slots, KS_AUTOSAVE, "Keeper", &failure));
    put(KS_AUTOSAVE, "later");
    MUST_READ(get("Keeper"), "auto");
}

TEST_IN_MEMORY(rotation, an_autosave_holds_nothing_of_the_one_that_it_replaced)
{
    RESTART(.autosave_count = 1);
    PUT(KS_AUTOSAVE, "old map", .entry = "map", .details = &(ks_slot_details){ .title = "Old" });
    PUT(KS_AUTOSAVE, "quests", .entry = "quests", .flush = KS_FLUSH_NONE);
    MUST_READ(GET(KS_AUTOSAVE, .entry = "quests"), "quests");
    put(KS_AUTOSAVE, "new");
    MUST_READ(GET(KS_AUTOSAVE, .entry = "map"), "(not found)");
    MUST_READ(GET(KS_AUTOSAVE, .entry = "quests"), "quests");
    MUST_READ(info_of(KS_AUTOSAVE)->details.title, "");
    MUST_READ(generations(KS_AUTOSAVE), "2 1");

    ks_slot_save_options only_details = { .details = &(ks_slot_details){ .title = "Empty" } };
    MUST_BE(ks_slot_flush(slots, KS_AUTOSAVE, &only_details, &failure), KS_ERROR_NOT_FOUND);
    MUST_READ(get(KS_AUTOSAVE), "new");
}

TEST_IN_MEMORY(rotation, the_quick_save_is_one_slot_with_backups)
{
    MUST_READ(get(KS_QUICK_SAVE), "(not found)");
    MUST_READ(failure.message, "there is no quick save yet");
    put(KS_QUICK_SAVE, "1");
    put(KS_QUICK_SAVE, "2");
    put("Later", "3");
    MUST_READ(get(KS_QUICK_SAVE), "2");
    MUST_READ(generations("quicksave"), "2 1");
}

TEST_ON_EACH_STORE(rotation, continue_finds_the_last_save_and_never_the_settings)
{
    PUT("Settings", "keys", .data = true);
    MUST_READ(get(KS_LAST_SAVE), "(not found)");
    MUST_READ(failure.message, "there is no saved game yet");
    put("A", "a");
    put(KS_AUTOSAVE, "auto");
    put("B", "b");
    PUT("Settings", "other keys", .data = true);
    RESTART(0);
    MUST_READ(get(KS_LAST_SAVE), "b");
    MUST(ks_slot_copy(slots, "B", 0, "A copy", &failure));
    MUST(ks_slot_rename(slots, "B", "C", &failure));
    MUST_READ(get(KS_LAST_SAVE), "b");
    MUST_READ(seen.slot, "C");
    MUST(ks_slot_delete(slots, "C", &failure));
    MUST(ks_slot_delete(slots, "A copy", &failure));
    MUST_READ(get(KS_LAST_SAVE), "auto");
}

TEST_IN_MEMORY(rotation, a_damaged_autosave_falls_back_to_the_one_before)
{
    put(KS_AUTOSAVE, "first");
    put(KS_AUTOSAVE, "second");
    put(KS_AUTOSAVE, "third");
    spoil("autosave-3", "third");
    spoil("autosave-2", "second");
    MUST_READ(get(KS_LAST_SAVE), "first");
    cr_assert(seen.fell_back);
    MUST_READ(seen.slot, "autosave-1");
    MUST_READ(get("autosave-3"), "(the save is damaged)");
}

TEST_IN_MEMORY(rotation, continue_falls_back_to_the_newest_whole_save_in_any_slot)
{
    const char *const order[][2] = { { KS_AUTOSAVE, "1" }, { "A", "2" }, { "B", "3" },
                                     { "A", "4" },         { "B", "5" }, { KS_AUTOSAVE, "6" } };
    for (size_t i = 0; i < 6; i++) {
        put(order[i][0], order[i][1]);
        PUT("Settings", "keys", .data = true);
    }
    for (size_t i = 5; i > 0; i--) {
        spoil(i == 5 ? "autosave-2" : order[i][0], order[i][1]);
        MUST_READ(get(KS_LAST_SAVE), order[i - 1][1]);
        cr_assert(seen.fell_back && strstr(seen.damage.message, "slot \"autosave-2\": "));
        MUST_READ(get(KS_AUTOSAVE), "1");
    }
}

TEST_IN_MEMORY(rotation, data_and_a_saved_game_never_replace_each_other)
{
    PUT("profile", "progress", .data = true);
    put("Game", "hero");
    MUST_BE(put_with("profile", "hero", (ks_slot_save_options){ 0 }), KS_ERROR_DUPLICATE);
    MUST_READ(failure.message,
              "slot \"profile\": it holds data, and this is a saved game: choose another name");
    MUST_BE(put_with("profile", "hero", (ks_slot_save_options){ .replace = true }),
            KS_ERROR_DUPLICATE);
    MUST_BE(put_with("Game", "progress", (ks_slot_save_options){ .data = true }),
            KS_ERROR_DUPLICATE);

    PUT("profile", "medals", .entry = "medals", .data = true, .flush = KS_FLUSH_NONE);
    PUT("profile", "keys", .entry = "keys", .data = true, .flush = KS_FLUSH_ENTRY);
    MUST(ks_slot_flush(slots, "profile", NULL, &failure));
    MUST(ks_slot_erase_entry(slots, "profile", &(ks_slot_save_options){ .entry = "keys" },
                             &failure));
    MUST_READ(get("profile"), "progress");
    MUST_READ(get(KS_LAST_SAVE), "hero");
}

TEST_IN_MEMORY(rotation, a_whole_slot_can_be_copied_into_it)
{
    PUT("Game", "map", .entry = "map");
    put("Game", "hero");
    MUST(ks_slot_copy(slots, "Game", 0, KS_AUTOSAVE, &failure));
    MUST_READ(names(), "autosave-1|Game");
    MUST_READ(GET(KS_AUTOSAVE, .entry = "map"), "map");
}

TEST_IN_MEMORY(rotation, details_that_come_later_leave_an_autosave_in_it)
{
    const ks_slot_save_options titled = { .details = &(ks_slot_details){ .title = "Dusk" } };
    for (int i = 0; i < 6; i++) {
        put(KS_AUTOSAVE, "1");
        MUST(ks_slot_flush(slots, seen.slot, &titled, &failure));
    }
    MUST(ks_slot_flush(slots, "autosave-1", &titled, &failure));
    MUST_READ(names(), "autosave-3|autosave-2|autosave-1");
    MUST_READ(info_of(KS_AUTOSAVE)->details.title, "Dusk");
}

TEST_IN_MEMORY(rotation, spares_the_saves_of_a_later_version)
{
    ks_world *later = new_world(1);
    ks_world *earlier = ks_world_new(&voyage_schema, &(ks_world_options){ .game_version = 6 });
    const char *const rotations[] = { KS_AUTOSAVE, KS_QUICK_SAVE };
    for (int i = 0; i < 10; i++)
        MUST(ks_slot_save(slots, rotations[i % 2], i < 2 ? later : earlier, NULL, NULL));
    MUST_READ(names(), "quicksave-2|autosave-2|autosave-4|autosave-3|quicksave|autosave-1");
    cr_assert(info_of("autosave-1")->game_version == 7 && info_of("quicksave")->game_version == 7);
    ks_world_free(earlier);
    ks_world_free(later);
}

TEST_IN_MEMORY(rotation, takes_no_copy_of_data)
{
    put(KS_QUICK_SAVE, "game");
    PUT("settings", "loud", .data = true);
    MUST_BE(ks_slot_copy(slots, "settings", 0, KS_QUICK_SAVE, &failure), KS_ERROR_ARGUMENT);
    MUST_READ(get(KS_QUICK_SAVE), "game");
}
