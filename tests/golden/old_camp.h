/* An earlier release of camp.h, which carries the fields that it does not know. */
#ifndef TESTS_GOLDEN_OLD_CAMP_H
#define TESTS_GOLDEN_OLD_CAMP_H

#include <keepsake/keepsake.h>

typedef struct KS_TYPE(all, name(Lantern)) OldLantern {
    int32_t oil;
} OldLantern;

#endif
