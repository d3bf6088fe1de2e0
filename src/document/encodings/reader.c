#include "document/encodings/reader.h"

#include "document/encodings/nearest.h"

void ksi_reader_begin(ksi_reader *reader, ks_document *document, const ks_encoding *encoding,
                      ksi_text bytes)
{
    *reader = (ksi_reader){ .document = document,
                            .glossary = ksi_glossary_make(document),
                            .weights = KSI_INDEX(&document->allocator),
                            .scratch.allocator = &document->allocator };
    ksi_tape_begin(&reader->tape, document, encoding->notation, bytes);
}

void ksi_reader_end(ksi_reader *reader)
{
    ksi_tape_end(&reader->tape);
    ksi_glossary_free(&reader->glossary);
    ksi_release(&reader->document->allocator, reader->holders.items);
    ksi_release(&reader->document->allocator, reader->mentions.items);
    ksi_index_free(&reader->weights);
    ksi_out_free(&reader->scratch);
}

static const char *describe(const ksi_token *token)
{
    switch (token->kind) {
    case KSI_TOKEN_NULL:
        return "null";
    case KSI_TOKEN_BOOL:
        return token->as.bits ? "true" : "false";
    case KSI_TOKEN_ARRAY:
        return token->arrangement == KSI_ARRANGE_FLAGS ? "flags" : "a list";
    case KSI_TOKEN_MAP:
        return "properties";
    default:
        return "a number";
    }
}

bool ksi_read_fail(ksi_reader *reader, const ksi_token *token, const char *wanted)
{
    if (!ksi_token_has_text(token))
        return ksi_tape_fail(&reader->tape, token->offset, KS_ERROR_VALUE, "expected %s, found %s",
                             wanted, describe(token));
    return ksi_tape_fail(&reader->tape, token->offset, KS_ERROR_VALUE,
                         "expected %s, found \"%.*s\"", wanted,
                         ksi_shown_size(ksi_token_text(token)), token->as.text);
}

bool ksi_token_is_keyword(const ksi_token *token, const char *keyword)
{
    return token->kind == KSI_TOKEN_WORD &&
           ksi_text_alike(ksi_token_text(token), ksi_text_of(keyword));
}

const ksi_token *ksi_token_find(const ksi_token *map, const char *key)
{
    const ksi_token *at = map + 1;
    for (uint32_t i = 0; map->kind == KSI_TOKEN_MAP && i < map->count / 2; i++) {
        if (ksi_token_has_text(at) && ksi_text_alike(ksi_token_text(at), ksi_text_of(key)))
            return ksi_token_after(at);
        at = ksi_token_after(ksi_token_after(at));
    }
    return NULL;
}

bool ksi_token_is_null(const ksi_token *token)
{
    return token->kind == KSI_TOKEN_NULL || ksi_token_is_keyword(token, "null");
}

bool ksi_read_name(ksi_reader *reader, const ksi_token *token, ksi_text *name)
{
    ksi_tape_point_at(&reader->tape, token->offset);
    *name = ksi_token_has_text(token) ? ksi_token_text(token) : ksi_text_of("");
    return ksi_token_has_text(token) || ksi_read_fail(reader, token, "a name");
}

uint32_t ksi_read_choice(ksi_reader *reader, const ksi_token *token, const char *const *words)
{
    for (uint32_t i = 0; ksi_token_has_text(token) && words[i]; i++) {
        if (ksi_text_alike(ksi_token_text(token), ksi_text_of(words[i])))
            return i;
    }
    ksi_out *listed = &reader->scratch;
    ksi_out_reset(listed);
    for (size_t i = 0; words[i]; i++)
        ksi_out_format(listed, "%s%s", i == 0 ? "" : words[i + 1] ? ", " : " or ", words[i]);
    ksi_read_fail(reader, token, ksi_out_string(listed));
    return KSI_NONE;
}

bool ksi_read_record(ksi_reader *reader, const ksi_token *map, const char *const *keys,
                     size_t needed_count, const ksi_token **values)
{
    for (size_t i = 0; keys[i]; i++)
        values[i] = NULL;
    if (map->kind != KSI_TOKEN_MAP)
        return ksi_read_fail(reader, map, "properties");
    ksi_pairs pairs = ksi_read_pairs(reader, map);
    for (const ksi_token *key; (key = ksi_read_next_key(reader, &pairs)) != NULL;) {
        uint32_t index = ksi_read_choice(reader, key, keys);
        if (index == KSI_NONE)
            return false;
        if (values[index])
            return ksi_tape_fail(&reader->tape, key->offset, KS_ERROR_DUPLICATE,
                                 "%s is given twice: keep one", keys[index]);
        values[index] = ksi_token_after(key);
    }
    for (size_t i = 0; i < needed_count; i++) {
        if (!values[i])
            return ksi_tape_fail(&reader->tape, map->offset, KS_ERROR_SYNTAX, "\"%s\" is missing",
                                 keys[i]);
    }
    return ksi_document_ok(reader->document);
}

ksi_pairs ksi_read_pairs(ksi_reader *reader, const ksi_token *token)
{
    if (!token || !(ksi_token_is_group(token) || ksi_read_fail(reader, token, "a map")))
        return (ksi_pairs){ 0 };
    bool are_arrays = token->kind == KSI_TOKEN_ARRAY;
    return (ksi_pairs){ token + 1, are_arrays ? token->count : token->count / 2, are_arrays };
}

const ksi_token *ksi_read_next_key(ksi_reader *reader, ksi_pairs *pairs)
{
    if (pairs->left_count == 0 || !ksi_document_ok(reader->document))
        return NULL;
    const ksi_token *key = pairs->next;
    if (pairs->are_arrays && (key->kind != KSI_TOKEN_ARRAY || key->count != 2)) {
        ksi_read_fail(reader, key, "a pair of a key and a value");
        return NULL;
    }
    key += pairs->are_arrays;
    pairs->next = ksi_token_after(ksi_token_after(key));
    pairs->left_count--;
    return key;
}
