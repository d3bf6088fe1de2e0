#include "format/metadata.h"

#include "base/index.h"
#include "base/utf8.h"
#include "format/container.h"

#include <msgpack.h>

static bool check_limits(size_t count, size_t size, ks_error *error)
{
    if (count > KS_MAX_METADATA_COUNT)
        ksi_fail(error, KS_ERROR_LIMIT, "the metadata has %zu entries, and the limit is %d", count,
                 KS_MAX_METADATA_COUNT);
    if (size > KS_MAX_METADATA_SIZE)
        ksi_fail(error, KS_ERROR_LIMIT, "the metadata is larger than the limit of %d bytes",
                 KS_MAX_METADATA_SIZE);
    return ksi_ok(error);
}

/* Adds `key` to those `seen`. Returns what is wrong with it, or NULL. */
static const char *key_fault(ksi_index *seen, ksi_text key, ks_error *error)
{
    if (!ksi_utf8_valid(key.data, key.size) || memchr(key.data, '\0', key.size))
        return "is not UTF-8 text";
    size_t count = seen->keys.count;
    uint32_t number = ksi_index_add(seen, key);
    if (number == KSI_NONE)
        ksi_fail_memory(error);
    return number < count ? "appears twice" : NULL;
}

/* Writing */

typedef struct writer {
    msgpack_packer packer;
    ksi_out *out;
    size_t size; /* of the metadata so far */
    ksi_index keys;
    ks_error *error;
} writer;

static int append(void *context, const char *data, size_t size)
{
    writer *self = context;
    if (check_limits(0, self->size + size, self->error)) {
        ksi_out_bytes(self->out, data, size);
        self->size += size;
    }
    return 0;
}

static void write_string(writer *self, ksi_text text)
{
    if (!text.data) {
        msgpack_pack_nil(&self->packer);
        return;
    }
    if (!check_limits(0, text.size, self->error))
        return;
    /* Stock parsers refuse a str that is not UTF-8. */
    if (ksi_utf8_valid(text.data, text.size))
        msgpack_pack_str(&self->packer, text.size);
    else
        msgpack_pack_bin(&self->packer, text.size);
    append(self, text.data, text.size);
}

/* Returns what is wrong with `value`, or NULL. */
static const char *write_value(writer *self, const ks_value *value)
{
    switch (value->kind) {
    case KS_KIND_BOOL:
        (value->as.boolean ? msgpack_pack_true : msgpack_pack_false)(&self->packer);
        return NULL;
    case KS_KIND_INT:
        msgpack_pack_int64(&self->packer, value->as.integer);
        return NULL;
    case KS_KIND_UINT:
        msgpack_pack_uint64(&self->packer, value->as.unsigned_integer);
        return NULL;
    case KS_KIND_FLOAT:
        msgpack_pack_double(&self->packer, value->as.real);
        return NULL;
    case KS_KIND_STRING:
        if (!value->as.string.data && value->as.string.size)
            return "has a null string with a size";
        write_string(self, (ksi_text){ value->as.string.data, value->as.string.size });
        return NULL;
    default:
        return "has a value that is not a bool, a number or a string: set its kind";
    }
}

static void write_entry(writer *self, const ks_metadata_entry *entry, size_t position)
{
    if (!entry->key) {
        ksi_fail(self->error, KS_ERROR_ARGUMENT, "metadata entry %zu has no key", position);
        return;
    }
    ksi_text key = ksi_text_of(entry->key);
    write_string(self, key);
    if (!ksi_ok(self->error))
        return;
    const char *fault = key_fault(&self->keys, key, self->error);
    if (!fault)
        fault = write_value(self, &entry->value);
    if (fault)
        ksi_fail(self->error, KS_ERROR_ARGUMENT, "metadata key \"%.200s\" %s", entry->key, fault);
}

void ksi_metadata_write(ksi_out *out, const ks_metadata_entry *entries, size_t count,
                        ks_error *error)
{
    if (count == 0 || !check_limits(count, 0, error))
        return;
    if (!entries) {
        ksi_fail(error, KS_ERROR_ARGUMENT, "metadata is NULL, but metadata_count is %zu", count);
        return;
    }
    writer self = { .out = out, .keys = KSI_INDEX(out->allocator), .error = error };
    msgpack_packer_init(&self.packer, &self, append);
    msgpack_pack_map(&self.packer, count);
    for (size_t i = 0; i < count && ksi_ok(error); i++)
        write_entry(&self, &entries[i], i);
    ksi_index_free(&self.keys);
    if (out->failed)
        ksi_fail_memory(error);
}

/* Reading
 *
 * msgpack-c allocates for an array or a map, from malloc and by the length that it claims. So it is
 * never shown one: the outer map's length is read here, and it unpacks one plain value at a time,
 * for which it allocates nothing. */

enum {
    FIXMAP = 0x80,
    FIXARRAY = 0x90,
    FIXSTR = 0xA0,
    ARRAY_16 = 0xDC,
    MAP_16 = 0xDE,
    MAP_32 = 0xDF
};

typedef struct reader {
    ksi_in in;
    char *text; /* where the next string goes */
    ksi_index keys;
    ks_error *error;
} reader;

static void fail_damaged(reader *self, const char *subject, const char *fault)
{
    ksi_fail(self->error, KS_ERROR_CORRUPT, "the save's metadata is damaged: %s %s", subject,
             fault);
}

static size_t read_entry_count(reader *self)
{
    uint8_t marker = ksi_in_byte(&self->in);
    size_t count = 0;
    if (marker >= FIXMAP && marker < FIXARRAY) {
        count = marker - (size_t)FIXMAP;
    } else if (marker == MAP_16 || marker == MAP_32) {
        for (int i = marker == MAP_16 ? 2 : 4; i > 0; i--)
            count = count << 8 | ksi_in_byte(&self->in);
    } else {
        ksi_in_fail(&self->in);
    }
    if (self->in.failed)
        fail_damaged(self, "it", "is not a MessagePack map");
    return count;
}

static bool is_container(uint8_t marker)
{
    return (marker >= FIXMAP && marker < FIXSTR) || (marker >= ARRAY_16 && marker <= MAP_32);
}

static bool unpack_plain(ksi_in *in, msgpack_object *object)
{
    if (ksi_in_left(in) == 0 || is_container(*in->at))
        return false;
    msgpack_zone unused = { 0 };
    size_t size = 0;
    msgpack_unpack_return result =
        msgpack_unpack((const char *)in->at, ksi_in_left(in), &size, &unused, object);
    return (result == MSGPACK_UNPACK_SUCCESS || result == MSGPACK_UNPACK_EXTRA_BYTES) &&
           ksi_in_bytes(in, size);
}

static ks_value keep_string(reader *self, const char *data, size_t size)
{
    ks_value value = { .kind = KS_KIND_STRING, .as.string = { self->text, size } };
    ksi_text_copy(self->text, (ksi_text){ data, size });
    self->text += size + 1;
    return value;
}

/* Of kind KS_KIND_OPAQUE if there is no plain value next. */
static ks_value read_value(reader *self)
{
    msgpack_object object;
    if (!unpack_plain(&self->in, &object))
        return (ks_value){ .kind = KS_KIND_OPAQUE };
    switch (object.type) {
    case MSGPACK_OBJECT_NIL:
        return (ks_value){ .kind = KS_KIND_STRING, .as.string = { NULL, 0 } };
    case MSGPACK_OBJECT_BOOLEAN:
        return (ks_value){ .kind = KS_KIND_BOOL, .as.boolean = object.via.boolean };
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return (ks_value){ .kind = object.via.u64 <= INT64_MAX ? KS_KIND_INT : KS_KIND_UINT,
                           .as.unsigned_integer = object.via.u64 };
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return (ks_value){ .kind = KS_KIND_INT, .as.integer = object.via.i64 };
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return (ks_value){ .kind = KS_KIND_FLOAT, .as.real = object.via.f64 };
    case MSGPACK_OBJECT_STR:
        return keep_string(self, object.via.str.ptr, object.via.str.size);
    case MSGPACK_OBJECT_BIN:
        return keep_string(self, object.via.bin.ptr, object.via.bin.size);
    default:
        return (ks_value){ .kind = KS_KIND_OPAQUE };
    }
}

static void read_entry(reader *self, ks_metadata_entry *entry)
{
    ks_value key = read_value(self);
    if (key.kind != KS_KIND_STRING || !key.as.string.data) {
        fail_damaged(self, "a key", "is cut short, or is not a string");
        return;
    }
    ksi_text text = { key.as.string.data, key.as.string.size };
    const char *fault = key_fault(&self->keys, text, self->error);
    if (fault)
        fail_damaged(self, "a key", fault);
    *entry = (ks_metadata_entry){ text.data, read_value(self) };
    if (entry->value.kind == KS_KIND_OPAQUE)
        fail_damaged(self, "a value", "is cut short, or is not a bool, a number or a string");
}

ks_status ksi_metadata_parse(ks_metadata *metadata, const uint8_t *data, size_t size,
                             const ks_allocator *allocator, ks_error *error)
{
    *metadata = (ks_metadata){ 0 };
    if (size == 0)
        return error->status;
    ks_allocator source = ksi_allocator_resolve(allocator);
    reader self = { .in = ksi_in_of(data, size), .keys = KSI_INDEX(&source), .error = error };
    size_t count = read_entry_count(&self);
    if (!check_limits(count, size, error))
        return error->status;

    /* The strings follow the entries. Each was stored with a marker, which pays for its NUL. */
    ks_metadata_entry *entries = ksi_allocate(&source, 1, count * sizeof *entries + size);
    if (!entries)
        return ksi_fail_memory(error);
    self.text = (char *)(entries + count);
    for (size_t i = 0; i < count && ksi_ok(error); i++)
        read_entry(&self, &entries[i]);
    if (ksi_in_left(&self.in) > 0)
        fail_damaged(&self, "its map", "is followed by other bytes");
    ksi_index_free(&self.keys);

    *metadata = (ks_metadata){ entries, count, source };
    if (!ksi_ok(error))
        ks_metadata_free(metadata);
    return error->status;
}

const ks_value *ks_metadata_find(const ks_metadata *metadata, const char *key)
{
    for (size_t i = 0; metadata && key && i < metadata->count; i++) {
        if (strcmp(metadata->entries[i].key, key) == 0)
            return &metadata->entries[i].value;
    }
    return NULL;
}

void ks_metadata_free(ks_metadata *metadata)
{
    if (!metadata)
        return;
    ksi_release(&metadata->allocator, ksi_unconst(metadata->entries));
    *metadata = (ks_metadata){ 0 };
}

ks_status ksi_metadata_read(ks_metadata *metadata, const ksi_source *source,
                            const ks_allocator *allocator, ks_error *error)
{
    ksi_out scratch = { .allocator = allocator };
    ksi_in in = ksi_header_read(source, &scratch, error);
    *metadata = (ks_metadata){ 0 };
    if (ksi_ok(error))
        ksi_metadata_parse(metadata, in.at, ksi_in_left(&in), allocator, error);
    ksi_out_free(&scratch);
    return error->status;
}
