/* A game of small types, for the files that each show one feature. It stays as it is. */
#ifndef TESTS_GOLDEN_CAMP_H
#define TESTS_GOLDEN_CAMP_H

#include <keepsake/keepsake.h>

/* Each is a little more than one section or one page holds. */
enum {
    POST_COUNT = 4100,
    STEP_COUNT = 4100,
    TILE_COUNT = 2050
};

typedef struct KS_TYPE(all) Lantern {
    int32_t fuel KS(was(oil));
    int32_t wick KS(default(5));
    char maker[8] KS(default("nobody"));
    int16_t dents[5];
} Lantern;

typedef struct KS_TYPE(all) Post {
    uint32_t number;
    struct Post *next;
    uint32_t *mark KS(interior);
} Post;

typedef struct Step {
    uint32_t number;
    char sign[8];
} Step;

/* Its 17 lanes are the fewest that halve a page. */
typedef struct Tile {
    uint32_t number;
    uint8_t heights[4][4];
} Tile;

typedef struct KS_TYPE(all) Trail {
    Step steps[STEP_COUNT];
    Tile tiles[TILE_COUNT];
} Trail;

#endif
