/* Builds a document from the tokens of a whole export, one object at a time. */
#include "document/directory.h"
#include "document/encodings/export.h"
#include "document/encodings/nearest.h"
#include "document/encodings/reader.h"
#include "document/partitions.h"
#include "document/write.h"

typedef struct importer {
    ksi_reader reader;
    bool has_types;
    bool skipped_objects; /* they came before the types, so they need a second pass */
} importer;

/* Entries */

static const ks_type *read_object_type(ksi_reader *reader, const ksi_token *token)
{
    ks_document *document = reader->document;
    ksi_text name;
    if (!ksi_read_name(reader, token, &name))
        return NULL;
    const ks_type *type = ksi_document_definition(document, name);
    if (type && type->kind == KS_KIND_STRUCT)
        return type;
    ksi_nearest nearest = { .typed = name };
    const char *meant = NULL;
    for (size_t i = 0; i < document->definitions.count; i++) {
        type = document->definitions.items[i];
        if (type->kind == KS_KIND_STRUCT && ksi_nearest_offer(&nearest, ksi_text_of(type->name)))
            meant = type->name;
    }
    ksi_fail(&document->error, KS_ERROR_VALUE, "there is no struct \"%.*s\"%s%s%s",
             ksi_shown_size(name), name.data, meant ? ": did you mean " : "", meant ? meant : "",
             meant ? "?" : "");
    return NULL;
}

static uint32_t read_path(ksi_reader *reader, const ksi_token *token, uint32_t role)
{
    ksi_text path;
    if (!ksi_read_name(reader, token, &path) || !ksi_document_ok(reader->document))
        return KSI_NONE;
    return role == KSI_ROLE_OUTSIDE ? ksi_document_mention_outside(reader->document, path)
                                    : ksi_document_mention(reader->document, path);
}

static void read_partition(ksi_reader *reader, const ksi_token *path, const ksi_token *save);

static void read_entry(ksi_reader *reader, const ksi_token *token, bool is_in_partition)
{
    enum {
        PATH,
        ROLE,
        TYPE,
        PROPERTIES,
        SAVE
    };
    static const char *const keys[] = { "path", "role", "type", "properties", "save", NULL };
    const ksi_token *parts[KSI_COUNT_OF(keys)];
    if (!ksi_read_record(reader, token, keys, PATH + 1, parts))
        return;
    uint32_t role =
        parts[ROLE] ? ksi_read_choice(reader, parts[ROLE], ksi_role_words) : KSI_ROLE_SPAWNED;
    const char *fault = NULL;
    if (role > KSI_ROLE_PLACED && (parts[TYPE] || parts[PROPERTIES]))
        fault = "only a spawned or a placed object has a type and properties";
    else if ((role == KSI_EXPORT_PARTITION) != (parts[SAVE] != NULL))
        fault = "a partition has a \"save\", and nothing else has";
    else if (parts[SAVE] && is_in_partition)
        fault = "this partition is inside another: list it beside that";
    if (fault) {
        ksi_tape_fail(&reader->tape, token->offset, KS_ERROR_SYNTAX, "%s", fault);
        return;
    }
    if (parts[SAVE]) {
        read_partition(reader, parts[PATH], parts[SAVE]);
        return;
    }
    const ks_type *type = parts[TYPE] ? read_object_type(reader, parts[TYPE]) : NULL;
    uint32_t entry = read_path(reader, parts[PATH], role);
    ksi_datum *root = ksi_document_declare(reader->document, entry, (ksi_role)role, type);
    ksi_token empty = { .kind = KSI_TOKEN_MAP, .offset = token->offset };
    if (root)
        ksi_read_value(reader, type, parts[PROPERTIES] ? parts[PROPERTIES] : &empty, root, entry,
                       ksi_text_of(""));
}

/* The save as a whole */

static bool check_version(ksi_reader *reader, const ksi_token *root)
{
    const ksi_token *token = ksi_token_find(root, "keepsake");
    uint64_t version = 0;
    if (!token)
        return ksi_tape_fail(&reader->tape, 0, KS_ERROR_FOREIGN,
                             "not a Keepsake save: it has no \"keepsake\" property, and no schema; "
                             "ks_document_decode reads the properties of a single object");
    if (ksi_read_number(reader, &ks_type_u64, token, &version) && version > KSI_EXPORT_VERSION)
        return ksi_tape_fail(&reader->tape, token->offset, KS_ERROR_TOO_NEW,
                             "the export is of version %llu, and this library reads up to %d",
                             (unsigned long long)version, KSI_EXPORT_VERSION);
    return ksi_document_ok(reader->document);
}

/* The [end] of a partition is easily taken for that of the file, so an object may have strayed in.
 */
static void check_subtree(ksi_reader *reader, const ksi_token *object)
{
    ks_document *document = reader->document;
    const ksi_token *path = ksi_token_find(object, "path");
    uint32_t entry =
        ksi_token_find(object, "type") ? read_path(reader, path, KSI_ROLE_LINK) : KSI_NONE;
    uint32_t at = entry;
    while (at != KSI_NONE && at != document->root)
        at = ksi_document_entry(document, at)->outer;
    if (at == KSI_NONE && entry != KSI_NONE)
        ksi_fail(&document->error, KS_ERROR_VALUE,
                 "%.*s is not inside the root of this partition: list it outside the partition",
                 ksi_shown_size(ksi_token_text(path)), path->as.text);
}

static void read_subtree(ksi_reader *reader, const ksi_token *save)
{
    ks_document *document = reader->document;
    const ksi_token *parts[KSI_KEY_COUNT];
    if (!ksi_read_save_parts(reader, save, parts) || !check_version(reader, save))
        return;
    ksi_read_definitions(reader, parts[KSI_KEY_TYPES]);
    const ksi_token *first = parts[KSI_KEY_OBJECTS] + 1;
    const ksi_token *end = ksi_token_after(parts[KSI_KEY_OBJECTS]);
    for (const ksi_token *at = first; at < end && ksi_document_ok(document);
         at = ksi_token_after(at))
        read_entry(reader, at, true);
    ksi_read_check_paths(reader);
    ksi_read_manifest(reader, parts);
    if (document->manifest.scope != KSI_SCOPE_SUBTREE || document->root == KSI_NONE)
        ksi_tape_fail(&reader->tape, save->offset, KS_ERROR_VALUE,
                      "a partition needs the scope \"subtree\", and a root");
    for (const ksi_token *at = first; at < end && ksi_document_ok(document);
         at = ksi_token_after(at))
        check_subtree(reader, at);
    ksi_tape_point_at(&reader->tape, save->offset);
    ksi_document_settle(document);
}

/* It is read into a document of its own, but weighs on the whole file and fails through it. */
static void build_partition(ksi_reader *reader, const ksi_token *save, ksi_out *archive)
{
    ks_document_options options = ksi_document_options(reader->document);
    ks_document *partition = ks_document_new(&options);
    if (!partition)
        return;
    ksi_reader inner;
    ksi_reader_begin(&inner, partition, reader->document->encoding, ksi_text_of(""));
    inner.tape.source = reader->tape.source;
    inner.weight = reader->weight;
    read_subtree(&inner, save);
    ksi_document_write_bytes(partition, archive);
    reader->weight = inner.weight;
    reader->tape.at = inner.tape.at;
    reader->document->error = partition->error;
    ks_document_clear_error(partition);
    ksi_reader_end(&inner);
    ks_document_free(partition);
}

static void read_partition(ksi_reader *reader, const ksi_token *path, const ksi_token *save)
{
    ks_document *document = reader->document;
    ksi_partition partition = { .path = ksi_read_path(reader, path) };
    if (ksi_partitions_find(document, partition.path))
        ksi_fail(&document->error, KS_ERROR_DUPLICATE, "the partition %.200s is there twice",
                 partition.path.data);
    ksi_out archive = { .allocator = &document->allocator };
    if (ksi_document_ok(document))
        build_partition(reader, save, &archive);
    partition.data = archive.data;
    partition.size = archive.size;
    if (ksi_document_ok(document))
        ksi_partitions_put_copy(document, partition);
    ksi_out_free(&archive);
}

static void take_object(void *context, const ksi_token *object)
{
    importer *self = context;
    if (!self->has_types && !self->skipped_objects) {
        const ksi_token *root = self->reader.tape.tokens.items;
        const ksi_token *types = ksi_token_find(root, "types");
        self->has_types = types && ksi_token_find(root, "keepsake");
        self->skipped_objects = !self->has_types;
        if (self->has_types && check_version(&self->reader, root))
            ksi_read_definitions(&self->reader, types);
    }
    if (self->has_types)
        read_entry(&self->reader, object, false);
}

static bool read_parts(ksi_reader *reader, const ksi_token **parts)
{
    const ksi_token *root = ksi_tape_parse(&reader->tape);
    return root && check_version(reader, root) && ksi_read_save_parts(reader, root, parts);
}

static void read_document(importer *self)
{
    ksi_reader *reader = &self->reader;
    const ksi_token *parts[KSI_KEY_COUNT];
    if (!read_parts(reader, parts))
        return;
    if (!self->has_types)
        ksi_read_definitions(reader, parts[KSI_KEY_TYPES]);
    self->has_types = true;
    if (self->skipped_objects && !read_parts(reader, parts))
        return;
    ksi_read_check_paths(reader);
    ksi_read_manifest(reader, parts);
}

void ksi_import(ks_document *document, ksi_text bytes)
{
    importer self = { 0 };
    ksi_reader_begin(&self.reader, document, document->encoding, bytes);
    self.reader.tape.take = take_object;
    self.reader.tape.context = &self;
    read_document(&self);
    ksi_reader_end(&self.reader);
}
