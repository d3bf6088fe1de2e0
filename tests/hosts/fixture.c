#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WORLDS = 4
};

ks_buffer saved;
ks_report report;
static ks_world *worlds[MAX_WORLDS];

ks_world *open_schema(const ks_schema *schema, const ks_world_options *options)
{
    size_t i = 0;
    while (worlds[i])
        cr_assert_lt(++i, MAX_WORLDS);
    ks_error error;
    ks_world_options asked = options ? *options : (ks_world_options){ 0 };
    asked.error = &error;
    worlds[i] = ks_world_new(schema, &asked);
    cr_assert_not_null(worlds[i], "%s", error.message);
    return worlds[i];
}

ks_world *open_host(ks_host host)
{
    return open_schema(&things_schema, &(ks_world_options){ .host = host });
}

ks_world *open_world(void)
{
    return open_schema(&things_schema, NULL);
}

void close_world(ks_world *world)
{
    for (size_t i = 0; i < MAX_WORLDS; i++) {
        if (worlds[i] == world)
            worlds[i] = NULL;
    }
    ks_world_free(world);
}

void fixture_close(void)
{
    for (size_t i = 0; i < MAX_WORLDS; i++)
        close_world(worlds[i]);
    ks_buffer_free(&saved);
    ks_report_free(&report);
}

ks_status try_save(ks_world *world, const ks_save_options *options)
{
    ks_report_free(&report);
    return ks_save_memory(world, &saved, options, &report);
}

ks_status try_load(ks_world *world, const ks_load_options *options)
{
    ks_report_free(&report);
    return ks_load_memory(world, saved.data, saved.size, options, &report);
}

void save(ks_world *world)
{
    assert_ok(world, try_save(world, NULL));
    cr_assert_eq(report.note_count, 0, "%s", report.notes[0].message);
}

void load(ks_world *world)
{
    assert_ok(world, try_load(world, NULL));
    cr_assert_eq(report.note_count, 0, "%s", report.notes[0].message);
}

void *spawn(ks_world *world, const ks_type *type, void *outer, const char *name)
{
    void *object = ks_spawn(world, type, outer, name);
    cr_assert_not_null(object, "%s", ks_world_error(world)->message);
    return object;
}

void *find(ks_world *world, const char *path)
{
    void *object = ks_find(world, path);
    cr_assert_not_null(object, "there is no %s", path);
    return object;
}

void assert_error(const ks_world *world, ks_status status, const char *words)
{
    const ks_error *error = ks_world_error(world);
    cr_assert_eq(error->status, status, "%s", error->message);
    cr_assert_not_null(strstr(error->message, words), "%s", error->message);
}

void assert_only_note(ks_note_kind kind, const char *path)
{
    cr_assert_eq(report.note_count, 1, "%zu notes", report.note_count);
    cr_assert_eq(report.notes[0].kind, kind, "%s", report.notes[0].message);
    cr_assert_eq(report.notes[0].count, 1);
    cr_assert_str_eq(report.notes[0].paths[0], path);
}

void assert_objects(ks_world *world, const char *paths)
{
    char actual[512] = "";
    for (const void *object = NULL; (object = ks_next(world, object, NULL));) {
        char path[64];
        ks_object_path(world, object, path, sizeof path);
        append_word(actual, sizeof actual, path);
    }
    cr_assert_str_eq(actual, paths, "the objects are \"%s\"", actual);
}

char *copy_of(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void append_word(char *list, size_t capacity, const char *word)
{
    size_t used = strlen(list);
    snprintf(list + used, capacity - used, "%s%s", used ? " " : "", word);
}

void carry_change(ks_world *world, void (*change)(ks_world *world), ks_world *loaded)
{
    const ks_save_options options = { .baseline = ks_baseline_new(world) };
    ks_buffer base = { 0 };
    assert_ok(world, ks_save_memory(world, &base, &options, NULL));
    change(world);
    assert_ok(world, try_save(world, &options));
    const ks_source links[] = { { NULL, base.data, base.size }, { NULL, saved.data, saved.size } };
    assert_ok(loaded, ks_load_chain(loaded, links, 2, NULL, NULL));
    ks_buffer_free(&base);
}
