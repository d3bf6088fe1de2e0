/* Type descriptors. keepsake-gen writes them as constant tables; a program may also build them at
 * run time. A world checks them once and then only reads them, so they must outlive it.
 *
 * Members that a kind does not use are zero. Lists of names end with NULL, or are NULL. */
#ifndef KEEPSAKE_REFLECT_H
#define KEEPSAKE_REFLECT_H

#include <keepsake/version.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

KS_BEGIN_C

typedef struct ks_world ks_world;
typedef struct ks_type ks_type;

typedef enum ks_kind {
    KS_KIND_OPAQUE, /* not understood, so never stored; `name` is its C spelling */
    KS_KIND_BOOL,
    KS_KIND_INT,       /* signed; `size` is 1, 2, 4 or 8 */
    KS_KIND_UINT,      /* unsigned; likewise */
    KS_KIND_FLOAT,     /* `size` is 4 or 8 */
    KS_KIND_ENUM,      /* `enumerators`, in an integer of `size` bytes */
    KS_KIND_FLAGS,     /* the same, as a set of bits */
    KS_KIND_CHARS,     /* char[count]: text up to the first NUL, or all of it */
    KS_KIND_STRING,    /* char *, or with `container` a string class */
    KS_KIND_STRUCT,    /* `fields` */
    KS_KIND_ARRAY,     /* element[count]; a flexible array member when `count` is 0 */
    KS_KIND_LIST,      /* element *, counted by its field; or with `container` a vector or set */
    KS_KIND_MAP,       /* a `container` from `key` to `element` */
    KS_KIND_CHAIN,     /* element *: the head of an intrusive list, joined by `link` */
    KS_KIND_UNION,     /* one of `fields`, chosen by its own field; or by `container` */
    KS_KIND_POINTER,   /* element *: an optional sub-value, perhaps of a derived type; or with
                          `container` a smart pointer */
    KS_KIND_CODEC,     /* anything, stored as the `element` that `codec` turns it into */
    KS_KIND_REFERENCE, /* element *: an object, stored as its path; any object if `element` is NULL.
                          With `handle`, an id that stands for such a pointer. */
    KS_KIND_INTERIOR,  /* element *: a part of some object, stored as that part's path */
    KS_KIND_SYMBOL     /* points at a function or into a constant table; `name` is the signature */
} ks_kind;

enum {
    /* Structs. With neither ALL nor MARKED, the filter of each save decides. */
    KS_TYPE_OBJECT = 1 << 0,    /* declared with KS_TYPE: it can be an object */
    KS_TYPE_ALL = 1 << 1,       /* every field is saved, unless skipped */
    KS_TYPE_MARKED = 1 << 2,    /* only fields with KS_FIELD_SAVE are */
    KS_TYPE_TRANSIENT = 1 << 3, /* its objects are never saved */
    /* Strings, lists, chains and pointers. */
    KS_TYPE_OWNED = 1 << 4, /* from the world's allocator; freed on restore and destroy */
    /* Chains. */
    KS_TYPE_RING = 1 << 5, /* the last element links to the first */
    /* Enums and flags. */
    KS_TYPE_SIGNED = 1 << 6,
    /* Symbols. */
    KS_TYPE_FUNCTION = 1 << 7,
    /* References. */
    KS_TYPE_ASSET = 1 << 8 /* it leads outside the world, though its target's type is an object's */
};

enum {
    KS_FIELD_SAVE = 1 << 0,   /* the SaveGame mark */
    KS_FIELD_SKIP = 1 << 1,   /* never saved, under any filter */
    KS_FIELD_BASE = 1 << 2,   /* a base class, or a first member that acts as one */
    KS_FIELD_INLINE = 1 << 3, /* a struct whose fields count as those of the struct around it */
    KS_FIELD_INDEX = 1 << 4   /* a uint32_t that the world keeps, to find the object quickly */
};

/* Reaches a bitfield, which has no offset. `owner` is the struct that declares the field. A signed
 * value travels sign-extended. */
typedef struct ks_bitfield {
    uint64_t (*get)(const void *owner);
    void (*set)(void *owner, uint64_t value);
    unsigned width; /* in bits */
} ks_bitfield;

/* A member of a struct, or an arm of a union. */
typedef struct ks_field {
    const char *name;
    const ks_type *type;
    size_t offset;
    uint32_t flags; /* KS_FIELD_ bits */
    const char *const *old_names;
    /* A value of `type` that is copied bytewise; an owned string is duplicated. For a bitfield, an
     * int64_t. NULL leaves the field zero. */
    const void *default_value;
    const ks_bitfield *bitfield;

    /* A LIST, or an ARRAY in partial use. A sibling is an integer field of the same struct. */
    const char *count;                     /* the sibling that a load derives from the elements */
    size_t (*count_of)(const void *owner); /* or a formula of saved numbers, which a load checks */
    const char *capacity;                  /* the sibling that says how many elements fit */

    /* A UNION. A load checks that the arm it read is the one that these choose. */
    const char *tag;                      /* the sibling whose value the arms' `cases` list */
    int64_t (*select)(const void *owner); /* or a function of saved numbers and symbols */

    /* An arm of a UNION. One with no cases takes every value that no other arm lists. */
    const int64_t *cases;
    size_t case_count;
    KS_RESERVED(2);
} ks_field;

typedef struct ks_enumerator {
    const char *name;
    int64_t value; /* an unsigned 64-bit value travels as the same bits */
    const char *const *old_names;
} ks_enumerator;

/* The game's own functions for a struct; each may be NULL. They run for objects and for values
 * inside objects: members and bases before the struct around them for construct and after_load,
 * after it for the other two. They run on the caller's thread. */
typedef struct ks_hooks {
    void (*construct)(ks_world *world, void *self); /* once it has its defaults */
    void (*before_save)(ks_world *world, void *self);
    void (*after_load)(ks_world *world, void *self); /* once every object is restored */
    void (*destruct)(ks_world *world, void *self);   /* before its owned memory is freed */
    /* On a base: the derived type that `self` really has, or NULL for the base itself. It may read
     * only the saved numbers and symbols of `self`, and constant data. */
    const ks_type *(*type_of)(const void *self);
    KS_RESERVED(4);
} ks_hooks;

struct ks_type {
    const char *name; /* NULL for an unnamed type */
    ks_kind kind;
    uint32_t flags; /* KS_TYPE_ bits */
    size_t size;
    size_t alignment; /* 0 means that of malloc */

    const ks_type *element;
    const ks_type *key;
    size_t count;
    const ks_field *fields;
    size_t field_count;
    const ks_enumerator *enumerators;
    size_t enumerator_count;
    const char *link;      /* the element's pointer to the next element */
    const char *back_link; /* and to the previous one, if it has one */

    uint32_t version; /* of a struct; raise it together with a migration */
    const char *const *old_names;
    const char *const *retired; /* fields, arms or enumerators whose stored values are dropped */

    const ks_hooks *hooks;
    /* These four are in adapt.h. */
    const struct ks_class *cxx;
    const struct ks_container *container;
    const struct ks_codec *codec;
    const struct ks_handle *handle;
    KS_RESERVED(4);
};

/* A function or a constant table that a saved pointer may point to. A save holds its name, and can
 * select it only for a field whose type's name equals `signature`. */
typedef struct ks_symbol {
    const char *name;
    const char *signature;
    const char *const *old_names;
    void (*function)(void);
    const void *data;    /* if it is not a function */
    size_t element_size; /* of `data` */
    size_t count;        /* elements of a table; 0 for a single value */
    /* Names an element of a table, so that the table can be reordered. NULL goes by position. */
    const char *(*key)(const void *element);
    KS_RESERVED(2);
} ks_symbol;

typedef struct ks_schema {
    uint32_t descriptor_version; /* KS_DESCRIPTOR_VERSION */
    const char *name;
    /* The object types, and every struct that derives from another. */
    const ks_type *const *types;
    size_t type_count;
    const ks_symbol *symbols;
    size_t symbol_count;
    const struct ks_schema *const *imports; /* schemas that join a world together with this one */
    size_t import_count;
    const char *const *retired; /* types and symbols whose stored values are dropped */
    KS_RESERVED(4);
} ks_schema;

KS_API extern const ks_type ks_type_bool, ks_type_f32, ks_type_f64;
KS_API extern const ks_type ks_type_i8, ks_type_i16, ks_type_i32, ks_type_i64;
KS_API extern const ks_type ks_type_u8, ks_type_u16, ks_type_u32, ks_type_u64;
KS_API extern const ks_type ks_type_string;       /* char * that the field does not own */
KS_API extern const ks_type ks_type_owned_string; /* char * that it does */

/* The field that `type` itself declares under `name`, or NULL. Any thread. */
KS_API const ks_field *ks_type_field(const ks_type *type, const char *name);

/* Whether `type` is `base` or derives from it. Any thread. */
KS_API bool ks_type_is(const ks_type *type, const ks_type *base);

KS_END_C

/* The descriptor of a type, which the schema's generated header declares. */
#ifdef __cplusplus
namespace ks
{
template <typename T> const ks_type *type_of();
}
#define KS_TYPE_OF(...) (::ks::type_of<__VA_ARGS__>())
#else
#define KS_TYPE_OF(name) (&ks_type_of_##name)
#endif

#endif
