#include "reflect/shadow.h"

typedef struct copier {
    ksi_arena *arena;
    uint8_t filter;
} copier;

static bool detach(const copier *c, const ksi_member *member, char *address, const ksi_shape *chain,
                   unsigned depth);

static bool holds_memory(const ksi_shape *shape)
{
    return shape->traits & (KSI_TRAIT_SPREADS | KSI_TRAIT_SOFT);
}

static char *copy_bytes(const copier *c, const char *address, size_t size, size_t alignment)
{
    char *copy = ksi_arena_allocate(c->arena, size ? size : 1, alignment);
    return copy ? memcpy(copy, address, size) : NULL;
}

/* `target` is the value as a `base`, and so is the result. */
static char *copy_target(const copier *c, const ksi_shape *base, const char *target,
                         const ksi_shape *chain, unsigned depth)
{
    uint32_t number = ksi_shape_variant_of(base, target);
    if (number == KSI_NONE)
        return NULL;
    const ksi_relative *variant = &base->variants[number];
    const char *value = target - variant->offset;
    char *copy =
        copy_bytes(c, value, ksi_value_size(variant->shape, value), variant->shape->alignment);
    return copy && detach(c, &variant->shape->self, copy, chain, depth) ? copy + variant->offset
                                                                        : NULL;
}

static bool detach_chain(const copier *c, const ksi_shape *chain, char *address, unsigned depth)
{
    ksi_chain_cursor cursor = { .next = ksi_load_pointer(address) };
    char *link = address;
    for (char *element; (element = ksi_chain_next(chain, &cursor));) {
        char *copy = copy_target(c, chain->element, element, chain, depth);
        if (!copy)
            return false;
        ksi_store_pointer(link, copy);
        link = copy + chain->link_offset;
    }
    if (cursor.closed)
        ksi_store_pointer(link, ksi_load_pointer(address));
    return !cursor.looped;
}

static bool detach_elements(const copier *c, const ksi_member *member, char *address,
                            unsigned depth)
{
    const ksi_shape *element = member->shape->element;
    ksi_elements elements;
    if (!ksi_place_elements(member, address, &elements))
        return false;
    if (member->shape->kind == KS_KIND_LIST && elements.count > 0) {
        elements.base =
            copy_bytes(c, elements.base, elements.count * element->size, element->alignment);
        if (!elements.base)
            return false;
        ksi_store_pointer(address, elements.base);
    }
    for (size_t i = 0; holds_memory(element) && i < elements.count; i++) {
        if (!detach(c, &element->self, elements.base + i * element->size, NULL, depth))
            return false;
    }
    return true;
}

static bool detach_members(const copier *c, const ksi_shape *shape, char *address,
                           const ksi_shape *chain, unsigned depth)
{
    for (const ksi_member *member = shape->members; member < shape->members + shape->member_count;
         member++) {
        if (holds_memory(member->shape) && (member->stored & c->filter) &&
            !ksi_member_is_link(member, chain) &&
            !detach(c, member, address + member->offset, ksi_member_chain(member, chain), depth))
            return false;
    }
    return true;
}

/* Gives a value that was copied bytewise its own copy of all that it points to. */
static bool detach(const copier *c, const ksi_member *member, char *address, const ksi_shape *chain,
                   unsigned depth)
{
    const ksi_shape *shape = member->shape;
    if (!holds_memory(shape))
        return true;
    if (depth++ == KSI_MAX_SHADOW_DEPTH)
        return false;
    char *value = NULL;
    const ksi_member *arm = NULL;
    switch (shape->kind) {
    case KS_KIND_STRUCT:
        return detach_members(c, shape, address, chain, depth);
    case KS_KIND_ARRAY:
    case KS_KIND_LIST:
        return detach_elements(c, member, address, depth);
    case KS_KIND_CHAIN:
        return detach_chain(c, shape, address, depth);
    case KS_KIND_UNION:
        arm = ksi_place_arm(member, address, &value);
        return !arm || !arm->stored || detach(c, arm, value, NULL, depth);
    default: /* a pointer, a string or a soft reference */
        value = ksi_load_pointer(address);
        if (!value)
            return true;
        value = shape->kind == KS_KIND_POINTER ? copy_target(c, shape->element, value, NULL, depth)
                                               : copy_bytes(c, value, strlen(value) + 1, 1);
        ksi_store_pointer(address, value);
        return value;
    }
}

/* Counts the holders in a struct at `offset`, and lists them too unless `holders` is NULL. */
static size_t list_holders(const ksi_shape *shape, size_t offset, uint8_t filter,
                           ksi_holder *holders)
{
    size_t count = 0;
    for (const ksi_member *member = shape->members; member < shape->members + shape->member_count;
         member++) {
        if (!holds_memory(member->shape) || !(member->stored & filter))
            continue;
        ksi_holder *next = holders ? holders + count : NULL;
        if (member->shape->kind == KS_KIND_STRUCT) {
            count += list_holders(member->shape, offset + member->offset, filter, next);
            continue;
        }
        if (next)
            *next = (ksi_holder){ member, offset + member->offset };
        count++;
    }
    return count;
}

bool ksi_shadow_plan_make(ksi_shadow_plan *plan, const ksi_shape *shape, uint8_t filter,
                          ksi_arena *arena)
{
    const size_t count = list_holders(shape, 0, filter, NULL);
    ksi_holder *holders = ksi_arena_array(arena, count, sizeof *holders);
    if (!holders)
        return false;
    *plan = (ksi_shadow_plan){ shape, holders, list_holders(shape, 0, filter, holders), filter };
    return true;
}

bool ksi_shadow_detach(const ksi_shadow_plan *plan, char *copy, ksi_arena *arena)
{
    const copier c = { arena, plan->filter };
    for (const ksi_holder *h = plan->holders; h < plan->holders + plan->holder_count; h++) {
        if (!detach(&c, h->member, copy + h->offset, NULL, 0))
            return false;
    }
    return true;
}
