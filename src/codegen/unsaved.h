/* The fields that are neither saved nor marked skip. */
#ifndef GEN_UNSAVED_H
#define GEN_UNSAVED_H

#include "codegen/run.h"

/* Reports those that hold a KS(save) which takes effect nowhere, and lists or refuses them all if
 * the options ask. It follows gen_check, which finds out what is saved. */
void gen_check_unsaved(gen_run *run);

#endif
