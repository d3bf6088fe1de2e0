/* What the host has outside the world: assets, and an arena. */
#include "fixture.h"

#include <stdalign.h>
#include <string.h>

TestSuite(outside, .fini = fixture_close);

typedef struct library {
    Sound sounds[3];
    char asked[64]; /* the type and the name of each question */
} library;

static void record(library *self, const ks_type *type, const char *name)
{
    append_word(self->asked, sizeof self->asked, type ? type->name : "any");
    append_word(self->asked, sizeof self->asked, name);
}

static const char *identify(void *context, const void *address, const ks_type *type)
{
    library *self = context;
    for (const Sound *sound = self->sounds; sound < self->sounds + 3; sound++) {
        if (address == sound) {
            record(self, type, sound->name);
            return sound->name;
        }
    }
    return NULL;
}

static void *find_sound(void *context, const char *name, const ks_type *type)
{
    library *self = context;
    record(self, type, name);
    for (Sound *sound = self->sounds; sound < self->sounds + 3 && sound->name; sound++) {
        if (strcmp(sound->name, name) == 0)
            return sound;
    }
    return NULL;
}

static library old_sounds = { .sounds = { { "moo" }, { "a/b.wav" } } };
static library new_sounds = { .sounds = { { "added" }, { "a/b.wav" }, { "moo" } } };

static ks_world *open_library(library *sounds)
{
    return open_host((ks_host){ .context = sounds, .identify = identify, .find = find_sound });
}

static void save_speaker(Speaker speaker)
{
    ks_world *world = open_library(&old_sounds);
    *(Speaker *)spawn(world, KS_TYPE_OF(Speaker), NULL, "speaker") = speaker;
    assert_ok(world, try_save(world, NULL));
}

Test(outside, an_asset_goes_by_the_name_and_type_that_the_host_is_asked_for)
{
    save_speaker((Speaker){ .sound = &old_sounds.sounds[1] });
    ks_world *world = open_library(&new_sounds);
    load(world);
    cr_assert_eq(((Speaker *)find(world, "speaker"))->sound, &new_sounds.sounds[1]);
    cr_assert_str_eq(old_sounds.asked, "Sound a/b.wav");
    cr_assert_str_eq(new_sounds.asked, "Sound a/b.wav");
}

Test(outside, a_void_pointer_is_asked_about_with_no_type)
{
    save_speaker((Speaker){ .anything = &old_sounds.sounds[0] });
    ks_world *world = open_library(&new_sounds);
    load(world);
    cr_assert_eq(((Speaker *)find(world, "speaker"))->anything, &new_sounds.sounds[2]);
    cr_assert_str_eq(old_sounds.asked, "any moo");
    cr_assert_str_eq(new_sounds.asked, "any moo");
}

Test(outside, an_asset_is_not_confused_with_an_object_of_the_same_name)
{
    ks_world *world = open_library(&old_sounds);
    Speaker *speaker = spawn(world, KS_TYPE_OF(Speaker), NULL, "speaker");
    speaker->anything = &old_sounds.sounds[0];
    speaker->crate = spawn(world, KS_TYPE_OF(Crate), NULL, "moo");
    save(world);
    world = open_library(&new_sounds);
    load(world);
    speaker = find(world, "speaker");
    cr_assert_eq(speaker->anything, &new_sounds.sounds[2]);
    cr_assert_eq(speaker->crate, find(world, "moo"));
}

Test(outside, an_asset_that_the_host_cannot_name_is_reported)
{
    save_speaker((Speaker){ .sound = &new_sounds.sounds[0] });
    assert_only_note(KS_NOTE_UNRESOLVED, "speaker.sound");
}

Test(outside, a_missing_asset_reads_null_and_returns_when_the_asset_does)
{
    static library silence;
    save_speaker((Speaker){ .sound = &old_sounds.sounds[0] });
    ks_world *world = open_library(&silence);
    assert_ok(world, try_load(world, NULL));
    assert_only_note(KS_NOTE_UNRESOLVED, "speaker.sound");
    cr_assert_null(((Speaker *)find(world, "speaker"))->sound);
    assert_ok(world, try_save(world, NULL));
    world = open_library(&new_sounds);
    load(world);
    cr_assert_eq(((Speaker *)find(world, "speaker"))->sound, &new_sounds.sounds[2]);
}

Test(outside, sounds_and_think_functions_added_ahead_of_the_old_ones_change_nothing)
{
    static ks_symbol symbols[2];
    static ks_schema old_schema, new_schema;
    cr_assert_eq(things_schema.symbol_count, 2);
    size_t flee = strcmp(things_schema.symbols[0].name, "actor_flee") != 0;
    symbols[0] = things_schema.symbols[1 - flee];
    symbols[1] = things_schema.symbols[flee];
    old_schema = new_schema = things_schema;
    old_schema.symbols = &symbols[1];
    old_schema.symbol_count = 1;
    new_schema.symbols = symbols;

    ks_world_options options = { .host = { &old_sounds, .identify = identify,
                                           .find = find_sound } };
    ks_world *world = open_schema(&old_schema, &options);
    ((Actor *)spawn(world, KS_TYPE_OF(Actor), NULL, "cow"))->think = actor_flee;
    ((Speaker *)spawn(world, KS_TYPE_OF(Speaker), NULL, "voice"))->sound = &old_sounds.sounds[0];
    save(world);

    options.host.context = &new_sounds;
    world = open_schema(&new_schema, &options);
    load(world);
    cr_assert_eq(((Actor *)find(world, "cow"))->think, actor_flee);
    cr_assert_str_eq(((Speaker *)find(world, "voice"))->sound->name, "moo");
    assert_objects(world, "cow voice");
}

static alignas(double) char arena[64];
static size_t arena_size = sizeof arena, arena_used;

static void *allocate(void *context, size_t size, size_t alignment)
{
    (void)context;
    size_t start = (arena_used + alignment - 1) / alignment * alignment;
    if (start + size > arena_size)
        return NULL;
    arena_used = start + size;
    return arena + start;
}

static bool is_in_arena(const void *memory)
{
    return (uintptr_t)memory - (uintptr_t)arena < arena_used;
}

static void save_sign(void)
{
    static double marks[] = { 1.5, 2.5 };
    ks_world *world = open_world();
    *(Sign *)spawn(world, KS_TYPE_OF(Sign), NULL, "sign") =
        (Sign){ "Exit", marks, 2, copy_of("owned") };
    save(world);
}

Test(outside, only_memory_that_no_field_owns_comes_from_the_arena)
{
    save_sign();
    ks_world *world = open_host((ks_host){ .allocate = allocate });
    load(world);
    const Sign *sign = find(world, "sign");
    cr_assert_str_eq(sign->text, "Exit");
    cr_assert_eq(sign->marks[1], 2.5);
    cr_assert(is_in_arena(sign->text));
    cr_assert(is_in_arena(sign->marks));
    cr_assert_not(is_in_arena(sign->note));
}

Test(outside, a_full_arena_fails_the_load)
{
    save_sign();
    arena_size = 8;
    ks_world *world = open_host((ks_host){ .allocate = allocate });
    cr_assert_eq(try_load(world, NULL), KS_ERROR_MEMORY, "%s", report.error.message);
    assert_objects(world, "");
}

Test(outside, without_an_arena_such_memory_outlives_its_object)
{
    save_sign();
    ks_world *world = open_world();
    load(world);
    Sign *sign = find(world, "sign");
    const char *text = sign->text;
    assert_ok(world, ks_destroy(world, sign));
    load(world);
    cr_assert_str_eq(text, "Exit");
}

Test(outside, a_sliced_save_names_an_asset_before_the_game_lets_go_of_it)
{
    const ks_world_options options = { .host = { .context = &old_sounds, .identify = identify },
                                       .tracking = KS_TRACK_TOUCH };
    ks_world *world = open_schema(&things_schema, &options);
    Speaker *speaker = spawn(world, KS_TYPE_OF(Speaker), NULL, "speaker");
    speaker->sound = &old_sounds.sounds[0];
    Mould *mould = spawn(world, KS_TYPE_OF(Mould), NULL, "mould");
    mould->pattern = (void *)&old_sounds.sounds[1];
    ks_task *task = ks_save_memory_begin(world, &saved, NULL);
    ks_touch(world, speaker);
    ks_touch(world, mould);
    cr_assert_str_eq(old_sounds.asked, "Sound moo Crate a/b.wav");
    speaker->sound = NULL;
    old_sounds.sounds[0].name = "added";
    assert_ok(world, ks_task_end(task, NULL));

    world = open_library(&new_sounds);
    load(world);
    cr_assert_str_eq(((Speaker *)find(world, "speaker"))->sound->name, "moo");
}
