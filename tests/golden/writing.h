/* What the parts of golden-write share. Any failure ends the program. */
#ifndef TESTS_GOLDEN_WRITING_H
#define TESTS_GOLDEN_WRITING_H

#include <keepsake/keepsake.h>

#include <stdio.h>
#include <stdlib.h>

/* Each writes what the test file of that name reads. */
void write_features(void);
void write_menu(void);
void write_stores(void);

static inline void require(bool is_done, const char *step)
{
    if (!is_done) {
        fprintf(stderr, "failed: %s\n", step);
        exit(EXIT_FAILURE); /* NOLINT(concurrency-mt-unsafe): there is one thread */
    }
}

#define MUST(call) require((call) == KS_OK, #call)

static inline ks_world *new_world(const ks_schema *schema)
{
    ks_world *world = ks_world_new(schema, NULL);
    require(world, "ks_world_new");
    return world;
}

static inline void *spawn(ks_world *world, const ks_type *type, void *outer, const char *name)
{
    void *object = ks_spawn(world, type, outer, name);
    require(object, type->name);
    return object;
}

static inline int64_t fixed_time(void *context)
{
    (void)context;
    return 1700000000000;
}

#endif
