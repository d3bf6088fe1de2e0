/* The plug for encodings, and the calls with which a decoder builds a document.
 *
 * A decoder that gives the same manifest, metadata and definitions, and declares the same entries
 * in the same order, links included, gets the same archive back. The order of definitions does not
 * matter, and those that no object uses are not written. */
#ifndef KSI_DOCUMENT_ENCODING_H
#define KSI_DOCUMENT_ENCODING_H

#include "document/document.h"

typedef enum ksi_syntax {
    KSI_SYNTAX_UNKNOWN,
    KSI_SYNTAX_ARCHIVE,
    KSI_SYNTAX_TEXT,
    KSI_SYNTAX_JSON,
    KSI_SYNTAX_MESSAGEPACK
} ksi_syntax;

/* Both functions fail through `document->error`. */
struct ks_encoding {
    ksi_syntax syntax; /* the bytes that it takes */
    /* Fills an empty document. `bytes` are as they were in the file, any byte-order mark included,
     * and last only for the call. */
    void (*decode)(ks_document *document, ksi_text bytes);
    void (*encode)(ks_document *document, const ksi_sink *sink);
    const struct ksi_notation *notation; /* for single values: see encodings/notation.h */
    KS_RESERVED(4); /* a program may hold a copy of an exported one, so the size is fixed */
};

#define KSI_SNIFF_SIZE 4096

/* Tells from their first KSI_SNIFF_SIZE what some bytes are, in UTF-8 or UTF-16. Too few bytes to
 * tell, an archive with converted line endings and a ksi_wrapper count as an archive: opening it
 * says more. */
ksi_syntax ksi_sniff(ksi_text bytes);
ksi_syntax ksi_sniff_source(const ksi_source *source, const ks_allocator *allocator,
                            ks_error *error);

/* Reads one archive from `stream` into the empty `out`, or else all that is left of the stream if
 * one of `decoders` takes it. */
void ksi_receive(const ks_stream *stream, const ks_limits *limits,
                 const ks_encoding *const *decoders, ksi_out *out, ks_error *error);

/* The one of `decoders` for a syntax other than the archive's. Without one it returns NULL and
 * fails: KS_ERROR_ENCODING names the decoder that is needed, or else KS_ERROR_FOREIGN. */
const ks_encoding *ksi_decoder_for(ksi_syntax syntax, const ks_encoding *const *decoders,
                                   ks_error *error);

/* Definitions. Make them all first, so that spellings can name them, and fill them before any value
 * is built. Names are checked and copied. */

/* An empty struct, union, enum or flags; NULL on failure. Set `version` directly, and for an enum
 * or flags `size` and KS_TYPE_SIGNED, which start as those of int32_t and uint32_t. */
ks_type *ksi_document_define(ks_document *document, ks_kind kind, ksi_text name);
/* The definition called `name`, or NULL. */
ks_type *ksi_document_definition(const ks_document *document, ksi_text name);
/* `flags` are KSI_FIELD_ bits. A write adds KSI_FIELD_OPTIONAL wherever it is needed. */
bool ksi_definition_add_field(ks_document *document, ks_type *definition, ksi_text name,
                              const ks_type *type, uint32_t flags);
bool ksi_definition_add_enumerator(ks_document *document, ks_type *definition, ksi_text name,
                                   uint64_t bits);

/* Adds to the manifest of a document that did not come from an archive. */
bool ksi_document_add_counter(ks_document *document, ksi_text type_name, uint64_t value);

/* Entries. Get a number from ksi_document_mention, for an object and for the target of a reference
 * alike and in any order; a reference is (ksi_datum){ .mark = KSI_REFERENCE_FIRST + entry }. */

/* Gives a mentioned entry the next place in the document; a second time is KS_ERROR_DUPLICATE. With
 * KSI_ROLE_SPAWNED or KSI_ROLE_PLACED it becomes an object of the struct `type`, and the result is
 * its tree, whose fields are absent. Otherwise `type` is NULL, and so is the result. Entries that
 * are never declared come last. Their numbers change when the decoder returns. */
ksi_datum *ksi_document_declare(ks_document *document, uint32_t entry, ksi_role role,
                                const ks_type *type);
/* Until the document is settled. */
bool ksi_document_is_declared(const ks_document *document, uint32_t entry);

/* Renumbers the entries in the order of their declarations. Opening does this after `decode`. */
void ksi_document_settle(ks_document *document);

/* The whole number under `key` in an encoded map, whatever else that holds; 0 if it has none. Fails
 * through the document. */
uint64_t ksi_decode_version(ks_document *document, const ks_encoding *encoding, ksi_text bytes,
                            const char *key);

#endif
