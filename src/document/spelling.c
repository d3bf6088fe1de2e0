#include "document/spelling.h"

#include "document/encoding.h"
#include "reflect/name.h"

static const struct {
    const char *word;
    const ks_type *type;
} plain_types[] = {
    { "bool", &ks_type_bool },
    { "i8", &ks_type_i8 },
    { "i16", &ks_type_i16 },
    { "i32", &ks_type_i32 },
    { "i64", &ks_type_i64 },
    { "u8", &ks_type_u8 },
    { "u16", &ks_type_u16 },
    { "u32", &ks_type_u32 },
    { "u64", &ks_type_u64 },
    { "f32", &ks_type_f32 },
    { "f64", &ks_type_f64 },
    { "symbol", &ksi_stored_symbol },
    { "interior", &ksi_stored_interior },
};

/* Those that may take arguments. */
static const struct {
    const char *word;
    ks_kind kind;
} built_types[] = {
    { "string", KS_KIND_STRING }, { "ref", KS_KIND_REFERENCE }, { "list", KS_KIND_LIST },
    { "array", KS_KIND_ARRAY },   { "map", KS_KIND_MAP },
};

static const char hex_digits[] = "0123456789abcdef";

static const ks_type *plain_type_called(ksi_text word)
{
    for (size_t i = 0; i < KSI_COUNT_OF(plain_types); i++) {
        if (ksi_text_is(word, plain_types[i].word))
            return plain_types[i].type;
    }
    return NULL;
}

static ks_kind built_kind_called(ksi_text word)
{
    for (size_t i = 0; i < KSI_COUNT_OF(built_types); i++) {
        if (ksi_text_is(word, built_types[i].word))
            return built_types[i].kind;
    }
    return KS_KIND_OPAQUE;
}

static bool is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == ':' || c == '#' || c == '.';
}

static void append_name(ksi_out *out, ksi_text name)
{
    /* In text, a first # would begin a comment. */
    bool bare = name.size > 0 && name.data[0] != '#' && !plain_type_called(name) &&
                built_kind_called(name) == KS_KIND_OPAQUE;
    for (size_t i = 0; i < name.size; i++)
        bare &= is_word_character(name.data[i]);
    if (bare) {
        ksi_out_bytes(out, name.data, name.size);
        return;
    }
    ksi_out_byte(out, '"');
    for (size_t i = 0; i < name.size; i++) {
        uint8_t byte = (uint8_t)name.data[i];
        if (byte < ' ' || byte == 0x7F)
            ksi_out_format(out, "\\x%02x", byte);
        else
            ksi_out_format(out, "%s%c", byte == '"' || byte == '\\' ? "\\" : "", byte);
    }
    ksi_out_byte(out, '"');
}

static const char *word_of(const ks_type *type)
{
    for (size_t i = 0; i < KSI_COUNT_OF(built_types); i++) {
        if (built_types[i].kind == type->kind)
            return built_types[i].word;
    }
    for (size_t i = 0; i < KSI_COUNT_OF(plain_types); i++) {
        if (plain_types[i].type->kind == type->kind && plain_types[i].type->size == type->size)
            return plain_types[i].word;
    }
    return "?";
}

void ksi_spelling_append(ksi_out *out, const ks_type *type)
{
    if (ksi_stored_is_definition(type)) {
        append_name(out, ksi_text_of(type->name));
        return;
    }
    bool names_target = type->kind == KS_KIND_REFERENCE && type->name;
    ksi_out_format(out, "%s", word_of(type));
    if (!names_target && !type->element && type->count == 0)
        return;
    ksi_out_byte(out, '<');
    if (names_target)
        append_name(out, ksi_text_of(type->name));
    if (type->key) {
        ksi_spelling_append(out, type->key);
        ksi_out_byte(out, ',');
    }
    if (type->element)
        ksi_spelling_append(out, type->element);
    if (type->count > 0)
        ksi_out_format(out, "%s%llu", type->element ? "," : "", (unsigned long long)type->count);
    ksi_out_byte(out, '>');
}

const char *ksi_spelling_of(ks_document *document, const ks_type *type)
{
    ksi_out_reset(&document->scratch);
    ksi_spelling_append(&document->scratch, type);
    return ksi_out_string(&document->scratch);
}

typedef struct parser {
    ks_document *document;
    ksi_text whole;
    size_t at;
    ksi_out quoted; /* the latest quoted name, unescaped */
} parser;

static void fail_syntax(parser *p, const char *expected)
{
    ksi_fail(&p->document->error, KS_ERROR_SYNTAX, "the type \"%.*s\" needs %s at byte %llu",
             ksi_shown_size(p->whole), p->whole.data, expected, (unsigned long long)p->at + 1);
}

static char peek(const parser *p)
{
    return (char)(p->at < p->whole.size ? p->whole.data[p->at] : '\0');
}

static void skip_spaces(parser *p)
{
    while (peek(p) == ' ' || peek(p) == '\t')
        p->at++;
}

static bool take(parser *p, char c)
{
    skip_spaces(p);
    bool found = peek(p) == c;
    p->at += found;
    return found;
}

static void expect(parser *p, char c)
{
    if (!take(p, c))
        fail_syntax(p, (char[]){ '\'', c, '\'', '\0' });
}

static ksi_text take_word(parser *p)
{
    skip_spaces(p);
    size_t start = p->at;
    while (is_word_character(peek(p)))
        p->at++;
    return (ksi_text){ p->whole.data + start, p->at - start };
}

static unsigned take_hex_digit(parser *p)
{
    const char *digit = peek(p) >= '0' ? strchr(hex_digits, peek(p) | 0x20) : NULL;
    if (!digit) {
        fail_syntax(p, "a hexadecimal digit");
        return 0;
    }
    p->at++;
    return (unsigned)(digit - hex_digits);
}

/* After the opening quote. */
static ksi_text take_quoted(parser *p)
{
    ksi_out_reset(&p->quoted);
    while (peek(p) && peek(p) != '"') {
        unsigned byte = (uint8_t)p->whole.data[p->at++];
        if (byte == '\\' && peek(p) == 'x') {
            p->at++;
            byte = take_hex_digit(p) << 4;
            byte |= take_hex_digit(p);
        } else if (byte == '\\' && peek(p)) {
            byte = (uint8_t)p->whole.data[p->at++];
        }
        ksi_out_byte(&p->quoted, (uint8_t)byte);
    }
    expect(p, '"');
    ksi_document_allocated(p->document, !p->quoted.failed);
    return (ksi_text){ (const char *)p->quoted.data, p->quoted.size };
}

static size_t take_count(parser *p)
{
    skip_spaces(p);
    uint64_t count = 0;
    for (; peek(p) >= '0' && peek(p) <= '9' && count <= UINT32_MAX; p->at++)
        count = count * 10 + (uint64_t)(peek(p) - '0');
    if (count == 0 || count > UINT32_MAX)
        fail_syntax(p, "a count from 1 to 4294967295");
    return (size_t)count;
}

static const ks_type *take_type(parser *p, unsigned depth);

static void take_arguments(parser *p, ks_type *type, unsigned depth)
{
    if (type->kind == KS_KIND_REFERENCE) {
        ksi_text name = take(p, '"') ? take_quoted(p) : take_word(p);
        if (ksi_name_fault(name))
            fail_syntax(p, "the name of a type");
        type->name = ksi_document_keep(p->document, name);
        return;
    }
    if (type->kind == KS_KIND_MAP) {
        type->key = take_type(p, depth + 1);
        expect(p, ',');
    }
    if (type->kind != KS_KIND_STRING)
        type->element = take_type(p, depth + 1);
    if (type->kind == KS_KIND_ARRAY)
        expect(p, ',');
    if (type->kind == KS_KIND_ARRAY || type->kind == KS_KIND_STRING)
        type->count = take_count(p);
}

static const ks_type *build(parser *p, ks_kind kind, unsigned depth)
{
    ks_type *type = KSI_ARENA_NEW(&p->document->arena, ks_type);
    if (depth >= KSI_MAX_TYPE_DEPTH) {
        ksi_fail(&p->document->error, KS_ERROR_LIMIT, "a type nests more than %d deep",
                 KSI_MAX_TYPE_DEPTH);
    }
    if (!ksi_document_allocated(p->document, type != NULL) || !ksi_document_ok(p->document))
        return NULL;
    type->kind = kind;
    if (take(p, '<')) {
        take_arguments(p, type, depth);
        expect(p, '>');
    } else if (kind != KS_KIND_STRING && kind != KS_KIND_REFERENCE) {
        fail_syntax(p, "'<'");
    }
    return type;
}

static const ks_type *look_up(parser *p, ksi_text name)
{
    const ks_type *definition = ksi_document_definition(p->document, name);
    if (name.size == 0) {
        fail_syntax(p, "a name");
    } else if (!definition) {
        ksi_fail(&p->document->error, KS_ERROR_NOT_FOUND, "there is no type called %.*s",
                 ksi_shown_size(name), name.data);
    }
    return definition;
}

static const ks_type *take_type(parser *p, unsigned depth)
{
    if (take(p, '"'))
        return look_up(p, take_quoted(p));
    ksi_text word = take_word(p);
    ks_kind kind = built_kind_called(word);
    if (kind != KS_KIND_OPAQUE)
        return build(p, kind, depth);
    const ks_type *plain = plain_type_called(word);
    return plain ? plain : look_up(p, word);
}

const ks_type *ksi_spelling_parse(ks_document *document, ksi_text spelling)
{
    parser p = { document, spelling, 0, { .allocator = &document->allocator } };
    if (!spelling.data)
        p.whole = ksi_text_of("");
    const ks_type *type = take_type(&p, 0);
    skip_spaces(&p);
    if (p.at < p.whole.size)
        fail_syntax(&p, "to end");
    ksi_out_free(&p.quoted);
    return ksi_document_ok(document) ? type : NULL;
}
