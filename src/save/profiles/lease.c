#include "save/profiles/lease.h"

#include "document/encoding.h"

#include <keepsake/encodings.h>

enum {
    LAYOUT = 1
};

/* Far past any date, and small enough that sums cannot overflow and JSON stays exact. */
#define MAX_NUMBER (INT64_C(1) << 52)

static const char *const fields[][2] = {
    { "layout", "i64" },  { "server", "string" }, { "session", "string" }, { "token", "i64" },
    { "expires", "i64" }, { "seen", "i64" },      { "away", "i64" },
};

static ks_document *document_of(ksi_lease_codec *codec, ks_error *error)
{
    if (codec->document || !ksi_ok(error))
        return codec->document;
    ks_document *document = ks_document_new(
        &(ks_document_options){ .allocator = codec->backend->allocator, .error = error });
    if (!document)
        return NULL;
    ks_document_add_type(document, KS_KIND_STRUCT, "Lease");
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        ks_document_add_field(document, "Lease", fields[i][0], fields[i][1]);
    codec->item = ks_document_add(document, "Lease", KS_NO_ITEM, "lease");
    codec->document = document;
    return document;
}

static int64_t get_number(const ksi_lease_codec *codec, const char *field)
{
    int64_t number = ks_document_get(codec->document, codec->item, field).as.integer;
    if (number < 0 || number > MAX_NUMBER)
        ks_document_fail(codec->document, "a number is out of range");
    return number;
}

static const char *get_text(const ksi_lease_codec *codec, const char *field)
{
    const char *text = ks_document_get(codec->document, codec->item, field).as.string.data;
    return text ? text : "";
}

static bool is_messagepack_map(const uint8_t *data, size_t size)
{
    return size > 0 && ((data[0] & 0xF0) == 0x80 || data[0] == 0xDE || data[0] == 0xDF);
}

ksi_lease ksi_lease_read(ksi_lease_codec *codec, const void *data, size_t size, ks_error *error)
{
    ks_document *document = document_of(codec, error);
    if (!document)
        return (ksi_lease){ .server = "", .session = "" };
    const ks_encoding *encoding =
        is_messagepack_map(data, size) ? &ks_encoding_messagepack : codec->backend->encoding;
    const uint64_t layout =
        ksi_decode_version(document, encoding, (ksi_text){ data, size }, "layout");
    ks_document_decode(document, codec->item, "", encoding, data, size);
    get_number(codec, "layout");
    ksi_lease lease = { .server = get_text(codec, "server"),
                        .session = get_text(codec, "session"),
                        .token = get_number(codec, "token"),
                        .expires = get_number(codec, "expires"),
                        .seen = get_number(codec, "seen"),
                        .away = get_number(codec, "away") };
    const ks_error *fault = ks_document_error(document);
    if (fault->status == KS_ERROR_MEMORY)
        ksi_fail_memory(error);
    else if (layout > LAYOUT)
        ksi_fail(error, KS_ERROR_TOO_NEW, "a newer version of Keepsake has written this profile");
    else if (!ksi_ok(fault))
        ksi_fail(error, KS_ERROR_CORRUPT, "not a lease in this server's encoding: %s",
                 fault->message);
    return lease;
}

static void set_lease(const ksi_lease_codec *codec, const ksi_lease *lease)
{
    ks_document *document = codec->document;
    ks_document_set(document, codec->item, "layout", ks_integer(LAYOUT));
    ks_document_set(document, codec->item, "server", ks_string(lease->server));
    ks_document_set(document, codec->item, "session", ks_string(lease->session));
    ks_document_set(document, codec->item, "token", ks_integer(lease->token));
    ks_document_set(document, codec->item, "expires", ks_integer(lease->expires));
    ks_document_set(document, codec->item, "seen", ks_integer(lease->seen));
    ks_document_set(document, codec->item, "away", ks_integer(lease->away));
}

ks_store_change ksi_lease_change(ksi_lease_codec *codec, const ksi_claim *claim, uint64_t expected,
                                 int64_t now, bool holds, ksi_arena *arena, ks_error *error)
{
    const ksi_backend *backend = codec->backend;
    ks_store_change change = { .action = KS_STORE_PUT,
                               .key = claim->lease_key,
                               .expected = expected,
                               .structured = backend->encoding == &ks_encoding_messagepack };
    ks_document *document = document_of(codec, error);
    if (!document || !ksi_ok(error))
        return change;
    set_lease(codec, &(ksi_lease){ .server = backend->server_name,
                                   .session = holds ? backend->session : "",
                                   .token = claim->token,
                                   .expires = holds ? now + backend->lease_span : 0,
                                   .seen = now,
                                   .away = claim->away });
    if (ks_document_encode(document, codec->item, "", backend->encoding, &codec->buffer) != KS_OK)
        *error = *ks_document_error(document);
    else if (!(change.data = ksi_arena_copy(arena, codec->buffer.data, codec->buffer.size, 1)))
        ksi_fail_memory(error);
    change.size = codec->buffer.size;
    return change;
}

void ksi_lease_codec_free(ksi_lease_codec *codec)
{
    ks_document_free(codec->document);
    ks_buffer_free(&codec->buffer);
}
