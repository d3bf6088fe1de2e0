/* Reads parsed tokens as what the document expects. Each function fails through the tape, at the
 * token that is to blame, and returns false or KSI_NONE. */
#ifndef KSI_DOCUMENT_ENCODINGS_READER_H
#define KSI_DOCUMENT_ENCODINGS_READER_H

#include "document/encodings/glossary.h"
#include "document/encodings/tape.h"

/* Where a path was first pointed to, if that was before its section. */
typedef struct ksi_mention {
    uint32_t entry;
    size_t offset;
} ksi_mention;

typedef struct ksi_reader {
    ksi_tape tape;
    ks_document *document;
    bool needs_known_paths; /* rather than adding links */
    KSI_ARRAY(ksi_mention) mentions;
    ksi_glossary glossary;
    KSI_ARRAY(struct ksi_holder) holders; /* see value_read.c */
    ksi_index weights;                    /* see weight.c */
    uint64_t weight;
    ksi_out scratch;
} ksi_reader;

/* As ksi_tape_begin and ksi_tape_end. */
void ksi_reader_begin(ksi_reader *reader, ks_document *document, const ks_encoding *encoding,
                      ksi_text bytes);
void ksi_reader_end(ksi_reader *reader);

/* "expected `wanted`, found" what the token is. */
bool ksi_read_fail(ksi_reader *reader, const ksi_token *token, const char *wanted);

/* Whether it is this word, in any letter case and without quotes. */
bool ksi_token_is_keyword(const ksi_token *token, const char *keyword);
bool ksi_token_is_null(const ksi_token *token);
/* The value of a key, in any letter case, even while the map is still open; or NULL. */
const ksi_token *ksi_token_find(const ksi_token *map, const char *key);

bool ksi_read_name(ksi_reader *reader, const ksi_token *token, ksi_text *name);
/* The position of the token's text, in any letter case, among `words`, which end with NULL. */
uint32_t ksi_read_choice(ksi_reader *reader, const ksi_token *token, const char *const *words);

/* Sorts the values of a map into `values` by `keys`, leaving NULL for those that it lacks. It must
 * have the first `needed_count` keys, and none that is not listed. */
bool ksi_read_record(ksi_reader *reader, const ksi_token *map, const char *const *keys,
                     size_t needed_count, const ksi_token **values);

/* The entries of a map, or of an array of pairs. */
typedef struct ksi_pairs {
    const ksi_token *next;
    uint32_t left_count;
    bool are_arrays;
} ksi_pairs;

/* It has no entries on failure, or if `token` is NULL. */
ksi_pairs ksi_read_pairs(ksi_reader *reader, const ksi_token *token);
/* The next key, whose value is the token after it. NULL at the end, and on failure. */
const ksi_token *ksi_read_next_key(ksi_reader *reader, ksi_pairs *pairs);

/* leaf_read.c */

/* The extended bits of a bool, an integer or a float. */
bool ksi_read_number(ksi_reader *reader, const ks_type *type, const ksi_token *token,
                     uint64_t *bits);
/* A value that has no others inside it. */
bool ksi_read_leaf(ksi_reader *reader, const ks_type *type, const ksi_token *token,
                   ksi_datum *node);
/* A value of the metadata. A string lasts until the next is read. */
bool ksi_read_plain(ksi_reader *reader, const ksi_token *token, ks_value *value);

/* value_read.c */

/* Fills `node`, which is zero or just reset. A failure is blamed on the way down from `member` of
 * `item`. */
bool ksi_read_value(ksi_reader *reader, const ks_type *type, const ksi_token *token,
                    ksi_datum *node, ks_item item, ksi_text member);

/* weight.c */

/* Counts `count` values against limits.decoded_size, each at the least that its type takes in an
 * archive. That includes the absent fields, which an archive stores as zeros. */
bool ksi_read_weigh(ksi_reader *reader, const ks_type *type, uint64_t count);

/* typos.c */

/* After a whole export: fails at a path that has no section and is one slip from a path that has.
 */
void ksi_read_check_paths(ksi_reader *reader);

/* manifest_read.c */

/* The keys of a save's map. It must have those up to the objects. */
enum {
    KSI_KEY_KEEPSAKE,
    KSI_KEY_TYPES,
    KSI_KEY_OBJECTS,
    KSI_KEY_GAME_VERSION,
    KSI_KEY_SCOPE,
    KSI_KEY_ROOT,
    KSI_KEY_ALL_FIELDS,
    KSI_KEY_METADATA,
    KSI_KEY_COUNTERS,
    KSI_KEY_DESTROYED,
    KSI_KEY_LOADED,
    KSI_KEY_MOVE_COUNT,
    KSI_KEY_FORWARDS,
    KSI_KEY_BASE,
    KSI_KEY_APPENDED_COUNT,
    KSI_KEY_EDITS,
    KSI_KEY_COUNT
};

/* Sorts the values of a save's map by those keys. */
bool ksi_read_save_parts(ksi_reader *reader, const ksi_token *save,
                         const ksi_token *parts[KSI_KEY_COUNT]);
/* Reads all of them but the types and the objects, which come first. */
void ksi_read_manifest(ksi_reader *reader, const ksi_token *const parts[KSI_KEY_COUNT]);
/* A well-formed path, which lives in the document. Empty on failure. */
ksi_text ksi_read_path(ksi_reader *reader, const ksi_token *token);

/* schema_read.c */

/* Makes the definitions in an export's "types". */
void ksi_read_definitions(ksi_reader *reader, const ksi_token *types);

#endif
