/* The golden archives that are also kept in each of the other encodings. */
#ifndef TESTS_GOLDEN_EXPORTS_H
#define TESTS_GOLDEN_EXPORTS_H

#include <keepsake/json.h>

static const char *const golden_exported[] = { "whole", "delta", "optional",    "carried",
                                               "lost",  "cells", "cells-delta", NULL };
static const ks_encoding *const golden_encodings[] = { &ks_encoding_text, &ks_encoding_json,
                                                       &ks_encoding_messagepack, NULL };
static const char *const golden_suffixes[] = { "txt", "json", "msgpack" };

#endif
