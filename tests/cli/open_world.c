/* Chains and stored partitions, from the samples of the encodings. */
#include "cli/harm.h"
#include "cli/shell.h"

#include <keepsake/slots.h>
#include <keepsake/store.h>

#include <stdio.h>
#include <string.h>

#define IDENTITY(file) "$(keepsake info " file " | awk '$1 == \"identity\" { print $2 }')"

/* w.ks is a world with two stored partitions, d.ks a delta of it, and e.ks an empty one of that. */
static void enter(void)
{
    shell_enter();
    succeeds("keepsake convert '" SAMPLE_FOLDER "/open_world.txt' w.ks && "
             "sed s/0123456789abcdef/" IDENTITY(
                 "w.ks") "/ '" SAMPLE_FOLDER "/delta.txt' | "
                         "keepsake convert - d.ks && "
                         "echo \"keepsake=1;scope=delta;move_count=3;base=" IDENTITY(
                             "d.ks") "\n[end]\" | "
                                     "keepsake convert - e.ks");
}

static void harm_partition(unsigned index, uint64_t distance)
{
    flip_byte("w.ks", section_of("w.ks", KSI_TAG_PARTITION, index).offset + distance);
}

TestSuite(partitions, .init = enter, .fini = shell_leave);
TestSuite(chains, .init = enter, .fini = shell_leave);

Test(partitions, ls_shows_them_in_the_tree)
{
    prints("keepsake ls w.ks", "Map  Cell (placed)\n"
                               "  Town  Cell (placed)\n"
                               "    Hero  Unit\n"
                               "  Cave  Cell (placed) (stored partition)\n"
                               "    Troll  Unit\n"
                               "  Wood  Unit (stored partition)\n");
    prints("keepsake ls --json w.ks Map.Cave.Troll",
           "[\n{\"path\":\"Map.Cave.Troll\",\"type\":\"Unit\",\"role\":\"spawned\",\"partition\":"
           "\"Map.Cave\"}\n]\n");
}

Test(partitions, dump_gives_their_own_fields_and_the_paths_of_today)
{
    prints(
        "keepsake dump w.ks Map.Cave.Troll",
        "[spawned Map.Cave.Troll type=Unit]\ngold=200;\nfriend=Map.Town.Hero;\nname=\"Grum\";\n");
}

Test(partitions, get_reaches_in_and_out_and_suggests)
{
    prints("keepsake get w.ks Map.Wood.gold && keepsake get w.ks Map.Town.Hero.friend.name && "
           "keepsake get w.ks Map.Cave.Troll.friend.gold",
           "7\nGrum\n5\n");
    refuses("keepsake get w.ks Map.Wod.gold",
            "Map (Cell) has no field or inner object \"Wod\": did you mean Map.Wood.gold?");
}

Test(partitions, refs_finds_referrers_on_both_sides)
{
    prints("keepsake refs w.ks Map.Town.Hero && keepsake refs w.ks Map.Cave.Troll && keepsake refs "
           "w.ks wind.wav",
           "Map.Cave.Troll.friend\nMap.Town.Hero.friend\nMap.Wood.friend\n");
}

Test(partitions, set_changes_only_what_it_is_asked_to)
{
    expect("keepsake set w.ks -o x.ks Map.Cave.Troll.gold=9 Map.Cave.Troll.friend=Map.Wood "
           "Map.Town.Hero.friend=Map.Wood && keepsake diff w.ks x.ks",
           1,
           "Map.Town.Hero.friend: Map.Cave.Troll -> Map.Wood\n"
           "Map.Cave.Troll.gold: 200 -> 9\n"
           "Map.Cave.Troll.friend: Map.Town.Hero -> Map.Wood\n",
           "");
    prints("keepsake convert x.ks -t txt - | grep -E '^.(partition|spawned)|^game_version'",
           "game_version=2;\n[spawned Map.Town.Hero type=Unit]\n"
           "[partition Map.Cave]\ngame_version=1;\n[spawned Map.Cave.Troll type=Unit]\n"
           "[partition Map.Wood]\ngame_version=2;\n[spawned Map.Wood type=Unit]\n");
}

Test(partitions, set_checks_against_the_schema_of_the_partition)
{
    refuses("cp w.ks x.ks; keepsake set w.ks Map.Wood.gold=300 Map.Cave.Troll.gold=300",
            "Map.Cave.Troll.gold: 300 does not fit u8");
    succeeds("cmp w.ks x.ks");
}

Test(partitions, diff_sees_what_one_has_destroyed)
{
    expect("keepsake convert w.ks -t txt - | sed s/Cave.Door/Cave.Gate/ | keepsake diff w.ks -", 1,
           "Map.Cave.Door (destroyed): true -> false\nMap.Cave.Gate (destroyed): false -> true\n",
           "");
}

Test(partitions, info_lists_them_with_the_rest_of_the_manifest)
{
    prints("keepsake info w.ks | sed -n '/^Stored/,/^Bytes/p' | sed 's/[0-9]* bytes/N/'",
           "Stored partitions\n  Map.Cave  N\n  Map.Wood  N\n"
           "Loaded partitions\n  Map.Town\n"
           "Destroyed objects\n  Map.Rock\n  Map.Tree #2\n"
           "Moves that stored partitions may have missed\n  Map.Hero  Map.Town.Hero\nBytes\n");
    prints("keepsake info w.ks | grep -c '(stored partitions)$'", "1\n");
}

Test(partitions, view_holds_their_values)
{
    prints("keepsake view w.ks -o w.html && grep -Eo 'Grum|\"objects\":6' w.html",
           "Grum\n\"objects\":6\n");
}

Test(partitions, verify_counts_them)
{
    prints("keepsake verify w.ks",
           "w.ks is whole: 3 objects in 2 blocks, and 2 stored partitions.\n");
}

Test(partitions, verify_names_a_damaged_one_even_if_its_path_was_hit)
{
    uint64_t start = start_of(section_of("w.ks", KSI_TAG_PARTITION, 0));
    const uint64_t distances[] = { 3, 200 };
    for (size_t i = 0; i < 2; i++) {
        harm_partition(0, distances[i]);
        expect("keepsake verify w.ks", 1,
               text("The partition Map.Cave does not match its hash, at byte %llu. It is lost, so "
                    "the game will find it as the map has it.\n"
                    "w.ks is damaged: keepsake salvage can keep 2 intact blocks, and 1 stored "
                    "partition.\n",
                    (unsigned long long)start),
               "");
        succeeds("keepsake convert '" SAMPLE_FOLDER "/open_world.txt' w.ks");
    }
}

Test(partitions, salvage_keeps_the_intact_ones)
{
    harm_partition(0, 200);
    prints(
        "keepsake salvage w.ks x.ks | tail -n 3 && keepsake get x.ks Map.Wood.gold",
        "Objects kept intact: 3\nStored partitions kept intact: 1\nStored partitions lost: 1\n7\n");
}

Test(partitions, salvage_does_not_take_the_sections_of_one_for_those_of_the_world)
{
    ksi_section cave = section_of("w.ks", KSI_TAG_PARTITION, 0);
    flip_byte("w.ks", start_of(cave));
    flip_byte("w.ks", cave.offset + strlen(".Map.Cave") + 24);
    prints("keepsake salvage w.ks x.ks",
           text("The file has no section header where one is due, at byte %llu.\n"
                "Objects kept intact: 3\nStored partitions kept intact: 1\n",
                (unsigned long long)start_of(cave)));
}

Test(partitions, salvage_of_a_whole_file_gives_the_same_bytes)
{
    succeeds("for f in w.ks d.ks; do keepsake salvage $f - 2>/dev/null | cmp - $f || exit; done");
}

Test(chains, every_verb_that_reads_takes_one)
{
    prints("keepsake get w.ks --delta d.ks --delta=e.ks Map.Cave.Troll.friend", "Map.Ada\n");
    prints(
        "keepsake ls -d 2 w.ks --delta d.ks",
        "Map  Cell (placed)\n  Ada  Unit\n  Cat  Unit\n  Cave  Cell (placed) (stored partition)\n");
    prints("keepsake refs --delta d.ks w.ks Map.Ada", "Map.Cat.friend\nMap.Cave.Troll.friend\n");
    prints("keepsake dump w.ks --delta - Map.Cat <d.ks",
           "[spawned Map.Cat type=Unit]\ngold=9;\nfriend=Map.Ada;\n");
    prints("keepsake compat w.ks --delta d.ks w.ks", "Compatible: 0 changes, 0 lossy.\n");
    prints("keepsake view w.ks --delta d.ks -o w.html && grep -o Later w.html", "Later\n");
}

Test(chains, convert_compacts_one_even_onto_its_base)
{
    succeeds("cp w.ks x.ks && keepsake convert x.ks --delta d.ks x.ks && "
             "keepsake diff --all x.ks w.ks --delta d.ks");
    prints("keepsake info x.ks | grep -E 'scope|title'",
           "  title=\"Later\"\n  scope         world\n");
}

Test(chains, diff_gives_each_save_the_deltas_that_follow_it)
{
    expect("keepsake diff w.ks w.ks --delta d.ks", 1,
           "Map.Town: removed Cell (placed)\nMap.Town.Hero: removed Unit\n"
           "Map.Cave.Troll.friend: Map.Town.Hero -> Map.Ada\nMap.Wood: removed Unit\n"
           "Map.Ada: added Unit\nMap.Cat: added Unit\nMap.Town (destroyed): false -> true\n",
           "");
    succeeds("keepsake diff w.ks --delta d.ks w.ks --delta d.ks --delta e.ks");
}

Test(chains, info_gives_the_identity_that_the_next_delta_names)
{
    succeeds("test " IDENTITY("w.ks --delta d.ks") " = " IDENTITY("d.ks"));
    prints("keepsake info w.ks --delta d.ks | grep -E 'title|deltas|^Bytes'",
           "  title=\"Later\"\n  deltas        1\nBytes, as one whole archive\n");
}

Test(chains, a_delta_can_be_looked_at_alone)
{
    prints("keepsake ls d.ks 2>warning", "Map  (link)\n  Cat  Unit\n  Ada  (link)\n");
    prints("grep -c 'this is a delta' warning", "1\n");
    prints(
        "keepsake verify d.ks | sed s/" IDENTITY("w.ks") "/W/",
        "d.ks is whole: 1 object in 1 block. It is a delta, which loads only after its base, W.\n");
    prints("keepsake info d.ks | sed s/" IDENTITY("w.ks") "/W/ | sed -n '/^  base/,/^Partitions/p'",
           "  base          W\nEdits\n  move  Map.Town.Hero  Map.Ada\n  remove  Map.Town\n"
           "  forget  Map.Wood\n  precede  Map.Ada  Map.Cat\nPartitions that were loaded or "
           "unloaded\n");
    prints("keepsake info --json d.ks | sed -n 2,3p",
           "{\"edit\":\"move\",\"path\":\"Map.Town.Hero\",\"other\":\"Map.Ada\"},\n{\"edit\":"
           "\"remove\",\"path\":\"Map.Town\"},\n");
}

Test(chains, set_needs_a_file_for_the_whole_save)
{
    refuses("keepsake set w.ks --delta d.ks Map.Ada.gold=1",
            "a chain cannot be changed in place: use --output, which writes it as one whole save");
    prints(
        "keepsake set w.ks --delta d.ks Map.Ada.gold=1 -o x.ks && keepsake get x.ks Map.Ada.gold",
        "1\n");
}

Test(chains, a_missing_link_is_named)
{
    expect("keepsake ls w.ks --delta e.ks 2>&1 | sed \"s/" IDENTITY("w.ks") "/W/; s/" IDENTITY(
               "d.ks") "/D/\"",
           2,
           "keepsake: e.ks: it builds on D, but it comes after W, which is w.ks: a link is "
           "missing, or belongs to another chain\n",
           "");
}

Test(chains, verify_checks_the_links_and_their_order)
{
    prints("keepsake verify w.ks --delta d.ks --delta e.ks | tail -n 3",
           "d.ks is whole: 1 object in 1 block.\ne.ks is whole: 0 objects in 0 blocks.\nThe chain "
           "is whole.\n");
    expect("keepsake verify w.ks --delta e.ks --delta d.ks | tail -n 1 | cut -d: -f1-3", 1,
           "The chain is broken: e.ks: out of order\n", "");
    prints("keepsake verify --json w.ks --delta d.ks | sed s/" IDENTITY("w.ks") "/W/",
           "{\"links\":[\n{\"whole\":true,\"damage\":[]},\n{\"whole\":true,\"damage\":[],\"base\":"
           "\"W\"}\n],"
           "\"whole\":true}\n");
    flip_byte("d.ks", block_of("d.ks", "Unit", 0).offset);
    expect("keepsake verify -q w.ks --delta d.ks", 1, "", "");
}

Test(chains, an_entry_of_a_slot_is_exported_with_its_deltas_applied)
{
    succeeds("keepsake slots saves import w.ks S");
    char delta[4096];
    FILE *file = fopen("d.ks", "rb");
    cr_assert(file);
    size_t size = fread(delta, 1, sizeof delta, file);
    fclose(file);
    ks_store *store = ks_store_open_folder("saves", NULL, NULL);
    ks_slots *slots = ks_slots_new(store, NULL, NULL);
    cr_assert_eq(ks_slot_write(slots, "S", delta, size, NULL, NULL), KS_OK);
    ks_slots_free(slots);
    ks_store_close(store);
    prints("keepsake slots saves export S --entry world - | keepsake get - Map.Cat.gold", "9\n");
}
