/* The entries for what a save refers to and does not hold. */
#include "archive/roster.h"

#include "reflect/name.h"

typedef struct outside_key {
    uintptr_t nothing; /* zero, so that it cannot equal a name */
    const void *pointer;
    const ks_type *type;
} outside_key;

typedef struct absent_key {
    uint32_t outer;
    ksi_name name;
} absent_key;

/* What is spawned and never saved will not be there after a restart, and its name may then be a
 * stranger's. The answer must not depend on what has been linked so far, which threads change. */
bool ksi_roster_can_link(const ksi_roster *roster, uint32_t node)
{
    const ks_world *world = roster->world;
    bool placed = true;
    while (node != KSI_TOP && world->marks[node] - 1 >= roster->filled_count) {
        const ksi_node *self = ksi_roster_node(roster, node);
        placed &= (self->flags & (KSI_NODE_PLACED | KSI_NODE_SLOT)) != 0;
        if (!placed && ksi_is_left_out(world, self))
            return false;
        node = self->outer;
    }
    return true;
}

void ksi_roster_link(ksi_roster *roster, uint32_t node, ks_error *error)
{
    ks_world *world = roster->world;
    size_t first = roster->links.count;
    for (; node != KSI_TOP && !world->marks[node] && ksi_ok(error);
         node = ksi_roster_node(roster, node)->outer) {
        if (!KSI_PUSH(&world->allocator, &roster->links, node))
            ksi_fail_memory(error);
    }
    for (size_t i = roster->links.count; i-- > first && ksi_ok(error);) {
        const ksi_node *self = ksi_roster_node(roster, roster->links.items[i]);
        ksi_roster_add_entry(roster, self->name, world->marks[self->outer] - 1, 0, KSI_ROLE_LINK,
                             error);
        world->marks[roster->links.items[i]] = roster->coder.entry_count;
    }
}

/* The entry of a name that no node has. */
static uint32_t link_absent(ksi_roster *roster, absent_key key, ks_error *error)
{
    uint32_t number = ksi_value_number(ksi_index_get(&roster->absent, KSI_KEY(key)));
    if (number)
        return number - 1;
    ksi_roster_add_entry(roster, key.name, key.outer, 0, KSI_ROLE_LINK, error);
    if (!ksi_index_put(&roster->absent, KSI_KEY(key),
                       ksi_number_as_value(roster->coder.entry_count)))
        ksi_fail_memory(error);
    return roster->coder.entry_count - 1;
}

uint32_t ksi_roster_link_path(ksi_roster *roster, ksi_text path, ks_error *error)
{
    ks_world *world = roster->world;
    uint32_t node = KSI_TOP; /* KSI_NONE once the path has left the tree */
    uint32_t entry = KSI_NONE;
    char text[KSI_MAX_NAME_SIZE];
    for (ksi_text base = { text, 0 }; ksi_ok(error) && ksi_path_take(&path, text, &base.size);) {
        ksi_name name = { .suffix = ksi_name_split(&base) };
        name.base = ksi_index_add(&world->names, base);
        if (name.base == KSI_NONE) {
            ksi_fail_memory(error);
            break;
        }
        uint32_t inner = node == KSI_NONE ? 0
                         : roster->past   ? ksi_past_find(roster->past, node, name)
                                          : ksi_tree_find(world, node, name);
        node = inner && ksi_roster_can_link(roster, inner) ? inner : KSI_NONE;
        if (node != KSI_NONE)
            ksi_roster_link(roster, node, error);
        entry = node != KSI_NONE ? world->marks[node] - 1
                                 : link_absent(roster, (absent_key){ entry, name }, error);
    }
    return ksi_ok(error) ? entry + KSI_REFERENCE_FIRST : KSI_REFERENCE_NULL;
}

uint32_t ksi_roster_link_outside(ksi_roster *roster, ksi_text name, ks_error *error)
{
    uint32_t word = ksi_value_number(ksi_index_get(&roster->outside, name));
    if (word)
        return word;
    uint32_t base = ksi_index_add(&roster->world->names, name);
    word = roster->coder.entry_count + KSI_REFERENCE_FIRST;
    if (base == KSI_NONE || !ksi_index_put(&roster->outside, name, ksi_number_as_value(word)))
        ksi_fail_memory(error);
    else
        ksi_roster_add_entry(roster, (ksi_name){ base, 0 }, KSI_NONE, 0, KSI_ROLE_OUTSIDE, error);
    return word;
}

uint32_t ksi_roster_find_outside(const ksi_roster *roster, const void *pointer, const ks_type *type)
{
    outside_key key = { 0, pointer, type };
    return ksi_value_number(ksi_index_get(&roster->outside, KSI_KEY(key)));
}

uint32_t ksi_roster_add_outside(ksi_roster *roster, const void *pointer, const ks_type *type,
                                ks_error *error)
{
    const ks_host *host = &roster->world->host;
    const char *known = roster->past ? ksi_past_asset_name(roster->past, pointer, type) : NULL;
    ksi_text name = ksi_text_of(known ? known : host->identify(host->context, pointer, type));
    uint32_t word = KSI_REFERENCE_LOST;
    if (name.data && ksi_name_fault(name))
        ksi_fail(error, KS_ERROR_HOST, "the name \"%.100s\" from the host's identify %s", name.data,
                 ksi_name_fault(name));
    else if (name.data)
        word = ksi_roster_link_outside(roster, name, error);
    outside_key key = { 0, pointer, type };
    if (!ksi_index_put(&roster->outside, KSI_KEY(key), ksi_number_as_value(word)))
        ksi_fail_memory(error);
    return word;
}
