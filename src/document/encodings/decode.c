/* Reads single values into a document that has their type. */
#include "document/encoding.h"
#include "document/encodings/print.h"
#include "document/encodings/reader.h"
#include "document/objects.h"
#include "document/spot.h"

#include <keepsake/encodings.h>

static const ks_type *type_at(ks_document *document, ks_item item, ksi_text member)
{
    return ksi_spot_find(document, item, member, KSI_ACCESS_PLAN).type;
}

/* Removes the links that a failed read has added since there were `count` entries. What is stored
 * or destroyed under their paths was there before, and stays. */
static void forget_links(ks_document *document, size_t count)
{
    for (size_t entry = document->records.count; entry-- > count;)
        ksi_document_remove(document, (uint32_t)entry, KSI_NONE);
}

/* The value is built aside, so that a failure leaves the old one. */
static void replace(ksi_reader *reader, const ksi_token *token, ks_item item, ksi_text member)
{
    ks_document *document = reader->document;
    ksi_datum value = ksi_zero_datum;
    size_t entry_count = document->records.count;
    const ks_type *type = token ? type_at(document, item, member) : NULL;
    if (!type)
        return;
    if (!ksi_read_value(reader, type, token, &value, item, member)) {
        forget_links(document, entry_count);
        return;
    }
    ksi_datum *node = ksi_spot_find(document, item, member, KSI_ACCESS_EDIT).node;
    if (node)
        *node = value;
}

ks_status ks_document_decode(ks_document *document, ks_item item, const char *member,
                             const ks_encoding *encoding, const void *data, size_t size)
{
    if (!encoding || (!data && size > 0))
        return ksi_fail(&document->error, KS_ERROR_ARGUMENT, "the %s is NULL",
                        encoding ? "data" : "encoding");
    if (type_at(document, item, ksi_text_of(member))) {
        ksi_reader reader;
        ksi_reader_begin(&reader, document, encoding, (ksi_text){ data, size });
        replace(&reader, ksi_tape_parse(&reader.tape), item, ksi_text_of(member));
        ksi_reader_end(&reader);
    }
    return document->error.status;
}

uint64_t ksi_decode_version(ks_document *document, const ks_encoding *encoding, ksi_text bytes,
                            const char *key)
{
    uint64_t version = 0;
    ksi_reader reader;
    ksi_reader_begin(&reader, document, encoding, bytes);
    const ksi_token *map = ksi_tape_parse(&reader.tape);
    const ksi_token *token = map ? ksi_token_find(map, key) : NULL;
    if (token && !ksi_read_number(&reader, &ks_type_u64, token, &version))
        version = 0;
    ksi_reader_end(&reader);
    return version;
}

/* The shell has taken the quotes off by now. A path that is in need of them is taken as it is too.
 */
static bool is_verbatim(const ks_type *type, ksi_text typed)
{
    char first = (char)(typed.size > 0 ? typed.data[0] : '\0');
    return first != '"' && (type->kind == KS_KIND_STRING || type->kind == KS_KIND_SYMBOL ||
                            (type->kind == KS_KIND_REFERENCE && first != '{'));
}

void ksi_set_typed(ks_document *document, ks_item item, ksi_text member, ksi_text typed)
{
    const ks_type *type = type_at(document, item, member);
    if (!type)
        return;
    ksi_reader reader;
    ksi_reader_begin(&reader, document, &ks_encoding_text, typed);
    reader.needs_known_paths = true;
    reader.tape.is_one_line = true;
    if (is_verbatim(type, typed)) {
        ksi_token word = ksi_token_of_text(KSI_TOKEN_WORD, typed.size ? typed : ksi_text_of(""));
        replace(&reader, &word, item, member);
    } else if (typed.size == 0) {
        ksi_fail(&document->error, KS_ERROR_SYNTAX, "the value is missing");
        ksi_spot_blame(document, item, member);
    } else {
        const ksi_token *token = ksi_tape_parse(&reader.tape);
        ksi_spot_blame(document, item, member);
        replace(&reader, token, item, member);
    }
    ksi_reader_end(&reader);
}
