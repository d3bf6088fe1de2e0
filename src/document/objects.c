/* The public calls that list, add, remove, move and retype objects. */
#include "document/objects.h"

#include "document/convert.h"
#include "document/definition.h"
#include "document/directory.h"
#include "document/forms.h"
#include "document/places.h"
#include "document/spot.h"
#include "document/visit.h"
#include "reflect/name.h"

_Static_assert((int)KS_ROLE_SPAWNED == KSI_ROLE_SPAWNED && (int)KS_ROLE_PLACED == KSI_ROLE_PLACED &&
                   (int)KS_ROLE_LINK == KSI_ROLE_LINK && (int)KS_ROLE_OUTSIDE == KSI_ROLE_OUTSIDE,
               "the public roles are the stored ones");

static ksi_entry *entry_at(const ks_document *document, uint32_t entry)
{
    return &document->records.items[entry].entry;
}

static void fail_at(ks_document *document, uint32_t entry, ks_status status, const char *cause)
{
    ksi_fail(&document->error, status, "%s", cause);
    ksi_spot_blame(document, entry, ksi_text_of(""));
}

/* Whether `item` is an object or a link, or with `or_top` KS_NO_ITEM. Opens the directory. */
static bool check_path_holder(ks_document *document, ks_item item, bool or_top)
{
    if ((item != KS_NO_ITEM || !or_top) && ksi_document_check_entry(document, item) &&
        entry_at(document, item)->role == KSI_ROLE_OUTSIDE)
        fail_at(document, item, KS_ERROR_ARGUMENT, "an outside name is not a path");
    return ksi_directory_open(document);
}

static bool is_within(const ks_document *document, uint32_t at, uint32_t root)
{
    if (ksi_directory_first(document, root) == KSI_NONE)
        return at == root;
    while (at != KSI_NONE && at != root)
        at = entry_at(document, at)->outer;
    return at == root;
}

ks_item ks_document_next(ks_document *document, ks_item previous, const char *type)
{
    const ks_type *wanted = type ? ksi_document_definition(document, ksi_text_of(type)) : NULL;
    if (!ksi_document_ok(document) || (type && !wanted))
        return KS_NO_ITEM;
    for (uint32_t entry = previous + 1; entry < document->records.count; entry++) {
        const ks_type *held = ksi_document_type_of(document, entry);
        if (held && (!wanted || ksi_forms_include(document, wanted, held)))
            return entry;
    }
    return KS_NO_ITEM;
}

ks_item ks_document_next_in(ks_document *document, ks_item outer, ks_item previous)
{
    if (!check_path_holder(document, outer, true) || !check_path_holder(document, previous, true))
        return KS_NO_ITEM;
    if (previous == KS_NO_ITEM)
        return ksi_directory_first(document, outer);
    if (entry_at(document, previous)->outer == outer)
        return ksi_directory_next(document, previous);
    fail_at(document, previous, KS_ERROR_ARGUMENT, "it is not directly inside that outer");
    return KS_NO_ITEM;
}

ks_role ks_document_role(ks_document *document, ks_item item)
{
    bool exists = ksi_document_ok(document) && item < document->records.count;
    return exists ? (ks_role)entry_at(document, item)->role : KS_ROLE_NONE;
}

ks_item ks_document_outer(ks_document *document, ks_item item)
{
    const ksi_tour *tour = ksi_document_tour_of(document, item);
    if (!ksi_document_check_entry(document, tour ? tour->entry : item))
        return KS_NO_ITEM;
    return tour ? tour->entry : entry_at(document, item)->outer;
}

ksi_datum *ksi_document_embody(ks_document *document, uint32_t entry, ksi_role role,
                               const ks_type *type)
{
    uint32_t number = ksi_document_object_type(document, type);
    ksi_datum *tree = number == KSI_NONE ? NULL : ksi_datum_array(document, 1);
    if (!tree || !ksi_datum_reset(document, type, tree))
        return NULL;
    document->records.items[entry].own = tree;
    entry_at(document, entry)->type = (uint16_t)number;
    entry_at(document, entry)->role = (uint16_t)role;
    return tree;
}

/* An outer that is in one already is the cell as the map has it, and the stored one wins anyway. */
static bool enters_stored_partition(ks_document *document, uint32_t entry)
{
    const uint32_t outer = entry_at(document, entry)->outer;
    const bool is_in_object = outer != KSI_NONE && ksi_entry_has_data(entry_at(document, outer));
    ksi_out text = { .allocator = &document->allocator };
    const ksi_text path = ksi_places_path(document, entry, &text);
    const bool enters = ksi_places_is_intrusion(
        document, is_in_object ? ksi_path_outer(path) : ksi_text_of(""), path);
    ksi_out_free(&text);
    return enters;
}

ks_item ks_document_add(ks_document *document, const char *type, ks_item outer, const char *name)
{
    const ks_type *definition =
        type ? ksi_definition_require(document, type, KS_KIND_STRUCT, KS_KIND_STRUCT) : NULL;
    if (!check_path_holder(document, outer, true))
        return KS_NO_ITEM;
    uint32_t entry = ksi_document_mention_in(document, outer, ksi_text_of(name));
    if (entry == KSI_NONE || !definition)
        return entry;
    if (ksi_entry_has_data(entry_at(document, entry)))
        fail_at(document, entry, KS_ERROR_DUPLICATE, "an object already has this path");
    else if (enters_stored_partition(document, entry))
        fail_at(document, entry, KS_ERROR_ARGUMENT,
                "an object cannot be added to a stored partition");
    else
        ksi_document_embody(document, entry, KSI_ROLE_SPAWNED, definition);
    return ksi_document_ok(document) ? entry : KS_NO_ITEM;
}

void ks_document_retype(ks_document *document, ks_item object, const char *type)
{
    const ks_type *definition =
        ksi_definition_require(document, type, KS_KIND_STRUCT, KS_KIND_STRUCT);
    ksi_spot old = ksi_spot_find(document, object, ksi_text_of(""), KSI_ACCESS_READ);
    if (!old.type || !ksi_document_check_entry(document, object))
        return;
    ksi_datum converted;
    ksi_datum *tree = NULL;
    if (ksi_datum_convert(document, (ksi_typed_datum){ old.type, old.node }, definition,
                          (ksi_conversion){ .drops_fields = true }, &converted)) {
        ksi_role role = (ksi_role)entry_at(document, object)->role;
        tree = ksi_document_embody(document, object, role, definition);
    }
    if (tree)
        *tree = converted;
    ksi_spot_blame(document, object, ksi_text_of(""));
}

/* Removes an entry that has no inners. */
static void retire(ks_document *document, uint32_t entry, uint32_t successor)
{
    ksi_directory_detach(document, entry);
    entry_at(document, entry)->role = KSI_ROLE_REMOVED;
    entry_at(document, entry)->outer = successor;
    if (document->root == entry)
        document->root = KSI_NONE;
}

void ksi_document_remove(ks_document *document, uint32_t entry, uint32_t successor)
{
    for (uint32_t at = entry;;) {
        while (ksi_directory_first(document, at) != KSI_NONE)
            at = ksi_directory_first(document, at);
        if (at == entry)
            break;
        uint32_t outer = entry_at(document, at)->outer;
        retire(document, at, KSI_NONE);
        at = outer;
    }
    retire(document, entry, successor);
}

void ks_document_remove(ks_document *document, ks_item item, ks_item successor)
{
    if (!ksi_document_check_entry(document, item) || !ksi_directory_open(document) ||
        (successor != KS_NO_ITEM && !ksi_document_check_entry(document, successor)))
        return;
    if (is_within(document, successor, item)) {
        fail_at(document, successor, KS_ERROR_ARGUMENT, "the successor would be removed too");
        return;
    }
    ksi_out out = { .allocator = &document->allocator };
    ksi_text path = ksi_places_path(document, item, &out);
    if (ksi_document_ok(document))
        ksi_document_remove(document, item, successor);
    if (path.size > 0)
        ksi_places_remove(document, path);
    ksi_out_free(&out);
}

/* Gives an entry the outer and the name of `key`, which are free. */
static void relocate(ks_document *document, uint32_t entry, ksi_entry key)
{
    ksi_entry *held = entry_at(document, entry);
    ksi_directory_detach(document, entry);
    held->outer = key.outer;
    held->base = key.base;
    held->suffix = key.suffix;
    ksi_directory_attach(document, entry);
}

/* An entry that is moving, and the one that has its new path. */
typedef struct collision {
    uint32_t mover;
    uint32_t occupant;
} collision;

typedef KSI_ARRAY(collision) collisions;

static ksi_entry key_in(const ks_document *document, uint32_t entry, uint32_t outer)
{
    ksi_entry key = *entry_at(document, entry);
    key.outer = outer;
    return key;
}

/* Extends `found` with the collisions that its first brings about, outers first. */
static void find_collisions(ks_document *document, collisions *found)
{
    for (size_t i = 0; i < found->count && ksi_document_ok(document); i++) {
        collision pair = found->items[i];
        if (ksi_entry_has_data(entry_at(document, pair.mover)) &&
            ksi_entry_has_data(entry_at(document, pair.occupant)))
            fail_at(document, pair.occupant, KS_ERROR_DUPLICATE, "an object already has this path");
        for (uint32_t inner = ksi_directory_first(document, pair.mover); inner != KSI_NONE;
             inner = ksi_directory_next(document, inner)) {
            ksi_entry key = key_in(document, inner, pair.occupant);
            collision next = { inner, ksi_directory_find(document, &key) };
            if (next.occupant != KSI_NONE)
                ksi_document_allocated(document, KSI_PUSH(&document->allocator, found, next));
        }
    }
}

/* Their inners no longer collide. The one that is an object stays, and takes the other's. */
static uint32_t merge(ks_document *document, collision pair)
{
    ksi_entry place = *entry_at(document, pair.occupant);
    uint32_t kept = ksi_entry_has_data(&place) ? pair.occupant : pair.mover;
    uint32_t merged = kept == pair.mover ? pair.occupant : pair.mover;
    while (ksi_directory_first(document, merged) != KSI_NONE) {
        uint32_t inner = ksi_directory_first(document, merged);
        relocate(document, inner, key_in(document, inner, kept));
    }
    retire(document, merged, kept);
    if (kept == pair.mover)
        relocate(document, kept, place);
    return kept;
}

static uint32_t move_onto(ks_document *document, collision first)
{
    collisions found = { 0 };
    if (is_within(document, first.mover, first.occupant))
        fail_at(document, first.occupant, KS_ERROR_DUPLICATE, "one of its outers has this path");
    else if (ksi_document_allocated(document, KSI_PUSH(&document->allocator, &found, first)))
        find_collisions(document, &found);
    uint32_t kept = KSI_NONE;
    while (found.count > 0 && ksi_document_ok(document))
        kept = merge(document, found.items[--found.count]);
    ksi_release(&document->allocator, found.items);
    return kept;
}

uint32_t ksi_document_move(ks_document *document, uint32_t entry, uint32_t outer, ksi_text name)
{
    ksi_entry key = key_in(document, entry, outer);
    if (!ksi_directory_open(document) ||
        (name.data && !ksi_directory_key(document, outer, name, &key)))
        return KSI_NONE;
    if (is_within(document, outer, entry)) {
        fail_at(document, entry, KS_ERROR_ARGUMENT, "an object cannot move into itself");
        return KSI_NONE;
    }
    uint32_t occupant = ksi_directory_find(document, &key);
    if (occupant == KSI_NONE)
        relocate(document, entry, key);
    else if (occupant != entry)
        return move_onto(document, (collision){ entry, occupant });
    return entry;
}

bool ksi_document_holds_objects(ks_document *document, uint32_t entry)
{
    uint32_t at = ksi_directory_open(document) ? entry : KSI_NONE;
    while (at != KSI_NONE && !ksi_entry_has_data(entry_at(document, at)))
        at = ksi_directory_walk(document, entry, at);
    return at != KSI_NONE;
}

uint32_t ksi_document_move_to(ks_document *document, uint32_t entry, ksi_text path)
{
    char name[KSI_MAX_NAME_SIZE];
    size_t size = 0;
    uint32_t outer = KSI_NONE;
    while (ksi_path_take(&path, name, &size)) {
        if (path.size == 0)
            return ksi_document_move(document, entry, outer, (ksi_text){ name, size });
        outer = ksi_document_mention_in(document, outer, (ksi_text){ name, size });
    }
    ksi_fail(&document->error, KS_ERROR_ARGUMENT, "its new path is malformed");
    return KSI_NONE;
}

/* The path that a move would give `entry`, in `out`. */
static ksi_text destination(ks_document *document, uint32_t entry, uint32_t outer, ksi_text name,
                            ksi_out *out)
{
    const ksi_entry *held = entry_at(document, entry);
    if (outer != KSI_NONE) {
        ksi_document_append_path(document, outer, out);
        ksi_out_byte(out, '.');
    }
    ksi_name_append(out, name.data ? name : document->names.keys.items[held->base].text,
                    name.data ? 0 : held->suffix);
    ksi_text path = ksi_text_of(ksi_out_string(out));
    ksi_document_allocated(document, !out->failed);
    return path;
}

void ks_document_move(ks_document *document, ks_item item, ks_item outer, const char *name)
{
    if (!check_path_holder(document, item, false) || !check_path_holder(document, outer, true))
        return;
    ksi_out texts[] = { { .allocator = &document->allocator },
                        { .allocator = &document->allocator } };
    ksi_text from = ksi_places_path(document, item, &texts[0]);
    ksi_text to =
        from.size ? destination(document, item, outer, ksi_text_of(name), &texts[1]) : from;
    bool has_places = !ksi_text_equal(from, to) && ksi_places_check_move(document, from, to);
    if (has_places && ksi_places_is_intrusion(document, from, to) &&
        ksi_document_holds_objects(document, item))
        fail_at(document, item, KS_ERROR_ARGUMENT, "an object cannot move into a stored partition");
    if (ksi_document_move(document, item, outer, ksi_text_of(name)) != KSI_NONE && has_places)
        ksi_places_move(document, from, to);
    ksi_out_free(&texts[0]);
    ksi_out_free(&texts[1]);
}
