/* What the descriptors will say. Unless it is called a name, each string here is C or C++ source
 * for the game's compiler to evaluate: the model holds no size or offset as a number. */
#ifndef GEN_MODEL_H
#define GEN_MODEL_H

#include "codegen/catalog.h"

#include <keepsake/reflect.h>

typedef struct gen_type gen_type;
typedef struct gen_field gen_field;
typedef KSI_ARRAY(gen_type *) gen_types;
typedef KSI_ARRAY(gen_field *) gen_field_list;

typedef struct gen_enumerator {
    const char *name;
    const char *value;
    gen_texts old_names;
} gen_enumerator;

/* Shared by an enum and the integers that hold it. */
typedef struct gen_enumeration {
    const char *stem;
    KSI_ARRAY(gen_enumerator) enumerators;
    const char *table; /* once it is written */
} gen_enumeration;

/* What the pointers and the symbols of one type have in common. */
typedef struct gen_signature_use {
    const char *pointee; /* an lvalue of the type */
    bool takes_mutable;  /* some pointer is not to const */
    bool has_symbols;
    bool is_saved;
} gen_signature_use;

struct gen_field {
    const char *name;
    gen_type *type;
    gen_type *owner;
    gen_words words;
    gen_place place;
    uint32_t flags;          /* KS_FIELD_ bits */
    const char *lvalue;      /* for sizeof and KSG_TYPE only */
    const char *host_offset; /* from the start of the owner's host; NULL if it has none */
    unsigned bit_width;      /* 0 unless it is a bitfield */
    const char *bit_layout;  /* of a private bitfield: its ksg::bits */
    bool is_private;
    bool is_derived; /* another field's count */
    bool is_link;    /* of a chain */

    const char *default_value;
    const char *count; /* these three are names */
    const char *capacity;
    const char *tag;
    const char *count_formula;  /* in terms of `self` */
    const char *select_formula; /* likewise */
    gen_field_list needs;       /* the fields that those formulas read */
    gen_texts cases;
};

/* In the order of ks_hooks, and of their words. */
enum {
    GEN_HOOK_COUNT = GEN_TYPE_OF - GEN_CONSTRUCT + 1
};

struct gen_type {
    ks_kind kind;
    uint32_t flags; /* KS_TYPE_ bits */
    const char *name;
    const char *label;    /* a name for messages, and for the type if it turns out opaque */
    const char *stem;     /* starts the identifiers of its tables */
    const char *address;  /* of a descriptor that is defined elsewhere */
    const char *external; /* the identifier of its descriptor, if the header declares it */
    const char *fault;    /* why it is not understood; it follows "Type.field " in a message */

    const char *size;
    const char *alignment;
    const char *count;
    const char *sign; /* KS_TYPE_SIGNED or 0 */
    gen_type *element;
    gen_type *key;
    gen_type *unruled; /* the union that a fault stands for, if that lacks only a tag */
    gen_field_list fields;
    gen_enumeration *enumeration;
    gen_signature_use *signature;
    bool needs_table; /* a SYMBOL only if tables of it turn up */
    bool is_soft;     /* a ks_soft_ref, which the library knows by its one descriptor */
    const char *link; /* a name */
    const char *back_link;
    const gen_word *chain_word;

    gen_words words; /* of a struct, union or enum */
    const char *version;
    const char *hook_calls[GEN_HOOK_COUNT];
    const char *cxx;
    const char *container;
    const char *codec;
    const char *handle;
    gen_texts requirements; /* static_asserts, which apply only if it is saved */

    /* Structs and unions. An anonymous one has no spelling, so its members are reached through its
     * host, the nearest struct around it that has one. */
    CXCursor definition;
    gen_place place;
    const char *spelling;
    const char *host;
    const char *origin;  /* its offset in its host; NULL if it is its own */
    bool is_declared;    /* by the game, so it has a descriptor whatever its fields are */
    bool is_marked;      /* with KS_TYPE or KS_DESCRIBE */
    bool is_polymorphic; /* it has virtual functions */
    bool is_pointee;     /* some pointer owns one */
    bool has_derived;

    unsigned checked;       /* the ways in which the check has reached it */
    const char *identifier; /* of its descriptor, once the emitter has met it */
};

/* A type that KS_TYPE_OF can name. */
typedef struct gen_export {
    const char *identifier;
    const char *spelling; /* in C++; NULL if it has none of its own */
    const char *tag;      /* by which an importer knows it; NULL for a typedef */
    gen_type *type;
} gen_export;

typedef struct gen_symbol {
    const char *name;
    const char *signature;
    gen_texts old_names;
    gen_place place;
    const char *source;      /* whose last line defines it; NULL for the schema's own file */
    const char *declaration; /* if the generated file needs one */
    const char *function;
    const char *data;
    const char *first; /* the first element of `data`, as an lvalue */
    const char *count;
    long long element_count; /* what `count` comes to */
    const char *key;         /* a name */
    const char *problem;     /* why it cannot be listed */
} gen_symbol;

typedef struct gen_model {
    gen_types roots;
    gen_types records; /* in the order that they were met */
    size_t filled_count;
    gen_types chains; /* those that list() and ring() ask for */
    KSI_ARRAY(gen_export) exports;
    gen_texts preamble; /* typedefs and the like, each after those that it uses */
    gen_texts retired;
    ksi_index guarded_headers;
    KSI_ARRAY(gen_symbol *) symbols;
    ksi_index stems;
    ksi_index signatures;       /* to gen_signature_use */
    ksi_index external_symbols; /* by qualified name and signature */
    ksi_index imported_types;   /* by identifier, to the gen_entry of its declaration */
    ksi_index imported_symbols;
} gen_model;

/* Describes the types of the unit in hand, in run->model. */
void gen_model_build(gen_run *run);
/* Once the model is complete, reports the structs that were plainly meant to be in it. */
void gen_model_check_left_out(gen_run *run);

/* The fault of `type`, or of an element that it cannot do without; NULL if there is none. */
const char *gen_fault_of(const gen_type *type);

/* Whether it is saved under the default filter. */
bool gen_is_saved(const gen_field *field);
/* Whether it belongs in the schema's own list of types. */
bool gen_is_listed(const gen_type *type);

/* A field of `record` or of one of its bases, or NULL. */
gen_field *gen_find_field(const gen_type *record, const char *name);

/* "Type.field" */
const char *gen_field_label(gen_run *run, const gen_field *field);
/* The field's value, given a pointer to its owner's host. */
const char *gen_field_value(gen_run *run, const gen_field *field, const char *self);

/* A static_assert for what only a C++ compiler can tell. `problem` follows `label`. */
const char *gen_assertion(gen_run *run, const char *condition, const char *label,
                          const char *problem);

/* An identifier that starts "ksg_" and is not yet taken. */
const char *gen_new_stem(gen_run *run, const char *hint);

#endif
