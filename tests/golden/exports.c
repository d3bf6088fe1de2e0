/* Each export says the same as its archive, whose values the other tests check. */
#include "exports.h"

#include <criterion/criterion.h>

#include <stdio.h>
#include <string.h>

static ks_buffer as_text(const char *name, const char *suffix)
{
    char path[64];
    snprintf(path, sizeof path, "%s.%s", name, suffix);
    ks_error error;
    const ks_document_options options = { .decoders = golden_encodings, .error = &error };
    ks_document *document = ks_document_open_file(path, &options);
    cr_assert(document, "%s", error.message);
    ks_buffer text = { 0 };
    cr_assert_eq(ks_document_write_memory(document, &text, &ks_encoding_text, NULL), KS_OK);
    ks_document_free(document);
    return text;
}

Test(exports, hold_all_that_their_archives_do)
{
    for (const char *const *name = golden_exported; *name; name++) {
        ks_buffer wanted = as_text(*name, "ks");
        for (size_t i = 0; golden_encodings[i]; i++) {
            ks_buffer text = as_text(*name, golden_suffixes[i]);
            cr_expect(text.size == wanted.size && memcmp(text.data, wanted.data, text.size) == 0,
                      "%s.%s", *name, golden_suffixes[i]);
            ks_buffer_free(&text);
        }
        ks_buffer_free(&wanted);
    }
}
