#include "archive/past.h"

#include "reflect/walk.h"
#include "world/addresses.h"

typedef struct former {
    ksi_node node;
    uint32_t number;
    const struct former *earlier; /* that began at the same address */
} former;

typedef enum key_kind {
    BY_NUMBER,
    BY_POSITION,
    BY_NAME
} key_kind;

typedef struct key {
    uint32_t kind;
    uint32_t number; /* or position, or outer */
    ksi_name name;
} key;

static const former *recall(const ksi_past *past, key wanted)
{
    return ksi_index_get(&past->formers, KSI_KEY(wanted));
}

bool ksi_past_open(ksi_past *past, ks_world *world)
{
    const ks_allocator *allocator = &world->allocator;
    *past = (ksi_past){ .world = world,
                        .end = world->order.count,
                        .arena.allocator = allocator,
                        .formers = KSI_INDEX(allocator),
                        .departed = KSI_INDEX(allocator),
                        .assets = KSI_INDEX(allocator),
                        .shadows = ksi_allocate(allocator, world->nodes.count, sizeof(char *)) };
    return past->shadows && ksi_bitset_reset(&past->displaced, allocator, world->nodes.count) &&
           ksi_bitset_reset(&past->kept, allocator, world->nodes.count) && ksi_past_add_sheaf(past);
}

void ksi_past_free(ksi_past *past)
{
    void *const arrays[] = { past->displaced.words, past->kept.words, past->shadows };
    for (size_t i = 0; i < KSI_COUNT_OF(arrays); i++)
        ksi_release(past->arena.allocator, arrays[i]);
    ksi_index_free(&past->formers);
    ksi_index_free(&past->departed);
    ksi_index_free(&past->assets);
    ksi_arena_free(&past->arena);
}

bool ksi_past_displace(ksi_past *past, uint32_t node)
{
    const ksi_node *self = ksi_node_at(past->world, node);
    former *kept = KSI_ARENA_NEW(&past->arena, former);
    if (!kept)
        return false;
    uint32_t twin = ksi_past_departed(past, self->address);
    *kept = (former){ *self, node, recall(past, (key){ BY_NUMBER, .number = twin }) };
    const key keys[] = { { BY_NUMBER, .number = node },
                         { BY_POSITION, .number = self->position },
                         { BY_NAME, self->outer, self->name } };
    for (size_t i = 0; i < KSI_COUNT_OF(keys); i++) {
        if (!ksi_index_put(&past->formers, KSI_KEY(keys[i]), kept))
            return false;
    }
    ksi_bitset_add(&past->displaced, node);
    return ksi_index_put(&past->departed, KSI_KEY(self->address), ksi_number_as_value(node));
}

bool ksi_past_add_sheaf(ksi_past *past)
{
    ksi_sheaf *sheaf = ksi_arena_allocate(&past->arena, sizeof *sheaf, KSI_DEFAULT_ALIGNMENT);
    if (!sheaf)
        return false;
    sheaf->earlier = past->unfiled;
    sheaf->count = 0;
    past->unfiled = sheaf;
    return true;
}

/* The earliest sheaf stays for those to come. */
bool ksi_past_file_shadows(ksi_past *past)
{
    ksi_sheaf *sheaf = past->unfiled;
    if (sheaf->count == 0)
        return false;
    for (size_t i = 0; i < sheaf->count; i++)
        past->shadows[sheaf->items[i].node] = sheaf->items[i].address;
    sheaf->count = 0;
    past->unfiled = sheaf->earlier ? sheaf->earlier : sheaf;
    return true;
}

const char *ksi_past_asset_name(const ksi_past *past, const void *pointer, const ks_type *type)
{
    const void *const asset[] = { pointer, type };
    return ksi_index_get(&past->assets, KSI_KEY(asset));
}

/* It stops the walk when out of memory. */
static bool name_asset(ksi_walk *walk, const ksi_place *place)
{
    ksi_past *past = walk->context;
    const ks_host *host = &past->world->host;
    const ksi_shape *shape = place->member->shape;
    if (shape->kind != KS_KIND_REFERENCE)
        return true;
    const void *const asset[] = { ksi_load_pointer(place->address), shape->type->element };
    if (!asset[0] || ksi_past_asset_name(past, asset[0], asset[1]) ||
        ksi_past_at_address(past, asset[0], shape->element))
        return false;
    const char *name = host->identify(host->context, asset[0], asset[1]);
    const char *copy = name ? ksi_arena_text(&past->arena, ksi_text_of(name)) : NULL;
    walk->stop = name && !(copy && ksi_index_put(&past->assets, KSI_KEY(asset), copy));
    return false;
}

bool ksi_past_name_assets(ksi_past *past, const ksi_shape *shape, char *address, uint8_t filter)
{
    ksi_walk walk = { .allocator = past->arena.allocator,
                      .traits = KSI_TRAIT_ASSET,
                      .filter = filter,
                      .enter = name_asset,
                      .context = past };
    ksi_walk_run(&walk, ksi_place_of(shape, address));
    return !walk.stop;
}

const ksi_node *ksi_past_former(const ksi_past *past, uint32_t node)
{
    return &recall(past, (key){ BY_NUMBER, .number = node })->node;
}

uint32_t ksi_past_at_position(const ksi_past *past, size_t position)
{
    uint32_t node = past->world->order.items[position];
    const former *gone =
        node ? NULL : recall(past, (key){ BY_POSITION, .number = (uint32_t)position });
    return gone ? gone->number : node;
}

/* A node that is displaced has been looked for among the formers. */
static uint32_t if_unchanged(const ksi_past *past, uint32_t node)
{
    bool is_unchanged = ksi_node_at(past->world, node)->position < past->end &&
                        !ksi_bitset_has(&past->displaced, node);
    return is_unchanged ? node : 0;
}

uint32_t ksi_past_find(const ksi_past *past, uint32_t outer, ksi_name name)
{
    const former *gone = recall(past, (key){ BY_NAME, outer, name });
    return gone ? gone->number : if_unchanged(past, ksi_tree_find(past->world, outer, name));
}

uint32_t ksi_past_at_address(const ksi_past *past, const void *pointer, const ksi_shape *target)
{
    const ks_world *world = past->world;
    for (size_t i = 0; i < (target ? target->variant_count : 1); i++) {
        size_t offset = target ? target->variants[i].offset : 0;
        const void *start = ksi_load_pointer(&(uintptr_t){ (uintptr_t)pointer - offset });
        const key wanted = { BY_NUMBER, .number = ksi_past_departed(past, start) };
        for (const former *gone = recall(past, wanted); gone; gone = gone->earlier) {
            if (ksi_shape_base_offset(world->families.items[gone->node.type].shape, target) ==
                (ptrdiff_t)offset)
                return gone->number;
        }
    }
    return if_unchanged(past, ksi_addresses_find(world, pointer, target));
}
