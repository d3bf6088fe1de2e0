/* verify and salvage. */
#include "cli/harm.h"
#include "cli/shell.h"

SHELL_SUITE(verify);
SHELL_SUITE(salvage);

static unsigned spoil_block(const char *type, unsigned index)
{
    ksi_section block = block_of("a.ks", type, index);
    flip_byte("a.ks", block.offset);
    return (unsigned)start_of(block);
}

Test(verify, passes_a_whole_save)
{
    prints("keepsake verify a.ks && keepsake verify --json - <a.ks",
           "a.ks is whole: 6 objects in 4 blocks.\n{\"whole\":true,\"damage\":[]}\n");
}

Test(verify, names_the_block_its_type_and_its_objects)
{
    unsigned at = spoil_block("Weapon", 0);
    expect("keepsake verify a.ks", 1,
           text("Block 4 does not match its hash, at byte %u. It held 2 objects of type Weapon:\n"
                "  Player.Sword\n  Map.Bow\na.ks is damaged: keepsake salvage can keep 3 intact "
                "blocks.\n",
                at),
           "");
}

Test(verify, prints_json)
{
    unsigned at = spoil_block("Pouch", 0);
    expect("keepsake verify --json a.ks", 1,
           text("{\"whole\":false,\"damage\":[\n{\"part\":\"block\",\"cause\":\"does not match its "
                "hash\","
                "\"offset\":%u,\"block\":2,\"type\":\"Pouch\",\"count\":1,\"objects\":[\"Player."
                "pouch\"]}\n]}\n",
                at),
           "");
}

Test(verify, lists_ten_objects_unless_asked_for_all)
{
    succeeds("quest crowd a.ks");
    spoil_block("Weapon", 1);
    expect("keepsake verify a.ks | sed -n 11,12p; keepsake verify --all a.ks | grep -c Pike", 1,
           "  Map.Pike4103\n  and 4086 more, which --all lists\n4096\n", "");
}

Test(verify, finds_the_sections_after_a_damaged_header)
{
    unsigned at = (unsigned)start_of(block_of("a.ks", "Pouch", 0));
    flip_byte("a.ks", at + 5);
    expect("keepsake verify a.ks", 1,
           text("The file has no section header where one is due, at byte %u.\n"
                "A block is missing. It held 1 object of type Pouch:\n  Player.pouch\n"
                "a.ks is damaged: keepsake salvage can keep 3 intact blocks.\n",
                at),
           "");
}

Test(verify, decodes_a_block_whose_hash_is_right)
{
    ksi_section block = block_of("a.ks", "Pouch", 0);
    block.weight += 4;
    forge_header("a.ks", block);
    expect("keepsake verify a.ks | grep Block", 1,
           text("Block 2 is malformed, at byte %u. It held 1 object of type Pouch:\n",
                (unsigned)start_of(block)),
           "");
}

Test(verify, notices_sections_of_two_saves)
{
    unsigned at = (unsigned)start_of(block_of("a.ks", "Character", 0));
    succeeds(text("keepsake set a.ks Map.time=1.5 Player.gold=6 -o b.ks && "
                  "{ head -c %u a.ks; tail -c +%u b.ks; } >c.ks",
                  at, at + 1));
    expect("keepsake verify c.ks | sed -n '1s/,.*//p'", 1,
           "The file has an end mark that does not belong with its sections\n", "");
}

Test(verify, notices_bytes_after_the_end)
{
    expect("echo >>a.ks && keepsake verify a.ks | sed -n '1s/,.*//p'", 1,
           "The file has other bytes after its end\n", "");
}

Test(verify, an_empty_file_is_damaged)
{
    expect(": >e.ks && keepsake verify e.ks", 1, "The file is empty.\ne.ks is damaged.\n", "");
}

Test(verify, says_where_text_goes_wrong)
{
    expect("keepsake convert -t txt a.ks - | sed 's/^gold=5;/gold=five;/' >b.txt && "
           "keepsake verify b.txt | sed \"s/$(grep -n five b.txt | cut -d: -f1)/N/\"",
           1,
           "line N, column 6: Player.gold: expected a number, found \"five\"\nb.txt is damaged.\n",
           "");
}

Test(salvage, copies_a_whole_save)
{
    prints("keepsake salvage a.ks b.ks && cmp a.ks b.ks", "Objects kept intact: 6\n");
}

Test(salvage, lists_what_was_lost)
{
    unsigned at = spoil_block("Character", 0);
    prints(
        "keepsake salvage a.ks b.ks",
        text("Block 3 does not match its hash, at byte %u. It held 2 objects of type Character:\n"
             "  Player\n  Map.Orc\nObjects kept intact: 4\nKept without values, to load with "
             "defaults: 2\n",
             at));
}

Test(salvage, an_object_without_its_block_loads_with_defaults_and_keeps_its_inners)
{
    spoil_block("Character", 0);
    prints(
        "keepsake salvage a.ks b.ks >/dev/null && keepsake verify -q b.ks && quest load b.ks c.ks "
        "&& "
        "keepsake get c.ks Player.gold && keepsake get c.ks Player.Sword && keepsake info -m b.ks",
        "50\nammo=1;wielder=Player;\nslot=\"Autumn\"\nhours=3\n");
}

Test(salvage, a_placed_object_without_its_block_stays_as_the_map_has_it)
{
    spoil_block("Level", 0);
    expect("keepsake salvage a.ks b.ks | tail -1 && quest load b.ks c.ks && quest village a.ks && "
           "keepsake diff a.ks c.ks",
           1, "Placed ones left as the map has them: 1\nMap.time: 12.5 -> 6\n", "");
}

Test(salvage, drops_objects_on_request)
{
    spoil_block("Weapon", 0);
    prints(
        "keepsake salvage --drop a.ks b.ks | tail -3 && quest load b.ks c.ks && "
        "keepsake get c.ks Player.bag && keepsake ls c.ks Player",
        "Objects kept intact: 4\nDropped: 2\nReferences that will load as null: 3\n[null, null]\n"
        "Player  Character\n  pouch  Pouch\n");
}

Test(salvage, changes_no_object_of_an_intact_block)
{
    succeeds("quest crowd a.ks && cp a.ks whole.ks");
    spoil_block("Weapon", 1);
    expect("keepsake salvage a.ks b.ks >/dev/null && quest load b.ks c.ks && keepsake diff "
           "whole.ks c.ks | "
           "awk 'NR == 1; END { print; print NR }'",
           1, "Map.Pike4094.ammo: 4094 -> 0\nMap.Pike8189.wielder: Player -> null\n8192\n", "");
}

Test(salvage, keeps_the_blocks_before_a_cut)
{
    succeeds("quest crowd a.ks");
    cut_at("a.ks", block_of("a.ks", "Weapon", 2).offset + 1);
    prints("keepsake salvage a.ks b.ks | tail -3 && quest load b.ks c.ks && keepsake get c.ks "
           "Map.Pike8189.ammo",
           "Objects kept intact: 8196\nKept without values, to load with defaults: 1810\n"
           "References that will load as null: 1\n8189\n");
}

Test(salvage, keeps_the_blocks_after_bytes_that_were_dropped)
{
    unsigned at = (unsigned)block_of("a.ks", "Pouch", 0).offset;
    prints(text("{ head -c %u a.ks; tail -c +%u a.ks; } | keepsake salvage - b.ks | tail -2", at,
                at + 3),
           "Objects kept intact: 5\nKept without values, to load with defaults: 1\n");
}

Test(salvage, keeps_objects_whose_names_are_lost)
{
    succeeds("quest crowd a.ks");
    flip_byte("a.ks", section_of("a.ks", KSI_TAG_OBJECTS, 2).offset);
    prints("keepsake salvage a.ks b.ks | tail -3 && quest load b.ks c.ks && keepsake get c.ks "
           "Nameless_1814",
           "Objects kept intact: 8192\nKept under a made-up name: 1814, from Nameless_1\n"
           "References that will load as null: 2\nammo=9999;wielder=Player;\n");
}

Test(salvage, loses_only_the_metadata_with_the_header)
{
    succeeds("cp a.ks whole.ks");
    flip_byte("a.ks", 0);
    prints("keepsake salvage a.ks b.ks && keepsake diff whole.ks b.ks && keepsake info -m b.ks",
           "The header does not match its hash, at byte 0. The metadata is lost.\nObjects kept "
           "intact: 6\n");
}

Test(salvage, keeps_the_root_of_a_subtree)
{
    succeeds("quest subtree a.ks");
    spoil_block("Character", 0);
    prints("keepsake salvage --drop a.ks b.ks >/dev/null && keepsake info b.ks | grep scope && "
           "quest load b.ks c.ks && keepsake get c.ks Player.Sword.wielder",
           "  scope         subtree\nPlayer\n");
}

Test(salvage, can_do_nothing_without_the_schema)
{
    flip_byte("a.ks", section_of("a.ks", KSI_TAG_SCHEMA, 0).offset);
    refuses("keepsake salvage a.ks b.ks", "a.ks: nothing can be salvaged without the index of its "
                                          "types and objects: keepsake verify says more");
    prints("ls", "a.ks\n");
}

Test(salvage, never_writes_over_the_damaged_file)
{
    refuses("ln -s a.ks b.ks && keepsake salvage a.ks b.ks",
            "writing b.ks would destroy the save that is being read: name another file");
}

Test(salvage, reports_on_standard_error_when_the_save_goes_to_a_pipe)
{
    expect(
        "keepsake salvage --json a.ks - | cmp - a.ks", 0, "",
        "{\"intact\":6,\"defaulted\":0,\"unsaved\":0,\"nameless\":0,\"vanished\":0,\"dropped\":0,"
        "\"lost_references\":0,\"partitions\":0,\"lost_partitions\":0,\"damage\":[]}\n");
}
