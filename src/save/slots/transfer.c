/* Takes one generation elsewhere: to another slot, to a file, and from a file. */
#include "save/slots/transfer.h"

#include "base/file.h"
#include "document/encoding.h"
#include "format/container.h"
#include "save/slots/catalog.h"
#include "save/slots/commit.h"
#include "save/slots/edit.h"
#include "save/slots/info.h"
#include "save/slots/parts.h"
#include "save/slots/record.h"

/* A generation with all its parts in memory. */
typedef struct parcel {
    const char *name; /* of the slot that it comes from, and then of the one that it goes to */
    uint64_t number;
    ksi_generation generation;
    ks_slot_outcome outcome;
} parcel;

static void attempt_fetch(ksi_slot_call *call, void *context)
{
    parcel *self = context;
    ksi_slot slot;
    ksi_generation *generation = ksi_slot_open_existing(&slot, call, self->name)
                                     ? ksi_slot_generation(&slot, self->number)
                                     : NULL;
    if (generation && ksi_slot_fetch_all(&slot, generation)) {
        self->generation = *generation;
        self->name = slot.name;
    }
}

static bool fetch(ksi_slot_call *call, parcel *self)
{
    if (ksi_slot_call_about(call, self->name))
        ksi_slot_call_try(call, attempt_fetch, self);
    return ksi_ok(call->error);
}

static void attempt_install(ksi_slot_call *call, void *context)
{
    parcel *self = context;
    ksi_generation generation = self->generation;
    ks_slot_kind rotation = ksi_slot_rotation_of(self->name);
    ksi_catalog catalog;
    ksi_slot slot;
    if (!ksi_catalog_read(&catalog, call, call->slots) ||
        !(rotation == KS_SLOT_NAMED ? ksi_slot_open_new(&slot, call, self->name)
                                    : ksi_slot_open_destination(&slot, call, &catalog, self->name,
                                                                generation.game_version)))
        return;
    int64_t now = ksi_slots_now(call->slots);
    uint64_t next_order = ksi_catalog_next_order(&catalog, now);
    ksi_generation_leave_rotation(&generation);
    if (rotation != KS_SLOT_NAMED) {
        generation.kind = rotation;
        generation.created = generation.updated = now;
    }
    if (rotation != KS_SLOT_NAMED || generation.order > next_order)
        generation.order = next_order;
    ksi_generation_set_unwritten(&generation);
    ksi_slot_identify(&slot, &generation, now);
    if (!ksi_slot_push(&slot, generation, ksi_slot_backup_count(call->slots, generation.kind)))
        return;
    ksi_slot_commit(&slot, NULL);
    ksi_slot_tell(&slot, slot.generations, &self->outcome);
}

static void install(ksi_slot_call *call, parcel *self, const char *name)
{
    self->name = name;
    if (self->generation.kind == KS_SLOT_DATA && ksi_slot_rotation_of(name) != KS_SLOT_NAMED)
        ksi_fail(call->error, KS_ERROR_ARGUMENT, "an autosave or a quick save cannot be `data`");
    else if (ksi_slot_call_about(call, name) && ksi_slot_check_writable(call, name))
        ksi_slot_call_try(call, attempt_install, self);
}

ks_status ks_slot_copy(ks_slots *slots, const char *slot, uint64_t generation, const char *name,
                       ks_error *error)
{
    ksi_slot_call call;
    parcel self = { .name = slot, .number = generation };
    if (ksi_slot_call_begin(&call, slots, error, slot && name, "ks_slot_copy") &&
        fetch(&call, &self)) {
        self.generation.order -= self.generation.order > 0; /* Continue stays with the original */
        install(&call, &self, name);
    }
    return ksi_slot_call_end(&call);
}

/* Exporting */

static void write_file(ksi_slot_call *call, parcel *self, const char *path)
{
    ks_error *error = call->error;
    ksi_out head = { .allocator = &call->memory->allocator };
    ksi_record_begin(&head, KSI_RECORD_EXPORT);
    ksi_out_text(&head, ksi_text_of(self->name));
    ksi_generation_write(&head, &self->generation);
    ksi_record_end(&head, error);

    ksi_replacement *file =
        ksi_ok(error) ? ksi_replacement_begin(path, &call->memory->allocator, error) : NULL;
    const ksi_sink sink = { .file = file };
    ksi_sink_write(&sink, head.data, head.size, error);
    ksi_part_walk walk = { .generation = &self->generation };
    for (const ksi_part *part; (part = ksi_part_next(&walk));)
        ksi_sink_write(&sink, part->data, (size_t)part->size, error);
    ksi_replacement_end(file, error);
    ksi_out_free(&head);
}

ks_status ks_slot_export(ks_slots *slots, const char *slot, uint64_t generation, const char *path,
                         ks_error *error)
{
    ksi_slot_call call;
    parcel self = { .name = slot, .number = generation };
    if (ksi_slot_call_begin(&call, slots, error, slot && path, "ks_slot_export") &&
        fetch(&call, &self))
        write_file(&call, &self, path);
    return ksi_slot_call_end(&call);
}

/* Importing */

enum {
    TELLING_SIZE = 5 /* the magic, up to the line ending that a transfer as text would change */
};

/* `size` bytes from `offset`, or all that are left. Nothing larger fits in a slot. */
static ksi_in read_span(ksi_slot_call *call, const ksi_file *file, uint64_t offset, uint64_t size)
{
    if (size > ksi_file_size(file) - offset)
        size = ksi_file_size(file) - offset;
    if (size > KS_MAX_VALUE_SIZE)
        ksi_fail(call->error, KS_ERROR_LIMIT, "an entry has %llu bytes, and the limit is %d",
                 (unsigned long long)size, KS_MAX_VALUE_SIZE);
    void *bytes = ksi_ok(call->error) ? ksi_arena_allocate(call->arena, (size_t)size, 1) : NULL;
    if (bytes)
        ksi_file_read(file, offset, bytes, (size_t)size, call->error);
    else
        ksi_fail_memory(call->error);
    return ksi_in_of(bytes, ksi_ok(call->error) ? (size_t)size : 0);
}

static void refuse_start(ksi_in start, ks_error *error)
{
    static const char *const encodings[] = {
        [KSI_SYNTAX_TEXT] = "Name=Value text",
        [KSI_SYNTAX_JSON] = "JSON",
        [KSI_SYNTAX_MESSAGEPACK] = "MessagePack",
    };
    const size_t size = ksi_in_left(&start);
    const char *encoding = encodings[ksi_sniff((ksi_text){ (const char *)start.at, size })];
    if (encoding)
        ksi_fail(error, KS_ERROR_ENCODING,
                 "it is %s, and a save must be an archive to be imported: convert it with "
                 "keepsake convert, or ks_document_write_file",
                 encoding);
    ksi_wrapper_refuse(ksi_wrapper_of(start.at, size), "a save", error);
    ksi_fail(error, KS_ERROR_FOREIGN,
             "neither an exported slot nor a Keepsake save: it does not begin like one");
}

/* Whether its first bytes are an export's. Fails if they are not an archive's either. */
static bool is_export(ksi_slot_call *call, const ksi_file *file)
{
    const ksi_in start = read_span(call, file, 0, KSI_SNIFF_SIZE);
    const size_t size = ksi_in_left(&start);
    if (size < TELLING_SIZE) {
        ksi_fail(call->error, KS_ERROR_TRUNCATED, "the file is %s", size ? "cut short" : "empty");
        return false;
    }
    if (ksi_record_has_magic(KSI_RECORD_EXPORT, start.at, TELLING_SIZE))
        return true;
    if (!ksi_has_magic(start.at, TELLING_SIZE))
        refuse_start(start, call->error);
    return false;
}

static ksi_in read_record(ksi_slot_call *call, const ksi_file *file)
{
    ksi_in header = read_span(call, file, 0, KSI_RECORD_HEADER_SIZE);
    return ksi_in_left(&header) == KSI_RECORD_HEADER_SIZE
               ? read_span(call, file, 0, ksi_record_size(header.at))
               : header;
}

static void check_parts_size(ksi_generation *generation, uint64_t size, ks_error *error)
{
    uint64_t total = 0;
    ksi_part_walk walk = { .generation = generation };
    for (const ksi_part *part; ksi_ok(error) && (part = ksi_part_next(&walk));)
        total += part->size;
    if (size < total)
        ksi_fail(error, KS_ERROR_TRUNCATED, "the exported slot is cut short");
    else if (size > total)
        ksi_fail(error, KS_ERROR_CORRUPT,
                 "the exported slot is damaged: other bytes follow its end");
}

static void read_parts(ksi_slot_call *call, ksi_generation *generation, const ksi_file *file,
                       uint64_t offset)
{
    ks_error *error = call->error;
    check_parts_size(generation, ksi_file_size(file) - offset, error);
    ksi_part_walk walk = { .generation = generation };
    for (ksi_part *part; ksi_ok(error) && (part = ksi_part_next(&walk)); offset += part->size) {
        part->data = read_span(call, file, offset, part->size).at;
        if (ksi_ok(error) && ksi_part_of(part->data, (size_t)part->size).hash != part->hash)
            ksi_fail(error, KS_ERROR_CORRUPT,
                     "the exported slot is damaged: its %s does not match its hash",
                     walk.entry ? "data" : "thumbnail");
    }
}

static void parse_export(ksi_slot_call *call, parcel *self, const ksi_file *file)
{
    ksi_in in = read_record(call, file);
    const size_t record_size = ksi_in_left(&in);
    ksi_in body = ksi_record_open(&in, KSI_RECORD_EXPORT, call->error);
    ksi_text name = ksi_in_text(&body);
    if (!ksi_slot_name_valid(name))
        ksi_in_fail(&body);
    self->name = ksi_slot_call_copy(call, name.data, name.size);
    ksi_generation_read(&body, call->arena, &self->generation, call->error);
    ksi_record_close(&body, KSI_RECORD_EXPORT, call->error);
    read_parts(call, &self->generation, file, record_size);
    ksi_generation_inspect(call, &self->generation);
    const ks_slot_info *info = ksi_slot_describe(call, self->name, &self->generation);
    if (info && info->status != KS_OK)
        ksi_fail(call->error, KS_ERROR_CORRUPT, "the exported slot's metadata is damaged");
}

static void parse_save(ksi_slot_call *call, parcel *self, ksi_in in)
{
    ksi_slot_edit edit;
    const ksi_slot_edit *item = &edit;
    if (!ksi_ok(call->error) ||
        !ksi_edit_of_bytes(&edit, call, NULL, NULL, in.at, ksi_in_left(&in)))
        return;
    if (edit.link.is_delta)
        ksi_fail(call->error, KS_ERROR_CHAIN, "it is a delta, which is nothing without its base");
    ksi_edits_apply((ksi_slot_edits){ &item, 1 }, call, NULL, &self->generation);
    self->generation.created = self->generation.updated = ksi_slots_now(call->slots);
    self->generation.order = KSI_MAX_SERIAL;
}

static bool parse_file(ksi_slot_call *call, parcel *self, const char *path,
                       const ks_buffer *converted, bool has_name)
{
    ksi_file *file = converted ? NULL : ksi_file_open(path, &call->memory->allocator, call->error);
    if (converted)
        parse_save(call, self, ksi_in_of(converted->data, converted->size));
    else if (!file)
        return false;
    else if (is_export(call, file))
        parse_export(call, self, file);
    else
        parse_save(call, self, read_span(call, file, 0, ksi_file_size(file)));
    ksi_file_close(file);
    if (!self->name && !has_name)
        ksi_fail(call->error, KS_ERROR_ARGUMENT, "it is a plain save, so its slot needs a name");
    if (call->error->status != KS_ERROR_IO) /* which names it */
        ksi_error_prefix(call->error, path);
    return ksi_ok(call->error);
}

ks_status ksi_slot_import(ks_slots *slots, const char *path, const ks_buffer *converted,
                          const char *name, ks_slot_outcome *outcome, ks_error *error)
{
    ksi_slot_call call;
    parcel self = { .name = NULL };
    if (ksi_slot_call_begin(&call, slots, error, path, "ks_slot_import") &&
        (!name || ksi_slot_check_name(name, "a slot", call.error)) &&
        parse_file(&call, &self, path, converted, name))
        install(&call, &self, name ? name : self.name);
    if (!ksi_slot_call_applied(&call))
        self.outcome = (ks_slot_outcome){ 0 };
    ks_status status = ksi_slot_call_end(&call);
    if (outcome)
        *outcome = self.outcome;
    return status;
}

ks_status ks_slot_import(ks_slots *slots, const char *path, const char *name,
                         ks_slot_outcome *outcome, ks_error *error)
{
    return ksi_slot_import(slots, path, NULL, name, outcome, error);
}
