/* A shape is a descriptor that has been checked, with every name in it looked up. All code that
 * touches live values works from shapes. */
#ifndef KSI_REFLECT_SHAPE_H
#define KSI_REFLECT_SHAPE_H

#include "base/error.h"
#include "base/index.h"
#include "reflect/number.h"

#include <keepsake/adapt.h>

/* One bit for each ks_filter. */
enum {
    KSI_FILTER_SAVE_GAME = 1 << 0,
    KSI_FILTER_ALL = 1 << 1,
    KSI_FILTER_EITHER = KSI_FILTER_SAVE_GAME | KSI_FILTER_ALL
};

/* What is to be found in a value, so that a walk can pass by the rest. */
enum {
    /* At any depth. */
    KSI_TRAIT_OWNS = 1 << 0,     /* something that must be freed or destructed */
    KSI_TRAIT_BORROWS = 1 << 1,  /* a pointer to memory that a load allocates and no one frees */
    KSI_TRAIT_POINTS = 1 << 2,   /* a raw pointer to or into an object */
    KSI_TRAIT_SPREADS = 1 << 3,  /* values that lie outside its own bytes */
    KSI_TRAIT_ADAPTED = 1 << 4,  /* a container or a handle */
    KSI_TRAIT_CALLBACK = 1 << 5, /* any other function of the game that reading or writing calls */
    KSI_TRAIT_BEFORE_SAVE = 1 << 6,
    KSI_TRAIT_AFTER_LOAD = 1 << 7,
    KSI_TRAIT_CONTAINER = 1 << 8,
    KSI_TRAIT_HANDLE = 1 << 9, /* but not a soft reference */
    KSI_TRAIT_SOFT = 1 << 10,
    KSI_TRAIT_VOLATILE = 1 << 11, /* what is saved for it depends on more than its own memory */
    KSI_TRAIT_INTERIOR = 1 << 12,
    KSI_TRAIT_ASSET = 1 << 13, /* a raw reference to something that need not be an object */
    KSI_TRAIT_ANY = 1 << 14,   /* every shape has this */
    KSI_TRAITS_DEEP = (1 << 15) - 1,
    /* Within its own bytes. */
    KSI_TRAIT_BUILT = 1 << 15,    /* a container or C++ class, to construct and destruct */
    KSI_TRAIT_DEFAULTS = 1 << 16, /* a default value or a construct hook */
    KSI_TRAIT_COMPUTED = 1 << 17  /* a default that only running the game's code reveals */
};

typedef struct ksi_shape ksi_shape;

/* A number that describes a member: its count, capacity or tag. */
typedef struct ksi_sibling {
    const ks_type *type; /* NULL if there is none */
    ptrdiff_t offset;    /* from the member */
    const ks_bitfield *bitfield;
    uint64_t most; /* that it can hold */
} ksi_sibling;

/* A shape in its setting: a field, an arm, or the `self` of a shape. */
typedef struct ksi_member {
    const ks_field *field; /* never NULL */
    const ksi_shape *shape;
    size_t offset;   /* for a bitfield, that of the struct which declares it */
    ptrdiff_t owner; /* from the member to that struct */
    ksi_sibling count, capacity, tag;
    const struct ksi_member *flexible_sharer; /* a flexible array that has the same count */
    uint8_t stored;                           /* filters under which a save holds it */
    uint8_t restored; /* and under which a load replaces it: also counts, and arrays sharing one */
    uint8_t refused;  /* and under which it is asked for but cannot be stored */
    bool describes;   /* it is another member's sibling */
    bool shares_count;
} ksi_member;

/* A type that lies at `offset` in another, or the other around it. */
typedef struct ksi_relative {
    const ksi_shape *shape;
    size_t offset;
} ksi_relative;

typedef struct ksi_hook_site {
    const ks_hooks *hooks;
    size_t offset;
} ksi_hook_site;

struct ksi_shape {
    const ks_type *type;
    ks_kind kind;
    size_t size;
    size_t alignment;
    uint32_t traits;
    ksi_member self;
    const ksi_shape *element;
    const ksi_shape *key;
    ksi_member *members; /* a struct's fields, with inline ones spread out; a union's arms */
    size_t member_count;

    /* Structs. */
    ksi_relative *bases; /* all of them, nearest first */
    size_t base_count;
    ksi_hook_site *hooks; /* those of inline bases, then its own */
    size_t hook_count;
    const ks_type *(*type_of)(const void *self);
    size_t index_offset;        /* of a KS(index) field, or SIZE_MAX */
    const ksi_member *flexible; /* its flexible array member, however nested */
    size_t flexible_offset;
    uint32_t accepted_version; /* a later one than its own that a load let in, or 0 */
    uint32_t number;           /* among the object types, or KSI_NONE */
    uint8_t plain; /* filters under which a load replaces all its bytes, and they can be copied */

    /* What a pointer to this may really point at: itself, then each type derived from it. */
    const ksi_relative *variants;
    size_t variant_count;

    /* Chains: the element's own fields, which the chain speaks for. */
    const ks_field *link, *back_link;
    size_t link_offset, back_link_offset;

    const struct ksi_symbol_group *symbols; /* what a symbol may point at, or NULL */
};

/* Starts as { .by_type = KSI_INDEX(allocator) }. */
typedef struct ksi_shapes {
    ksi_index by_type;
    KSI_ARRAY(ksi_shape *) all;
    bool has_interior_pointers; /* once they are linked */
} ksi_shapes;

/* The shape of `type`, made if need be along with all that it uses; NULL on failure. New shapes
 * have no traits until ksi_shapes_link. */
ksi_shape *ksi_shapes_add(ksi_shapes *shapes, const ks_type *type, ks_error *error);
ksi_shape *ksi_shapes_find(const ksi_shapes *shapes, const ks_type *type);
/* Forgets all but the first `count` shapes, after a failure. */
void ksi_shapes_truncate(ksi_shapes *shapes, size_t count);
/* Works out variants and traits. False, with nothing changed, when out of memory. */
bool ksi_shapes_link(ksi_shapes *shapes);
void ksi_shapes_free(ksi_shapes *shapes);

/* Fails with KS_ERROR_SCHEMA unless `type`, taken alone, makes sense. */
bool ksi_type_check(const ks_type *type, ks_error *error);

static inline const char *ksi_type_name(const ks_type *type)
{
    return type && type->name ? type->name : "(unnamed)";
}

/* Where `base` lies within `shape`; -1 unless `shape` is one. NULL stands for any object. */
static inline ptrdiff_t ksi_shape_base_offset(const ksi_shape *shape, const ksi_shape *base)
{
    if (shape == base || !base)
        return 0;
    for (size_t i = 0; i < shape->base_count; i++) {
        if (shape->bases[i].shape == base)
            return (ptrdiff_t)shape->bases[i].offset;
    }
    return -1;
}

/* A ks_soft_ref is a handle that owns the text which it begins with. */
static inline bool ksi_type_is_soft(const ks_type *type)
{
    return type->kind == KS_KIND_REFERENCE && (type->flags & KS_TYPE_OWNED);
}

/* Whether a value can tell which of its variants it is. */
static inline bool ksi_shape_is_polymorphic(const ksi_shape *shape)
{
    return shape->type_of || (shape->type->cxx && shape->type->cxx->dynamic_name);
}

/* What a pointer's target is called as an arm. */
static inline const char *ksi_shape_arm_name(const ksi_shape *shape)
{
    return shape->kind == KS_KIND_STRUCT && shape->type->name ? shape->type->name : "value";
}

/* The bytes that a value needs with `count` elements in its flexible member; 0 if too many. */
size_t ksi_shape_size_with(const ksi_shape *shape, size_t count);

/* The traits of a struct's members that a save or a load under `filter` touches. */
uint32_t ksi_shape_stored_traits(const ksi_shape *shape, uint8_t filter);

/* The member called `name`, or else the one that was; or NULL. */
const ksi_member *ksi_shape_member(const ksi_shape *shape, ksi_text name);

/* Whether `member` is a link of `chain`, which may be NULL. */
static inline bool ksi_member_is_link(const ksi_member *member, const ksi_shape *chain)
{
    return chain && (member->field == chain->link || member->field == chain->back_link);
}

/* The chain whose links may lie within `member`, given that of the struct around it. */
static inline const ksi_shape *ksi_member_chain(const ksi_member *member, const ksi_shape *chain)
{
    return (member->field->flags & KS_FIELD_BASE) ? chain : NULL;
}

static inline bool ksi_member_is_counted(const ksi_member *member)
{
    return member->count.type || member->field->count_of;
}

/* A pointer that is neither owned nor saved may lead anywhere. */
static inline bool ksi_member_can_be_followed(const ksi_member *member)
{
    const ks_type *type = member->shape->type;
    bool is_pointer = type->kind == KS_KIND_STRING || type->kind == KS_KIND_LIST ||
                      type->kind == KS_KIND_CHAIN || type->kind == KS_KIND_POINTER;
    return !is_pointer || type->container || (type->flags & KS_TYPE_OWNED) ||
           (member->stored & KSI_FILTER_SAVE_GAME);
}

#endif
