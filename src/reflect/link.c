/* What shapes learn from one another: which derive from which, and what each holds at any depth. */
#include "reflect/shape.h"

static bool link_variants(ksi_shapes *shapes)
{
    size_t total = 0;
    for (size_t i = 0; i < shapes->all.count; i++)
        total += 1 + shapes->all.items[i]->base_count;
    ksi_relative *variants = ksi_arena_array(&shapes->by_type.arena, total, sizeof *variants);
    if (!variants)
        return false;

    for (size_t i = 0; i < shapes->all.count; i++)
        shapes->all.items[i]->variant_count = 1;
    for (size_t i = 0; i < shapes->all.count; i++) {
        const ksi_shape *shape = shapes->all.items[i];
        for (size_t j = 0; j < shape->base_count; j++)
            ((ksi_shape *)ksi_unconst(shape->bases[j].shape))->variant_count++;
    }
    for (size_t i = 0; i < shapes->all.count; i++) {
        ksi_shape *shape = shapes->all.items[i];
        *variants = (ksi_relative){ shape, 0 };
        shape->variants = variants;
        variants += shape->variant_count;
        shape->variant_count = 1;
    }
    for (size_t i = 0; i < shapes->all.count; i++) {
        const ksi_shape *shape = shapes->all.items[i];
        for (size_t j = 0; j < shape->base_count; j++) {
            ksi_shape *base = ksi_unconst(shape->bases[j].shape);
            ksi_relative *variant = ksi_unconst(&base->variants[base->variant_count]);
            if (variant[-1].shape != shape) { /* a base that is inherited twice counts once */
                *variant = (ksi_relative){ shape, shape->bases[j].offset };
                base->variant_count++;
            }
        }
    }
    return true;
}

static uint32_t traits_of_hooks(const ks_hooks *hooks)
{
    uint32_t traits = 0;
    if (hooks->construct)
        traits |= KSI_TRAIT_DEFAULTS | KSI_TRAIT_COMPUTED | KSI_TRAIT_CALLBACK;
    if (hooks->destruct)
        traits |= KSI_TRAIT_OWNS | KSI_TRAIT_CALLBACK;
    if (hooks->before_save)
        traits |= KSI_TRAIT_BEFORE_SAVE;
    if (hooks->after_load)
        traits |= KSI_TRAIT_AFTER_LOAD;
    return traits;
}

static bool may_be_asset(const ks_type *reference)
{
    return (reference->flags & KS_TYPE_ASSET) || !reference->element ||
           !(reference->element->flags & KS_TYPE_OBJECT);
}

static uint32_t own_traits(const ksi_shape *shape)
{
    const ks_type *type = shape->type;
    uint32_t traits = 0;
    for (size_t i = 0; i < shape->hook_count; i++)
        traits |= traits_of_hooks(shape->hooks[i].hooks);
    if (type->cxx && (type->cxx->construct || type->cxx->destruct))
        traits |= KSI_TRAIT_BUILT | KSI_TRAIT_OWNS | KSI_TRAIT_COMPUTED | KSI_TRAIT_ADAPTED;
    if (type->container)
        return traits | KSI_TRAIT_BUILT | KSI_TRAIT_OWNS | KSI_TRAIT_ADAPTED | KSI_TRAIT_SPREADS |
               KSI_TRAIT_CONTAINER;
    switch (shape->kind) {
    case KS_KIND_STRING:
    case KS_KIND_LIST:
    case KS_KIND_CHAIN:
    case KS_KIND_POINTER:
        return KSI_TRAIT_SPREADS |
               ((type->flags & KS_TYPE_OWNED) ? KSI_TRAIT_OWNS : KSI_TRAIT_BORROWS);
    case KS_KIND_REFERENCE:
        if (ksi_type_is_soft(type))
            return KSI_TRAIT_SOFT | KSI_TRAIT_OWNS | KSI_TRAIT_CALLBACK;
        if (type->handle)
            return KSI_TRAIT_ADAPTED | KSI_TRAIT_HANDLE | KSI_TRAIT_VOLATILE;
        return KSI_TRAIT_POINTS | (may_be_asset(type) ? KSI_TRAIT_ASSET : 0);
    case KS_KIND_INTERIOR:
        return KSI_TRAIT_INTERIOR | KSI_TRAIT_POINTS | KSI_TRAIT_CALLBACK | KSI_TRAIT_VOLATILE;
    case KS_KIND_CODEC:
        return KSI_TRAIT_OWNS | KSI_TRAIT_CALLBACK | KSI_TRAIT_VOLATILE;
    default:
        return traits;
    }
}

static uint32_t traits_of_target(const ksi_shape *target)
{
    if (!ksi_shape_is_polymorphic(target))
        return target->traits & KSI_TRAITS_DEEP;
    uint32_t traits = target->type_of ? KSI_TRAIT_CALLBACK : KSI_TRAIT_ADAPTED;
    for (size_t i = 0; i < target->variant_count; i++)
        traits |= target->variants[i].shape->traits & KSI_TRAITS_DEEP;
    return traits;
}

static uint32_t traits_of_entries(const ksi_shape *shape)
{
    const ks_container *container = shape->type->container;
    const ksi_shape *key = shape->key ? shape->key : shape->element;
    /* References sort by where their targets are in the world. */
    bool sorts_by_target = container && container->next && !container->ordered &&
                           (key->traits & (KSI_TRAIT_POINTS | KSI_TRAIT_SOFT));
    return ((shape->element->traits | key->traits) & KSI_TRAITS_DEEP) |
           (sorts_by_target ? KSI_TRAIT_VOLATILE : 0);
}

static uint32_t inner_traits(const ksi_shape *shape)
{
    uint32_t traits = 0;
    for (size_t i = 0; i < shape->member_count; i++) {
        const ks_field *field = shape->members[i].field;
        traits |= shape->members[i].shape->traits;
        traits |= field->default_value ? KSI_TRAIT_DEFAULTS : 0;
        traits |= field->select ? KSI_TRAIT_CALLBACK : 0;
    }
    switch (shape->kind) {
    case KS_KIND_STRUCT:
        return traits;
    case KS_KIND_UNION:
        return traits & KSI_TRAITS_DEEP;
    case KS_KIND_ARRAY:
        return shape->element->traits;
    case KS_KIND_LIST:
    case KS_KIND_MAP:
        return traits_of_entries(shape);
    case KS_KIND_CHAIN:
    case KS_KIND_POINTER:
        return traits_of_target(shape->element);
    default:
        return 0;
    }
}

static uint8_t plain_filters(const ksi_shape *shape)
{
    if (shape->traits & KSI_TRAIT_BUILT)
        return 0;
    if (shape->kind == KS_KIND_ARRAY)
        return shape->type->count ? plain_filters(shape->element) : 0;
    uint8_t filters = KSI_FILTER_EITHER;
    if (shape->kind == KS_KIND_STRUCT) {
        /* A class without constructors may still have a virtual table, or share its padding. */
        filters = shape->type->cxx || shape->base_count || shape->member_count == 0 ? 0 : filters;
        size_t end = 0;
        for (size_t i = 0; i < shape->member_count; i++) {
            const ksi_member *member = &shape->members[i];
            filters &= member->restored & plain_filters(member->shape);
            /* A gap may hide a field that a hand-written descriptor leaves out. */
            filters = member->field->bitfield || member->offset != end ? 0 : filters;
            end = member->offset + member->shape->size;
        }
        filters = end == shape->size ? filters : 0;
    }
    return filters;
}

static const ksi_member *find_flexible(const ksi_shape *shape, size_t *offset)
{
    if (shape->kind != KS_KIND_STRUCT || shape->member_count == 0)
        return NULL;
    const ksi_member *last = &shape->members[shape->member_count - 1];
    *offset += last->offset;
    bool flexible = last->shape->kind == KS_KIND_ARRAY && last->shape->type->count == 0;
    return flexible ? last : find_flexible(last->shape, offset);
}

/* Under a restored tag, an unsaved union would pass off one arm's bytes as another's pointers. So a
 * load empties it. */
static void follow_tags(ksi_shape *shape)
{
    for (size_t i = 0; i < shape->member_count; i++) {
        ksi_member *member = &shape->members[i];
        if (!member->tag.type || !(member->shape->traits & (KSI_TRAIT_OWNS | KSI_TRAIT_POINTS)))
            continue;
        for (size_t j = 0; j < shape->member_count; j++) {
            if (strcmp(shape->members[j].field->name, member->field->tag) == 0)
                member->restored |= shape->members[j].restored;
        }
    }
}

bool ksi_shapes_link(ksi_shapes *shapes)
{
    if (!link_variants(shapes))
        return false;
    /* Types may be recursive, so traits spread until none changes. Users come before the types that
     * they use, so going backwards settles most in one round. */
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = shapes->all.count; i-- > 0;) {
            ksi_shape *shape = shapes->all.items[i];
            uint32_t traits =
                KSI_TRAIT_ANY | shape->traits | own_traits(shape) | inner_traits(shape);
            changed |= traits != shape->traits;
            shape->traits = traits;
        }
    }
    for (size_t i = 0; i < shapes->all.count; i++)
        follow_tags(shapes->all.items[i]);
    for (size_t i = 0; i < shapes->all.count; i++) {
        ksi_shape *shape = shapes->all.items[i];
        shapes->has_interior_pointers |= shape->kind == KS_KIND_INTERIOR;
        shape->plain = plain_filters(shape);
        shape->flexible_offset = 0;
        shape->flexible = find_flexible(shape, &shape->flexible_offset);
    }
    return true;
}

uint32_t ksi_shape_stored_traits(const ksi_shape *shape, uint8_t filter)
{
    uint32_t traits = 0;
    for (size_t i = 0; i < shape->member_count; i++) {
        const ksi_member *member = &shape->members[i];
        if (member->restored & filter)
            traits |= member->shape->traits | (member->field->select ? KSI_TRAIT_CALLBACK : 0);
    }
    return traits;
}
