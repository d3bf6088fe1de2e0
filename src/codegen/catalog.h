/* What a translation unit declares, by name, and the marks on each declaration. */
#ifndef GEN_CATALOG_H
#define GEN_CATALOG_H

#include "codegen/cursor.h"
#include "codegen/words.h"

/* What is known of one declaration, however often it is repeated. */
typedef struct gen_entry {
    CXCursor cursor; /* the canonical one */
    gen_words words;
    bool is_described;        /* it has KS_TYPE, KS_DESCRIBE or KS_SYMBOL */
    bool is_skipped;          /* a struct that a skipped field holds, and that may have no `type` */
    const char *typedef_name; /* of a struct or an enum */
    struct gen_type *type;
    size_t mention_count; /* of a function or variable in a source, calls included */
    size_t call_count;
    struct gen_entry *next; /* with the same hash */
} gen_entry;

/* KS_FIELD or one of its kin. */
typedef struct gen_statement {
    const char *text; /* "ks_field:cpBody, p, save" */
    gen_origin origin;
} gen_statement;

typedef struct gen_unit {
    CXTranslationUnit translation;
    ksi_index entries;
    ksi_index types;  /* qualified name to gen_cursors */
    ksi_index values; /* likewise: functions, variables and enumerators */
    ksi_index macros;
    ksi_index attached; /* the places of marks that reached a declaration */
    gen_cursors inclusions;
    gen_cursors marks;        /* where KS and KS_TYPE were expanded */
    gen_cursors definitions;  /* of structs, enums and typedefs, in order */
    gen_cursors declarations; /* of functions and variables, in order */
    KSI_ARRAY(gen_statement) statements;
    KSI_ARRAY(gen_word *) words_with_types;
    gen_texts retired;
} gen_unit;

/* Makes `translation` the unit in hand, and reports the marks in it that are wrong. */
void gen_catalog(gen_run *run, CXTranslationUnit translation);

gen_entry *gen_entry_of(gen_run *run, CXCursor cursor);

/* The GEN_ON_ bit for a declaration, or 0 if no word can stand on it. */
unsigned gen_target_of(CXCursor cursor);

/* The declarations of `name`, as seen from inside `scope`; NULL if there are none. */
const gen_cursors *gen_look_up(gen_run *run, const ksi_index *names, const char *scope,
                               const char *name);

/* Carries out the unit's statements. */
void gen_apply_sidecars(gen_run *run);

#endif
