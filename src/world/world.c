#include "world/world.h"

#include "base/utf8.h"
#include "reflect/name.h"
#include "world/annex.h"
#include "world/journal.h"
#include "world/objects.h"

#include <stdio.h>

ks_status ksi_world_fail(ks_world *world, ks_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ksi_error_clear(&world->error);
    ksi_fail_list(&world->error, status, format, arguments);
    va_end(arguments);
    return status;
}

ks_status ksi_world_keep_error(ks_world *world, const ks_error *error)
{
    if (!ksi_ok(error))
        world->error = *error;
    return error->status;
}

ks_status ksi_world_allow(ks_world *world, ksi_phase latest, const char *call)
{
    if (world->phase <= latest && (latest != KSI_PHASE_IDLE || !world->destroying)) {
        if (latest == KSI_PHASE_IDLE)
            ksi_world_complete_capture(world);
        return KS_OK;
    }
    if (world->hidden_position != SIZE_MAX)
        return ksi_world_fail(
            world, KS_ERROR_BUSY,
            "%s cannot be called until the load in progress is done: see ks_world_is_busy", call);
    return ksi_world_fail(world, KS_ERROR_BUSY,
                          "%s cannot be called from this hook or callback: call it afterwards",
                          call);
}

/* "Weapon" makes "Weapon1", and "Mark2" makes "Mark2_1". */
static uint32_t intern_name_base(ks_world *world, const char *type_name)
{
    char text[KSI_MAX_NAME_SIZE];
    ksi_text name = ksi_text_of(type_name);
    bool ends_in_digit = ksi_name_split(&name) != 0;
    (void)snprintf(text, sizeof text, "%s%s", type_name, ends_in_digit ? "_" : "");
    return ksi_index_add(&world->names, ksi_text_of(text));
}

static void add_families(void *context, ks_error *error)
{
    ks_world *world = context;
    while (world->families.count < world->registry.objects.count && ksi_ok(error)) {
        const ksi_shape *shape = world->registry.objects.items[world->families.count];
        ksi_family family = { .shape = shape,
                              .name_base = intern_name_base(world, shape->type->name) };
        if (family.name_base == KSI_NONE || !KSI_PUSH(&world->allocator, &world->families, family))
            ksi_fail_memory(error);
    }
}

ks_status ksi_world_add_types(ks_world *world, const ks_schema *schema, const ks_type *type)
{
    if (!schema && ksi_registry_object(&world->registry, type))
        return KS_OK;
    if (ksi_world_allow(world, KSI_PHASE_IDLE, "a call that adds types") != KS_OK)
        return KS_ERROR_BUSY;
    ks_error error;
    ksi_error_clear(&error);
    ksi_attachment_drop(&world->plans);
    ksi_journals_close(world);
    ksi_registry_add(&world->registry, schema, type, add_families, world, &error);
    if (world->families.count > world->registry.objects.count)
        world->families.count = world->registry.objects.count;
    return ksi_world_keep_error(world, &error);
}

ks_status ks_world_add_schema(ks_world *world, const ks_schema *schema)
{
    if (!schema)
        return ksi_world_fail(world, KS_ERROR_ARGUMENT, "ks_world_add_schema: the schema is NULL");
    return ksi_world_add_types(world, schema, NULL);
}

static ks_status open_world(ks_world *world, const ks_schema *schema, const char *store_name)
{
    world->heap = (ksi_heap){ world, &world->allocator };
    world->registry = ksi_registry_make(&world->allocator);
    world->names = KSI_INDEX(&world->allocator);
    world->arena = (ksi_arena){ .allocator = &world->allocator };
    world->stored_outers = KSI_INDEX(&world->allocator);
    world->forwards = ksi_forwards_make(&world->allocator);
    world->store_name =
        store_name ? ksi_arena_text(&world->arena, ksi_text_of(store_name)) : "world";
    if (!world->store_name || !ksi_tree_reserve(world, 1))
        return ksi_world_fail(world, KS_ERROR_MEMORY, "out of memory");
    world->nodes.items[world->nodes.count++] = (ksi_node){ 0 };
    world->marks[KSI_TOP] = 0;
    return schema ? ksi_world_add_types(world, schema, NULL) : KS_OK;
}

static bool is_store_name(ksi_text name)
{
    return name.size > 0 && name.size <= KS_MAX_NAME_SIZE && !memchr(name.data, '/', name.size) &&
           ksi_utf8_valid(name.data, name.size);
}

ks_world *ks_world_new(const ks_schema *schema, const ks_world_options *options)
{
    const ks_world_options resolved = options ? *options : (ks_world_options){ 0 };
    ks_error error;
    ksi_error_clear(&error);
    ks_allocator allocator = ksi_allocator_resolve(&resolved.allocator);
    ks_world *world = NULL;
    if (resolved.allocator.release && !resolved.allocator.allocate)
        ksi_fail(&error, KS_ERROR_ARGUMENT, "the allocator has a release, but no allocate");
    else if (resolved.store_name && !is_store_name(ksi_text_of(resolved.store_name)))
        ksi_fail(&error, KS_ERROR_ARGUMENT,
                 "the store_name must be 1 to %d bytes of UTF-8, with no slash", KS_MAX_NAME_SIZE);
    else if (resolved.tracking > KS_TRACK_CHECK)
        ksi_fail(&error, KS_ERROR_ARGUMENT, "the tracking is not a ks_tracking");
    else
        world = ksi_allocate(&allocator, 1, sizeof *world);
    if (world) {
        *world = (ks_world){ .allocator = allocator,
                             .host = resolved.host,
                             .game_version = resolved.game_version,
                             .evolution = resolved.evolution,
                             .hold_freed_addresses = resolved.hold_freed_addresses,
                             .tracking = resolved.tracking,
                             .hidden_position = SIZE_MAX,
                             .store = resolved.store };
        if (open_world(world, schema, resolved.store_name) != KS_OK) {
            error = world->error;
            ks_world_free(world);
            world = NULL;
        }
    } else {
        ksi_fail_memory(&error);
    }
    if (resolved.error)
        *resolved.error = error;
    return world;
}

/* Destruct hooks may spawn, so this goes on until nothing is left. */
static void destroy_all(ks_world *world)
{
    world->phase = KSI_PHASE_HOOKS;
    while (world->object_count > 0) {
        const uint32_t first = ksi_node_at(world, KSI_TOP)->first_inner;
        ksi_objects_begin_destroying(world);
        for (uint32_t node = first; node; node = ksi_node_at(world, node)->next)
            ksi_objects_disown(world, node);
        for (uint32_t node = first; node; node = ksi_node_at(world, node)->next)
            ksi_objects_release(world, node);
        for (uint32_t node = first; node && (ksi_node_at(world, node)->flags & KSI_NODE_RELEASED);
             node = ksi_node_at(world, KSI_TOP)->first_inner)
            ksi_objects_remove(world, node);
        ksi_objects_end_destroying(world);
    }
}

void ks_world_free(ks_world *world)
{
    if (!world)
        return;
    ksi_world_complete_capture(world);
    ksi_attachment_drop(&world->saves);
    destroy_all(world);
    ksi_annex_remove(world, KSI_TOP);
    ksi_attachment_drop(&world->shelf);
    ksi_attachment_drop(&world->plans);
    ksi_attachment_drop(&world->carried);
    const ks_allocator allocator = world->allocator;
    void *const arrays[] = { world->families.items, world->nodes.items,
                             world->marks,          world->ids,
                             world->order.items,    world->regions.items,
                             world->pools.items,    world->doomed.items,
                             world->annexes.items,  world->annex_numbers.items,
                             world->parked_buckets };
    for (size_t i = 0; i < KSI_COUNT_OF(arrays); i++)
        ksi_release(&allocator, arrays[i]);
    ksi_chains_free(&world->name_index, &allocator);
    ksi_chains_free(&world->address_map, &allocator);
    ksi_forwards_free(&world->forwards);
    ksi_index_free(&world->stored_outers);
    ksi_registry_free(&world->registry);
    ksi_index_free(&world->names);
    ksi_arena_free(&world->arena);
    ksi_release(&allocator, world);
}

const ks_type *ks_world_type(const ks_world *world, const char *name)
{
    const ksi_shape *shape = name ? ksi_registry_named(&world->registry, ksi_text_of(name)) : NULL;
    return shape ? shape->type : NULL;
}

void *ks_world_context(const ks_world *world)
{
    return world->host.context;
}

bool ks_world_is_busy(const ks_world *world)
{
    return world->phase > KSI_PHASE_HOOKS;
}

const ks_error *ks_world_error(const ks_world *world)
{
    return &world->error;
}
