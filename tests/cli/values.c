/* get and set. */
#include "cli/harm.h"
#include "cli/shell.h"

SHELL_SUITE(get);
SHELL_SUITE(set);

Test(get, prints_a_value_bare)
{
    prints("for field in gold awake seed position.x title mood traits think weapon; do "
           "keepsake get a.ks Player.$field; done",
           "5\ntrue\n18446744073709551615\n1.5\nSir "
           "Robin\nAFRAID\nBRAVE|SWIFT\nwander\nPlayer.Sword\n");
}

Test(get, prints_a_whole_object_on_one_line)
{
    prints("keepsake get a.ks Player.Sword", "ammo=1;wielder=Player;\n");
}

Test(get, reaches_elements_arms_and_keys)
{
    prints("for way in 'scores[2]' order.int 'prices{\"salt\"}' 'prices[0].key'; do "
           "keepsake get a.ks \"Player.$way\"; done",
           "30\n7\n9\niron\n");
}

Test(get, goes_through_references)
{
    prints("keepsake get a.ks 'Player.weapon.wielder.bag[1].ammo'", "20\n");
}

Test(get, says_when_a_reference_on_the_way_is_null)
{
    refuses("keepsake get a.ks Map.Orc.weapon.ammo",
            "Map.Orc.weapon (ref<Weapon>) points to no object in this save, so it has no member "
            "\"ammo\"");
}

Test(get, prefers_a_field_to_the_inner_object_of_that_name)
{
    prints("keepsake get a.ks Player.pouch", "{coins=2;}\n");
}

Test(get, takes_the_inner_object_if_only_it_fits)
{
    prints("keepsake get a.ks Player.pouch.gems", "4\n");
}

Test(get, refuses_a_path_that_fits_both_ways)
{
    refuses("keepsake get a.ks Player.pouch.coins",
            "Player.pouch.coins is both an inner object's field and a field's: write "
            "Player.pouch..coins or Player..pouch.coins");
}

Test(get, a_doubled_dot_ends_the_object)
{
    prints("keepsake get a.ks Player.pouch..coins && keepsake get a.ks Player..pouch.coins",
           "30\n2\n");
}

Test(get, suggests_the_nearest_field)
{
    refuses("keepsake get a.ks Player.postion.x", "Player (Character) has no field or inner object "
                                                  "\"postion\": did you mean Player.position.x?");
}

Test(get, suggests_the_right_letter_case)
{
    refuses("keepsake get a.ks player.gold",
            "a.ks has no object \"player\": did you mean Player.gold?");
}

Test(get, refuses_a_missing_element_or_key)
{
    refuses("keepsake get a.ks 'Player.bag[2]'", "Player.bag[2]: past the end: its count is 2");
    refuses("keepsake get a.ks 'Player.prices{\"tin\"}'",
            "Player.prices (map<string,i32>) has no entry {\"tin\"}");
}

Test(get, refuses_an_empty_name)
{
    refuses("keepsake get a.ks ''", "\"\" is not a path: a name in it is empty");
    refuses("keepsake get a.ks Player.", "\"Player.\" is not a path: a name in it is empty");
}

Test(get, prints_json)
{
    prints("keepsake get --json a.ks Player.title && keepsake get --json a.ks Player.scores",
           "\"Sir Robin\"\n[10, 20, 30]\n");
}

Test(get, escapes_controls_unless_asked_for_raw_bytes)
{
    prints("keepsake set a.ks $'Player.title=a\\e\\tb' && keepsake get a.ks Player.title && "
           "keepsake get --raw a.ks Player.title",
           "a\\x1B\\x09b\na\x1b\tb");
}

Test(get, escapes_controls_on_a_terminal_even_when_raw)
{
    succeeds("keepsake set a.ks $'Player.title=a\\eb'");
    cr_assert_str_eq(shell_on_terminal("keepsake get --raw a.ks Player.title").out, "a\\x1Bb\r\n");
}

Test(get, reads_no_block_but_the_one_it_needs)
{
    succeeds("quest crowd c.ks");
    const ksi_section others[] = { block_of("c.ks", "Level", 0), block_of("c.ks", "Character", 0),
                                   block_of("c.ks", "Pouch", 0), block_of("c.ks", "Weapon", 0),
                                   block_of("c.ks", "Weapon", 2) };
    for (size_t i = 0; i < KSI_COUNT_OF(others); i++)
        flip_byte("c.ks", others[i].offset);
    prints("keepsake get c.ks Map.Pike5000.ammo", "5000\n");
}

Test(set, gives_the_bytes_that_the_game_would_have_saved)
{
    succeeds("keepsake set a.ks Player.gold=7 && quest richer b.ks && cmp a.ks b.ks");
}

Test(set, changes_every_kind_of_field)
{
    succeeds(
        "cp a.ks b.ks && keepsake set b.ks Player.awake=FALSE Player.position.y=1e3 "
        "'Player.title=x=y; z' Player.mood=angry 'Player.traits=CURSED|BRAVE' Player.think=guard "
        "Player.weapon=Map.Bow 'Player.bag=[]' 'Player.scores[0]=-1' 'Player.prices{\"iron\"}=4' "
        "&& quest load b.ks c.ks");
    expect("keepsake diff a.ks c.ks", 1,
           "Player.awake: true -> false\nPlayer.position.y: 0 -> 1000\n"
           "Player.title: \"Sir Robin\" -> \"x=y; z\"\nPlayer.mood: AFRAID -> ANGRY\n"
           "Player.traits: BRAVE|SWIFT -> BRAVE|CURSED\nPlayer.think: wander -> guard\n"
           "Player.weapon: Player.Sword -> Map.Bow\nPlayer.bag[0]: Player.Sword -> (absent)\n"
           "Player.bag[1]: Map.Bow -> (absent)\nPlayer.scores[0]: 10 -> -1\n"
           "Player.prices{\"iron\"}: 3 -> 4\n",
           "");
}

Test(set, keeps_the_encoding_and_the_metadata_whatever_the_extension)
{
    succeeds("quest richer b.ks && for to in txt json msgpack; do keepsake convert -t $to a.ks "
             "slot.ks && "
             "keepsake set slot.ks Player.gold=7 && keepsake convert -t $to b.ks - | cmp - slot.ks "
             "|| echo $to; done");
}

Test(set, takes_spaces_around_the_sign)
{
    prints("keepsake set a.ks 'Player.title = Bob' && keepsake get a.ks Player.title", "Bob\n");
}

Test(set, takes_a_name_with_a_sign_in_it)
{
    prints(
        "quest odd o.ks && keepsake set o.ks 'a\\.b=c.ammo=9' && keepsake get o.ks 'a\\.b=c.ammo'",
        "9\n");
}

Test(set, filters_a_pipe)
{
    prints("keepsake set - Player.gold=7 <a.ks | keepsake get - Player.gold", "7\n");
}

Test(set, writes_elsewhere_on_request)
{
    prints("keepsake set a.ks Player.gold=7 -o b.txt && keepsake get a.ks Player.gold && grep -c "
           "^gold=7 b.txt",
           "5\n1\n");
}

static void refuses_and_keeps(const char *command, const char *message)
{
    succeeds("cp a.ks before");
    refuses(command, message);
    prints("cmp a.ks before && ls -A", "a.ks\nbefore\n");
}

Test(set, changes_nothing_if_one_value_does_not_fit)
{
    refuses_and_keeps("keepsake set a.ks Player.gold=7 Player.health=300",
                      "Player.health: 300 does not fit u8");
}

Test(set, refuses_text_for_a_number)
{
    refuses_and_keeps("keepsake set a.ks Player.gold=lots",
                      "Player.gold: expected a number, found \"lots\"");
}

Test(set, suggests_the_nearest_enumerator)
{
    refuses_and_keeps("keepsake set a.ks Player.mood=ANGY",
                      "Player.mood: Mood has no enumerator \"ANGY\": did you mean ANGRY?");
}

Test(set, suggests_the_nearest_target)
{
    refuses_and_keeps("keepsake set a.ks Player.weapon=Map.Bwo",
                      "Map has no object \"Bwo\": did you mean Map.Bow?");
}

Test(set, refuses_a_target_of_another_type)
{
    refuses_and_keeps("keepsake set a.ks Player.weapon=Map.Orc",
                      "Player.weapon: it points to type Weapon, not Character");
    refuses_and_keeps("keepsake set a.ks 'Player.bag=[Map.Bow, Map]'",
                      "Player.bag: it points to type Weapon, not Level");
}

Test(set, needs_a_field_and_a_value)
{
    refuses_and_keeps("keepsake set a.ks Player=1", "Player is an object: name one of its fields");
    refuses_and_keeps("keepsake set a.ks Player.gold",
                      "\"Player.gold\" gives no value: write PATH.field=VALUE");
}

Test(set, keeps_the_file_if_the_write_fails)
{
    succeeds("quest crowd a.ks && keepsake convert -t txt a.ks a.ks");
    refuses_and_keeps("ulimit -f 8 && LLVM_PROFILE_FILE=/dev/null keepsake set a.ks Player.gold=7",
                      "cannot write \"a.ks\": File too large");
}

Test(set, does_not_lose_comments_unasked)
{
    succeeds("keepsake convert -t txt a.ks a.ks && echo '# a note' >>a.ks");
    refuses_and_keeps(
        "keepsake set a.ks Player.gold=7",
        "a.ks has comments, which would be lost: edit it by hand, or allow that with -o a.ks");
    prints("keepsake set a.ks Player.gold=7 -o a.ks && grep -c ^gold=7 a.ks", "1\n");
}

Test(set, takes_no_string_for_a_comment)
{
    succeeds("keepsake set a.ks 'Player.title=a \" # // b' -o b.txt && keepsake set b.txt "
             "Player.gold=7");
}

Test(set, does_not_pass_damage_on)
{
    ksi_section block = block_of("a.ks", "Pouch", 0);
    flip_byte("a.ks", block.offset);
    refuses_and_keeps(
        "keepsake set a.ks Player.gold=7",
        text("a.ks: the save is damaged: the DATA section at byte %u does not match its hash",
             (unsigned)start_of(block)));
}
