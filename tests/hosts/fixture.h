/* Worlds and one save that last until the test ends. Suites set `.fini = fixture_close`. */
#ifndef TESTS_HOSTS_FIXTURE_H
#define TESTS_HOSTS_FIXTURE_H

#include "things.h"
#include "things.ks.h"

#include <criterion/criterion.h>
#include <keepsake/keepsake.h>

extern ks_buffer saved;
extern ks_report report; /* of the latest save or load */

ks_world *open_schema(const ks_schema *schema, const ks_world_options *options);
ks_world *open_host(ks_host host);
ks_world *open_world(void);
/* Frees a world before the test ends. */
void close_world(ks_world *world);
void fixture_close(void);

ks_status try_save(ks_world *world, const ks_save_options *options);
ks_status try_load(ks_world *world, const ks_load_options *options);

#define assert_ok(world, status) cr_assert_eq(status, KS_OK, "%s", ks_world_error(world)->message)

/* They must succeed, with no notes. */
void save(ks_world *world);
void load(ks_world *world);

/* Saves the world, then what `change` does to it as a delta, and loads the chain into `loaded`. */
void carry_change(ks_world *world, void (*change)(ks_world *world), ks_world *loaded);

void *spawn(ks_world *world, const ks_type *type, void *outer, const char *name);
/* It must exist. */
void *find(ks_world *world, const char *path);

void assert_error(const ks_world *world, ks_status status, const char *words);
void assert_only_note(ks_note_kind kind, const char *path);
/* `paths` lists every object, in order, with spaces between. */
void assert_objects(ks_world *world, const char *paths);

char *copy_of(const char *text);
/* Appends `word` to a list with spaces between. */
void append_word(char *list, size_t capacity, const char *word);

#endif
