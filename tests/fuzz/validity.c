#include "validity.h"

#include "oddments.h"
#include "shapes.ks.h"
#include "verdict.h"
#include "world/addresses.h"

/* Values of one type that lie side by side, or a pointer to such a value. */
typedef struct stretch {
    const char *start;
    size_t count;
    const ks_type *type;
    const char *field;
} stretch;

typedef struct audit {
    ks_world *world;
    ks_allocator allocator;
    const char *field;
    char *fault;
    KSI_ARRAY(stretch) stretches;
    KSI_ARRAY(stretch) interiors;
} audit;

enum {
    FAULT_SIZE = 128
};

static bool expect(audit *a, bool holds, const char *otherwise)
{
    if (!holds && !a->fault[0])
        snprintf(a->fault, FAULT_SIZE, "%s: %s", a->field, otherwise);
    return holds;
}

static void note_values(audit *a, const ks_type *type, const char *start, size_t count)
{
    REQUIRE(KSI_PUSH(&a->allocator, &a->stretches, (stretch){ start, count, type, a->field }), "");
}

static void touch(const char *at, size_t size)
{
    for (size_t i = 0; i < size; i++)
        (void)((const volatile char *)at)[i];
}

/* The siblings in these games are bytes, or have 32 bits. */
static int64_t sibling(const ks_type *owner, const char *at, const char *name)
{
    const ks_field *field = ks_type_field(owner, name);
    if (field->type == &ks_type_u8)
        return (uint8_t)at[field->offset];
    int32_t value;
    REQUIRE(field->type->size == sizeof value, name);
    memcpy(&value, at + field->offset, sizeof value);
    return value;
}

static void check_value(audit *a, const ks_type *type, const char *at);

static void check_values(audit *a, const ks_type *type, const char *start, size_t count)
{
    note_values(a, type, start, count);
    for (size_t i = 0; i < count; i++)
        check_value(a, type, start + i * type->size);
}

/* A formula, or a count that several arrays share, may describe an array that is not there. */
static bool has_own_count(const ks_type *owner, const ks_field *field)
{
    size_t user_count = 0;
    for (size_t i = 0; field->count && i < owner->field_count; i++)
        user_count += owner->fields[i].count && strcmp(owner->fields[i].count, field->count) == 0;
    return user_count == 1;
}

static void check_counted(audit *a, const ks_type *owner, const ks_field *field, const char *at)
{
    const ks_type *type = field->type;
    const char *start = at + field->offset;
    if (type->kind == KS_KIND_LIST)
        start = ksi_load_pointer(start);
    if (!start && !has_own_count(owner, field))
        return;
    int64_t count = field->count ? sibling(owner, at, field->count) : (int64_t)field->count_of(at);
    int64_t room = field->capacity ? sibling(owner, at, field->capacity)
                   : type->count   ? (int64_t)type->count
                                   : count;
    if (expect(a, count >= 0 && count <= room, "the count is outside its array") &&
        expect(a, start || room == 0, "a null array has a count or a capacity") && start) {
        touch(start, (size_t)room * type->element->size);
        check_values(a, type->element, start, (size_t)count);
    }
}

static const ks_field *arm_for(const ks_type *type, int64_t tag)
{
    const ks_field *otherwise = NULL;
    for (const ks_field *arm = type->fields; arm < type->fields + type->field_count; arm++) {
        if (arm->case_count == 0)
            otherwise = arm;
        for (size_t i = 0; i < arm->case_count; i++) {
            if (arm->cases[i] == tag)
                return arm;
        }
    }
    return otherwise;
}

static void check_field(audit *a, const ks_type *owner, const ks_field *field, const char *at)
{
    a->field = field->name;
    if (field->bitfield)
        return;
    if (field->count || field->count_of) {
        check_counted(a, owner, field, at);
    } else if (field->tag || field->select) {
        const ks_field *arm =
            arm_for(field->type, field->tag ? sibling(owner, at, field->tag) : field->select(at));
        if (arm)
            check_values(a, arm->type, at + field->offset + arm->offset, 1);
    } else {
        check_values(a, field->type, at + field->offset, 1);
    }
}

static const ks_type *real_type(const ks_type *declared, const char *at)
{
    for (const ks_type *base = declared; base->kind == KS_KIND_STRUCT;
         base = base->fields[0].type) {
        const ks_type *told = base->hooks && base->hooks->type_of ? base->hooks->type_of(at) : NULL;
        if (told && ks_type_is(told, declared))
            return told;
        if (base->field_count == 0 || !(base->fields[0].flags & KS_FIELD_BASE))
            break;
    }
    return declared;
}

static void check_container(audit *a, const ks_type *type, const char *at)
{
    const ks_container *container = type->container;
    if (container->held) {
        size_t arm = 0;
        const char *held = container->held(type, at, &arm);
        if (held)
            check_values(a, type->element ? type->element : type->fields[arm].type, held, 1);
    } else if (container->next) {
        ks_cursor cursor = { 0 };
        for (void *key = NULL, *value; container->next(type, at, &cursor, &key, &value);) {
            if (type->key)
                check_values(a, type->key, key, 1);
            check_values(a, type->element, value, 1);
        }
    } else {
        check_values(a, type->kind == KS_KIND_STRING ? &ks_type_u8 : type->element,
                     container->data(type, at), container->count(type, at));
    }
}

static const char *follow(const ks_type *type, const char *node, const char *link)
{
    return ksi_load_pointer(node + ks_type_field(type->element, link)->offset);
}

static bool is_link(const ks_type *chain, const ks_field *field)
{
    return strcmp(field->name, chain->link) == 0 ||
           (chain->back_link && strcmp(field->name, chain->back_link) == 0);
}

static void check_chain(audit *a, const ks_type *type, const char *first)
{
    const ks_type *element = type->element;
    const char *end = type->flags & KS_TYPE_RING ? first : NULL;
    const char *node = first;
    do {
        REQUIRE(node, element->name);
        note_values(a, element, node, 1);
        for (size_t i = 0; i < element->field_count; i++) {
            if (!is_link(type, &element->fields[i]))
                check_field(a, element, &element->fields[i], node);
        }
        const char *next = follow(type, node, type->link);
        if (!expect(a, next || !end, "the ring is open") ||
            !expect(a, !next || !type->back_link || follow(type, next, type->back_link) == node,
                    "a node does not link back"))
            return;
        node = next;
    } while (node != end);
}

static void check_reference(audit *a, const ks_type *type, const char *at)
{
    const void *target = type->handle ? type->handle->get(a->world, at) : ksi_load_pointer(at);
    /* A slot may be vacant. */
    const uint32_t node = ksi_world_node_of(a->world, target);
    const ks_type *actual = node ? ksi_node_shape(a->world, node)->type : NULL;
    bool takes_asset = !type->element || !(type->element->flags & KS_TYPE_OBJECT);
    expect(a,
           !target || (takes_asset && target == oddments_tune) ||
               (actual && (!type->element || ks_type_is(actual, type->element))),
           "the target is no object of the reference's type");
}

static bool is_symbol(const ks_type *type, const char *at)
{
    const char *data = ksi_load_pointer(at);
    for (size_t i = 0; i < shapes_schema.symbol_count; i++) {
        const ks_symbol *symbol = &shapes_schema.symbols[i];
        if (strcmp(symbol->signature, type->name) != 0)
            continue;
        if (symbol->function && memcmp(at, &symbol->function, sizeof symbol->function) == 0)
            return true;
        for (size_t j = 0; j < symbol->count; j++) {
            if (data == (const char *)symbol->data + j * symbol->element_size)
                return true;
        }
    }
    return false;
}

static void check_pointer(audit *a, const ks_type *type, const char *at)
{
    const char *target = ksi_load_pointer(at);
    if (!target)
        return;
    if (type->kind == KS_KIND_STRING)
        note_values(a, &ks_type_u8, target, strlen(target) + 1);
    else if (type->kind == KS_KIND_CHAIN)
        check_chain(a, type, target);
    else if (type->kind == KS_KIND_POINTER)
        check_values(a, real_type(type->element, target), target, 1);
    else if (type->kind == KS_KIND_SYMBOL)
        expect(a, is_symbol(type, at), "it is no symbol of the field's type");
    else
        REQUIRE(
            KSI_PUSH(&a->allocator, &a->interiors, (stretch){ target, 1, type->element, a->field }),
            "");
}

static void check_value(audit *a, const ks_type *type, const char *at)
{
    if (type->container) {
        check_container(a, type, at);
        return;
    }
    switch (type->kind) {
    case KS_KIND_BOOL:
        expect(a, *at == 0 || *at == 1, "a bool is neither 0 nor 1");
        break;
    case KS_KIND_CHARS:
        check_values(a, &ks_type_u8, at, type->count);
        break;
    case KS_KIND_ARRAY:
        check_values(a, type->element, at, type->count);
        break;
    case KS_KIND_STRUCT:
        for (size_t i = 0; i < type->field_count; i++)
            check_field(a, type, &type->fields[i], at);
        break;
    case KS_KIND_REFERENCE:
        check_reference(a, type, at);
        break;
    case KS_KIND_STRING:
    case KS_KIND_CHAIN:
    case KS_KIND_POINTER:
    case KS_KIND_SYMBOL:
    case KS_KIND_INTERIOR:
        check_pointer(a, type, at);
        break;
    default:
        touch(at, type->size);
    }
}

static bool is_integer(const ks_type *type)
{
    return type->kind >= KS_KIND_BOOL && type->kind <= KS_KIND_FLAGS && type->kind != KS_KIND_FLOAT;
}

/* One past the last value will do, as it does in C. */
static bool points_into(const stretch *pointer, const stretch *values)
{
    const ks_type *type = values->type;
    uintptr_t offset = (uintptr_t)pointer->start - (uintptr_t)values->start;
    bool is_alike =
        ks_type_is(type, pointer->type) ||
        (is_integer(type) && is_integer(pointer->type) && type->size == pointer->type->size);
    return is_alike && offset <= values->count * type->size && offset % type->size == 0;
}

static void check_interior(audit *a, const stretch *pointer)
{
    size_t i = 0;
    while (i < a->stretches.count && !points_into(pointer, &a->stretches.items[i]))
        i++;
    a->field = pointer->field;
    expect(a, i < a->stretches.count, "it points at no value of its type");
}

const char *validity_fault(ks_world *world)
{
    static char fault[FAULT_SIZE];
    fault[0] = '\0';
    audit a = { world, ksi_allocator_resolve(NULL), .fault = fault };
    for (const char *object = NULL; (object = ks_next(world, object, NULL));) {
        const ks_type *type = ks_object_type(world, object);
        a.field = type->name;
        check_values(&a, type, object, 1);
    }
    for (size_t i = 0; i < a.interiors.count; i++)
        check_interior(&a, &a.interiors.items[i]);
    ksi_release(&a.allocator, a.stretches.items);
    ksi_release(&a.allocator, a.interiors.items);
    return fault;
}
