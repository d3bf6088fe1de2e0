/* A save as objects with named, typed values: read, edit and write it with no game code.
 *
 * Errors are sticky. After the first failure every call does nothing and returns zero, NULL or
 * KS_NO_ITEM, and writing is refused, so make the edits and then check once.
 *
 * Values are decoded a block at a time, when first asked for. One thread at a time may use a
 * document. docs/documents.md is the guide. */
#ifndef KEEPSAKE_DOCUMENT_H
#define KEEPSAKE_DOCUMENT_H

#include <keepsake/metadata.h>
#include <keepsake/report.h>
#include <keepsake/stream.h>

KS_BEGIN_C

typedef struct ks_document ks_document;

/* Another spelling of a document than the archive, such as text or JSON. */
typedef struct ks_encoding ks_encoding;

/* An object or a link, which keeps its number for as long as the document is open. During
 * ks_document_each it may also be a value inside an object. */
typedef uint32_t ks_item;
#define KS_NO_ITEM UINT32_MAX

typedef enum ks_role {
    KS_ROLE_SPAWNED, /* an object that a load finds or spawns */
    KS_ROLE_PLACED,  /* an object that a load must find */
    KS_ROLE_LINK,    /* only the path of an object that the save does not hold */
    KS_ROLE_OUTSIDE, /* only the host's name for something that is no object */
    KS_ROLE_NONE     /* removed, or no item at all */
} ks_role;

typedef struct ks_document_options {
    ks_allocator allocator;
    ks_limits limits;                   /* for reading and for writing */
    const ks_encoding *const *decoders; /* what to accept besides archives; ends with NULL */
    bool borrow;     /* ks_document_open_memory makes no copy: the bytes outlive the document */
    ks_error *error; /* if not NULL, receives the reason when there is no document to return */
    KS_RESERVED(4);
} ks_document_options;

/* Each returns NULL on failure. `options` may be NULL. A file stays open until the document is
 * freed. */
KS_API ks_document *ks_document_new(const ks_document_options *options);
KS_API ks_document *ks_document_open_file(const char *path, const ks_document_options *options);
KS_API ks_document *ks_document_open_memory(const void *data, size_t size,
                                            const ks_document_options *options);
KS_API ks_document *ks_document_open_stream(const ks_stream *stream,
                                            const ks_document_options *options);
/* A whole save with the deltas that follow it applied. Writing it compacts the chain. A delta that
 * is out of place fails with KS_ERROR_CHAIN. */
KS_API ks_document *ks_document_open_chain(const ks_source *links, size_t count,
                                           const ks_document_options *options);
/* Accepts NULL. */
KS_API void ks_document_free(ks_document *document);

/* A NULL `encoding` writes an archive, and `report` may be NULL. For an archive it lists the
 * references that lost their target. A file is replaced atomically, and may be the one that was
 * opened. */
KS_API ks_status ks_document_write_file(ks_document *document, const char *path,
                                        const ks_encoding *encoding, ks_report *report);
KS_API ks_status ks_document_write_memory(ks_document *document, ks_buffer *buffer,
                                          const ks_encoding *encoding, ks_report *report);
KS_API ks_status ks_document_write_stream(ks_document *document, const ks_stream *stream,
                                          const ks_encoding *encoding, ks_report *report);

/* The first failure. */
KS_API const ks_error *ks_document_error(const ks_document *document);
/* Forgets it. The call that failed changed no value, unless it ran out of memory. */
KS_API void ks_document_clear_error(ks_document *document);
/* Fails with KS_ERROR_MIGRATION: how a migration refuses what it finds. */
KS_API void ks_document_fail(ks_document *document, const char *message);

/* Frees the decoded blocks that were not edited, but for the latest of each type. Call it after
 * each object of a walk to keep memory flat. Strings that were read before it, or before a write,
 * are no longer valid. */
KS_API void ks_document_trim(ks_document *document);

/* The save as a whole. */

/* Valid until the next change to it. Do not free it. */
KS_API const ks_metadata *ks_document_metadata(const ks_document *document);
/* Copies `value`; NULL removes the key. */
KS_API void ks_document_set_metadata(ks_document *document, const char *key, const ks_value *value);

/* The version of the struct type called `type`, or with NULL that of the game. */
KS_API uint32_t ks_document_version(ks_document *document, const char *type);
KS_API void ks_document_set_version(ks_document *document, const char *type, uint32_t version);

/* Stored partitions: the subtrees that were unloaded when the save was made. Each is an archive
 * with its own schema, whose objects and types no other call on this document sees. */

/* Their paths, from 0 until it returns NULL, in the order of their bytes. */
KS_API const char *ks_document_partition_at(ks_document *document, size_t index);
/* A copy of one as a document, with its paths as they are now. Free it. NULL on failure. */
KS_API ks_document *ks_document_open_partition(ks_document *document, const char *path);
/* Stores the object that `source` has at `path`, with all inside it, in place of any partition that
 * was there. A NULL `source` forgets the partition. */
KS_API void ks_document_set_partition(ks_document *document, const char *path, ks_document *source);

/* Objects. KS_NO_ITEM as an outer is the top. */

/* The object or link at `path`. KS_NO_ITEM, which is no failure, if there is none. */
KS_API ks_item ks_document_find(ks_document *document, const char *path);
/* The object after `previous` (KS_NO_ITEM: the first) of the type called `type` (NULL: any). */
KS_API ks_item ks_document_next(ks_document *document, ks_item previous, const char *type);
/* The same among the objects and links directly inside `outer`. Fetch the next before moving or
 * removing one. */
KS_API ks_item ks_document_next_in(ks_document *document, ks_item outer, ks_item previous);

KS_API ks_role ks_document_role(ks_document *document, ks_item item);
/* For a value inside an object, that object. */
KS_API ks_item ks_document_outer(ks_document *document, ks_item item);
/* They write as snprintf would, and return the full length. */
KS_API size_t ks_document_name(ks_document *document, ks_item item, char *text, size_t capacity);
KS_API size_t ks_document_path(ks_document *document, ks_item item, char *text, size_t capacity);

/* Adds a spawned object whose fields are all absent, or with a NULL `type` a link. An object takes
 * over a link of the same path, with the references to it. No object can be added or moved to a
 * stored partition: see ks_document_set_partition. */
KS_API ks_item ks_document_add(ks_document *document, const char *type, ks_item outer,
                               const char *name);
/* Removes `item` and all inside it, stored partitions too. References to `item` go to `successor`.
 * Those to what was inside, and all if `successor` is KS_NO_ITEM, are lost: a load reports them and
 * reads null. */
KS_API void ks_document_remove(ks_document *document, ks_item item, ks_item successor);
/* Gives `item` another outer, and another name unless that is NULL. References follow it. */
KS_API void ks_document_move(ks_document *document, ks_item item, ks_item outer, const char *name);
/* Gives an object another type. Fields that both have are converted as by ks_document_copy, the
 * new ones are absent, and the others are dropped. */
KS_API void ks_document_retype(ks_document *document, ks_item object, const char *type);

/* Values. `member` is the way down from `item`: "gold", "unit.health", "bag[2]", "order.attack" for
 * an arm of a union, "prices[0].key" and "prices[0].value" in a map, "" for the item itself.
 *
 * A field can be absent from one value, so that a load gives it its default. Reading it fails with
 * KS_ERROR_NOT_FOUND; setting it, or anything inside it, makes it present. */

/* Whether the member exists and has a value. Never a failure. */
KS_API bool ks_document_has(ks_document *document, ks_item item, const char *member);
/* Its stored type, or NULL, which is no failure, if it has no such member or is a link. */
KS_API const ks_type *ks_document_type_of(ks_document *document, ks_item item, const char *member);

/* A bool, a number, a string or a symbol's name. Enums and flags read as integers. A string ends in
 * a NUL that its size does not count. */
KS_API ks_value ks_document_get(ks_document *document, ks_item item, const char *member);
/* A number that does not fit fails with KS_ERROR_VALUE. An enum also takes an enumerator's name. A
 * string is copied. */
KS_API void ks_document_set(ks_document *document, ks_item item, const char *member,
                            ks_value value);
/* Makes a field absent, or leaves a union that holds this arm with none. */
KS_API void ks_document_unset(ks_document *document, ks_item item, const char *member);

/* Copies a value of any kind. Between different types, numbers and elements are converted, and
 * fields, arms and enumerators go by name; what has no place fails with KS_ERROR_VALUE. */
KS_API void ks_document_copy(ks_document *document, ks_item to, const char *to_member, ks_item from,
                             const char *from_member);

/* What a reference or an interior pointer points to; KS_NO_ITEM if it is null or lost. The member
 * that an interior pointer points to is a string, for ks_document_get and ks_document_set. */
KS_API ks_item ks_document_target(ks_document *document, ks_item item, const char *member);
KS_API void ks_document_set_target(ks_document *document, ks_item item, const char *member,
                                   ks_item target);

/* The elements of an array or a list, or the entries of a map. */
KS_API size_t ks_document_count(ks_document *document, ks_item item, const char *member);
/* Of a list or a map. New elements are zero, or structs whose fields are absent. */
KS_API void ks_document_resize(ks_document *document, ks_item item, const char *member,
                               size_t count);

/* The name of the arm that a union holds, or NULL. Setting anything in an arm chooses it. */
KS_API const char *ks_document_arm(ks_document *document, ks_item item, const char *member);
/* Chooses an arm, which starts like a new element unless it was held already; NULL for none. */
KS_API void ks_document_set_arm(ks_document *document, ks_item item, const char *member,
                                const char *arm);

/* Visits every value of the struct type called `type`: objects, and values at any depth inside
 * objects, a value before those inside it. Objects that `visit` adds are not visited. It may edit
 * values and objects, but not types. A type that the save lacks is no failure. */
KS_API void ks_document_each(ks_document *document, const char *type,
                             void (*visit)(void *context, ks_document *document, ks_item item),
                             void *context);

/* Types. A stored type is a ks_type that says nothing of memory. Structs, unions, enums and flags
 * have names, and an edit to one reaches all of its values, wherever they are.
 *
 * A `spelling` is such a name or one of: bool, i8 to i64, u8 to u64, f32, f64, string, symbol,
 * interior, ref, ref<Weapon>, list<T>, array<T,4>, map<K,T>. */

/* The type called `name`, or NULL, which is no failure. */
KS_API const ks_type *ks_document_type(ks_document *document, const char *name);
/* The named types, from 0 until it returns NULL. */
KS_API const ks_type *ks_document_type_at(ks_document *document, size_t index);

/* Adds an empty struct or union, an enum in an int32_t, or flags in a uint32_t. */
KS_API void ks_document_add_type(ks_document *document, ks_kind kind, const char *name);
KS_API void ks_document_rename_type(ks_document *document, const char *type, const char *name);
KS_API void ks_document_add_enumerator(ks_document *document, const char *type, const char *name,
                                       int64_t value);

/* These take a struct's fields or a union's arms. A new field is absent from every value. */
KS_API void ks_document_add_field(ks_document *document, const char *type, const char *field,
                                  const char *spelling);
KS_API void ks_document_remove_field(ks_document *document, const char *type, const char *field);
KS_API void ks_document_rename_field(ks_document *document, const char *type, const char *field,
                                     const char *name);
/* Converts every value as ks_document_copy does. */
KS_API void ks_document_retype_field(ks_document *document, const char *type, const char *field,
                                     const char *spelling);

KS_END_C

#endif
