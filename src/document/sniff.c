/* Tells the encodings apart by how they begin. */
#include "document/encoding.h"
#include "document/encodings/unicode.h"

enum {
    SHARED_MAGIC_SIZE = 5 /* what is left of the magic after line endings were converted */
};

/* Text in UTF-8 or UTF-16, read a code unit at a time: only ASCII matters here. */
typedef struct units {
    const uint8_t *bytes;
    size_t count;
    size_t width;
    size_t low_byte;
} units;

static unsigned unit_at(const units *text, size_t index)
{
    const uint8_t *at = text->bytes + index * text->width;
    return text->width == 1 ? at[0] : (unsigned)at[1 - text->low_byte] << 8 | at[text->low_byte];
}

/* Skips any byte-order mark. */
static units units_of(const uint8_t *bytes, size_t size)
{
    ksi_unicode_form form = ksi_unicode_form_of((ksi_text){ (const char *)bytes, size });
    size_t width = form.is_utf16 ? 2 : 1;
    return (units){ bytes + form.mark_size, (size - form.mark_size) / width, width,
                    form.is_big_endian };
}

static bool is_space(unsigned unit)
{
    return unit == ' ' || unit == '\t' || unit == '\r' || unit == '\n';
}

static bool has_word_at(const units *text, size_t start, const char *word)
{
    for (size_t i = 0; word[i]; i++) {
        unsigned unit = start + i < text->count ? unit_at(text, start + i) : 0;
        if ((unit >= 'A' && unit <= 'Z' ? unit | 0x20 : unit) != (unsigned)word[i])
            return false;
    }
    return true;
}

static size_t skip_spaces(const units *text, size_t at)
{
    while (at < text->count && is_space(unit_at(text, at)))
        at++;
    return at;
}

/* Those that JSON and the text form have in common, or with `of_text` all; and the spaces after
 * them. */
static size_t skip_comments(const units *text, size_t at, bool of_text)
{
    while (has_word_at(text, at, "//") || has_word_at(text, at, "/*") ||
           (of_text && (has_word_at(text, at, "#") || has_word_at(text, at, ";")))) {
        bool is_block = has_word_at(text, at, "/*");
        for (at += is_block ? 2 : 1; at < text->count; at++) {
            if (is_block ? has_word_at(text, at, "*/")
                         : has_word_at(text, at, "\n") || has_word_at(text, at, "\r"))
                break;
        }
        at = skip_spaces(text, at + (is_block ? 2 : 1));
    }
    return at;
}

static bool is_assignment_at(const units *text, size_t at)
{
    while (at < text->count && !is_space(unit_at(text, at)) && !has_word_at(text, at, "=") &&
           !has_word_at(text, at, "(") && !has_word_at(text, at, "<"))
        at++;
    return has_word_at(text, skip_spaces(text, at), "=");
}

/* What has the mark of an export anywhere counts, so that a slip before it gets its line. */
static ksi_syntax sniff_text(const units *text)
{
    size_t start = skip_spaces(text, 0);
    if (has_word_at(text, skip_comments(text, start, false), "{"))
        return KSI_SYNTAX_JSON;
    size_t first = skip_comments(text, start, true);
    bool is_text =
        start < text->count && (first >= text->count || has_word_at(text, first, "keepsake") ||
                                is_assignment_at(text, first));
    for (size_t i = start; i < text->count; i++) {
        unsigned unit = unit_at(text, i);
        if (unit < ' ' && !is_space(unit))
            return KSI_SYNTAX_UNKNOWN;
        if (has_word_at(text, i, "keepsake") &&
            has_word_at(text, skip_spaces(text, i + strlen("keepsake")), "="))
            return KSI_SYNTAX_TEXT;
        if (!is_text && has_word_at(text, i, "\"keepsake\":"))
            return KSI_SYNTAX_JSON;
        if (unit == '=' && is_text)
            break;
    }
    return is_text ? KSI_SYNTAX_TEXT : KSI_SYNTAX_UNKNOWN;
}

/* A map whose first key is a string. */
static bool is_messagepack(const uint8_t *bytes, size_t size)
{
    size_t key = bytes[0] > 0x80 && bytes[0] <= 0x8F ? 1
                 : bytes[0] == 0xDE                  ? 3
                 : bytes[0] == 0xDF                  ? 5
                                                     : 0;
    return key > 0 && key < size &&
           ((bytes[key] & 0xE0) == 0xA0 || (bytes[key] >= 0xD9 && bytes[key] <= 0xDB));
}

ksi_syntax ksi_sniff(ksi_text bytes)
{
    const uint8_t *data = (const uint8_t *)bytes.data;
    size_t size = bytes.size < KSI_SNIFF_SIZE ? bytes.size : KSI_SNIFF_SIZE;
    if (size == 0 || ksi_has_magic(data, size < SHARED_MAGIC_SIZE ? size : SHARED_MAGIC_SIZE) ||
        ksi_wrapper_of(data, size))
        return KSI_SYNTAX_ARCHIVE;
    if (is_messagepack(data, size))
        return KSI_SYNTAX_MESSAGEPACK;
    units text = units_of(data, size);
    return sniff_text(&text);
}

ksi_syntax ksi_sniff_source(const ksi_source *source, const ks_allocator *allocator,
                            ks_error *error)
{
    ksi_out scratch = { .allocator = allocator };
    size_t size = source->size < KSI_SNIFF_SIZE ? (size_t)source->size : KSI_SNIFF_SIZE;
    const uint8_t *start = ksi_source_read(source, 0, size, &scratch, error);
    ksi_syntax syntax =
        start ? ksi_sniff((ksi_text){ (const char *)start, size }) : KSI_SYNTAX_UNKNOWN;
    ksi_out_free(&scratch);
    return syntax;
}

const ks_encoding *ksi_decoder_for(ksi_syntax syntax, const ks_encoding *const *decoders,
                                   ks_error *error)
{
    static const struct {
        const char *name;
        const char *decoder;
    } syntaxes[] = {
        [KSI_SYNTAX_TEXT] = { "Name=Value text", "ks_encoding_text" },
        [KSI_SYNTAX_JSON] = { "JSON", "ks_encoding_json" },
        [KSI_SYNTAX_MESSAGEPACK] = { "MessagePack", "ks_encoding_messagepack" },
    };
    for (; decoders && *decoders; decoders++) {
        if ((*decoders)->syntax == syntax)
            return *decoders;
    }
    if (syntaxes[syntax].name) {
        ksi_fail(error, KS_ERROR_ENCODING, "the save is %s: add &%s to the options' decoders",
                 syntaxes[syntax].name, syntaxes[syntax].decoder);
    }
    ksi_fail(error, KS_ERROR_FOREIGN, "not a Keepsake save: it does not begin like one");
    return NULL;
}

void ksi_receive(const ks_stream *stream, const ks_limits *limits,
                 const ks_encoding *const *decoders, ksi_out *out, ks_error *error)
{
    ksi_container_receive(stream, limits, out, error);
    if (!ksi_ok(error) || ksi_has_magic(out->data, out->size) || out->size < KSI_HEADER_SIZE)
        return;
    bool has_more = ksi_stream_read(stream, out, KSI_SNIFF_SIZE, error);
    ksi_syntax syntax = ksi_sniff((ksi_text){ (const char *)out->data, out->size });
    /* Opening refuses what comes to more than the limit. */
    if (has_more && syntax != KSI_SYNTAX_ARCHIVE && ksi_decoder_for(syntax, decoders, error))
        ksi_stream_read(stream, out, limits->decoded_size, error);
}
