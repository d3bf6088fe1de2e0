#ifndef GEN_CHECK_H
#define GEN_CHECK_H

#include "codegen/run.h"

/* Reports whatever is to be saved and cannot be. */
void gen_check(gen_run *run);

#endif
