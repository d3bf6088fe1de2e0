/* What a document is made of, and how the code beside it reaches entries and their trees.
 *
 * An entry is a ks_item, and KSI_NONE is KS_NO_ITEM. Entries are numbered in document order, in
 * which an outer may follow its inners once something was moved. Every function here fails through
 * `document->error`. The ksi_ functions trust their entry numbers; the public ones check them. */
#ifndef KSI_DOCUMENT_DOCUMENT_H
#define KSI_DOCUMENT_DOCUMENT_H

#include "document/datum.h"
#include "format/archive.h"

/* A role beside those of ksi_role. Skip such entries. The `outer` of one is its successor. */
#define KSI_ROLE_REMOVED KS_ROLE_NONE

typedef struct ksi_record {
    ksi_entry entry; /* `base` is among the document's names, and `type` among its object_types */
    uint32_t batch;  /* with `row`, where an object of the archive lies */
    uint32_t row;
    ksi_datum *own; /* or the tree of one that was added or retyped */
} ksi_record;

/* An archive that holds values of the document: the one that it was opened from, a delta, or a
 * grafted partition. */
typedef struct ksi_layer {
    const ksi_archive *archive;
    uint32_t *entries; /* the document's for each of the archive's; NULL if they are the same */
    uint32_t *latest_batches; /* by the archive's object type */
    ks_document *owner;       /* of `archive`, unless that is the document itself */
    const char *partition;    /* the path of a stored one: see graft.h */
} ksi_layer;

/* The document's word for a reference that one of the layer's blocks holds. */
static inline uint32_t ksi_layer_reference(const ksi_layer *layer, uint32_t word)
{
    if (!layer->entries || word < KSI_REFERENCE_FIRST)
        return word;
    uint32_t entry = layer->entries[word - KSI_REFERENCE_FIRST];
    return entry == KSI_NONE ? KSI_REFERENCE_LOST : KSI_REFERENCE_FIRST + entry;
}

/* The objects of one block. */
typedef struct ksi_batch {
    const ksi_layer *layer;
    const ksi_section *section;
    ksi_arena arena;
    ksi_datum *roots; /* NULL while it is not decoded */
    bool edited;      /* so it stays decoded, and its section is out of date */
    bool stale;       /* listed in stale_batches */
} ksi_batch;

typedef struct ksi_document_type {
    const ks_type *type;
    bool reshaped; /* its lanes are no longer those of the archive's blocks */
} ksi_document_type;

struct ks_document {
    ks_allocator allocator;
    ks_limits limits; /* resolved */
    ks_error error;
    ksi_arena arena; /* types, metadata, and the nodes and text of edits */

    ksi_manifest manifest; /* edit it directly; counters go in `arena` */
    ks_metadata metadata;
    KSI_ARRAY(ks_metadata_entry) metadata_entries;
    uint32_t root; /* of a manifest whose scope has one; KSI_NONE means the first object */

    KSI_ARRAY(ksi_counter) counters; /* those of a decoded manifest */
    ksi_index counter_names;
    KSI_ARRAY(ksi_forward) forwards; /* those of a manifest that has gained some */

    KSI_ARRAY(struct ksi_stored_partition) partitions; /* see partitions.h */
    bool partitions_listed;
    /* If set, tells of partitions inside it that rest somewhere else. Fails through the document.
     */
    bool (*is_stored_apart)(void *context, ks_document *document, ksi_text path);
    void *apart_context;
    uintptr_t origin; /* the address of the document that this is an opened partition of, or 0 */

    KSI_ARRAY(ks_type *) definitions;
    ksi_index definitions_by_name;
    ksi_index added_members;                   /* see definition.c */
    KSI_ARRAY(ksi_document_type) object_types; /* it may have no objects left of some */
    ksi_index object_type_numbers;             /* by the address of the definition */

    KSI_ARRAY(ksi_record) records; /* by entry */
    ksi_index names;
    struct ksi_directory *directory; /* paths and inners; made when first needed */
    uint32_t declared_count;         /* while decoding: see encoding.h */
    uint64_t built_size;             /* of the nodes and text that edits and decoders made */

    const ks_encoding *encoding; /* what it was decoded from, or NULL */
    bool has_archive;
    ksi_archive archive; /* as it was opened; the definitions are shared, and edited in place */
    ksi_file *file;
    const char *file_path;
    ksi_out bytes;                 /* the archive, if the document owns it */
    KSI_ARRAY(ksi_layer *) layers; /* `archive`, then the others in the order of their coming */
    uint64_t identity;             /* of `archive`, or of the last delta */
    KSI_ARRAY(ksi_batch) batches;
    KSI_ARRAY(uint32_t) stale_batches;
    ksi_block block;
    ksi_section_buffers buffers;

    KSI_ARRAY(struct ksi_tour *) visits; /* the calls of ks_document_each under way */
    const struct ksi_turn *turn;         /* the migration under way: see forms.h */
    ksi_out scratch;                     /* for messages */
};

/* To open another document like this one, which must be sound. Failing to is a failure of this one.
 */
static inline ks_document_options ksi_document_options(ks_document *document)
{
    return (ks_document_options){ document->allocator, document->limits,
                                  .error = &document->error };
}

/* Opens a source that outlives the document. */
ks_document *ksi_document_open_source(ksi_source source, const ks_document_options *options);
/* Opens bytes that came from the options' allocator, and takes them over even if it fails. */
ks_document *ksi_document_open_owned(ksi_out *bytes, const ks_document_options *options);

/* Adds a layer, with a batch for each of its blocks. It fills in `archive`, and `latest_batches` if
 * that is NULL. The document takes over `owner`, and `entries`, which come from its allocator, even
 * if it fails. */
void ksi_document_add_layer(ks_document *document, ksi_layer layer);
/* The `latest_batches` of layers that have decoded nothing yet. NULL on failure. */
uint32_t *ksi_document_latest_batches(ks_document *document, size_t type_count);

/* Moves an archive from its file into memory, and closes the file. */
void ksi_document_release_file(ks_document *document);

static inline bool ksi_document_ok(const ks_document *document)
{
    return ksi_ok(&document->error);
}

static inline const ksi_entry *ksi_document_entry(const ks_document *document, uint32_t entry)
{
    return &document->records.items[entry].entry;
}

/* The type of an object; NULL for any other entry. */
static inline const ks_type *ksi_document_type_of(const ks_document *document, uint32_t entry)
{
    const ksi_entry *held = ksi_document_entry(document, entry);
    return ksi_entry_has_data(held) ? document->object_types.items[held->type].type : NULL;
}

/* Fails with KS_ERROR_MEMORY unless `succeeded`, which it returns. */
static inline bool ksi_document_allocated(ks_document *document, bool succeeded)
{
    if (!succeeded)
        ksi_fail_memory(&document->error);
    return succeeded;
}

/* How much of a caller's text a message shows, for "%.*s". */
static inline int ksi_shown_size(ksi_text text)
{
    return text.size < 200 ? (int)text.size : 200;
}

/* A copy of `text` with a NUL after it, for as long as the document. NULL on failure. */
const char *ksi_document_keep(ks_document *document, ksi_text text);

/* Whether the document is sound and a caller's `item` is an entry that was not removed. */
bool ksi_document_check_entry(ks_document *document, ks_item item);

/* The number of a struct among the object types, new or not. KSI_NONE on failure. */
uint32_t ksi_document_object_type(ks_document *document, const ks_type *type);

/* Trees. */

/* An object's tree, valid until ks_document_trim or a write. NULL on failure. */
const ksi_datum *ksi_document_read(ks_document *document, uint32_t entry);
/* The same, to change: it stays for good, and is encoded again by the next write. */
ksi_datum *ksi_document_edit(ks_document *document, uint32_t entry);

/* The KSI_REFERENCE_ word of a reference or an interior pointer, after any removals. Never take it
 * from the node directly. */
uint32_t ksi_document_follow(const ks_document *document, uint32_t mark);

/* Paths. Nothing here takes more than the length of the path, after one pass to index them. */

/* Appends the name, with no escapes. */
void ksi_document_append_name(const ks_document *document, uint32_t entry, ksi_out *out);
/* Appends the whole path; for an outside name, that name as it is. */
void ksi_document_append_path(const ks_document *document, uint32_t entry, ksi_out *out);

/* The object or link called `name`, with no escapes, or KSI_NONE. */
uint32_t ksi_document_find_in(ks_document *document, uint32_t outer, ksi_text name);
/* Follows `path` as far as it names entries, and leaves the rest in it: "Map.Hero.unit.health"
 * gives Map.Hero and "unit.health". KSI_NONE if even the first name is unknown. */
uint32_t ksi_document_find_prefix(ks_document *document, ksi_text *path);

/* Each finds an entry, or adds it as a link, with links for the outers that it lacks. KSI_NONE on
 * failure: KS_ERROR_ARGUMENT for a malformed name or path, or KS_ERROR_LIMIT. */
uint32_t ksi_document_mention(ks_document *document, ksi_text path);
uint32_t ksi_document_mention_in(ks_document *document, uint32_t outer, ksi_text name);
/* The same for an outside name. Those are apart from paths: "a.b" can be both. */
uint32_t ksi_document_mention_outside(ks_document *document, ksi_text name);

#endif
