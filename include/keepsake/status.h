/* How calls fail. The library never prints, exits or jumps. */
#ifndef KEEPSAKE_STATUS_H
#define KEEPSAKE_STATUS_H

#include <keepsake/version.h>

KS_BEGIN_C

/* New statuses go at the end: the numbers are part of the interface. */
#define KS_STATUS_LIST(X)                                                                          \
    X(KS_OK, "success")                                                                            \
    X(KS_ERROR_ARGUMENT, "invalid argument")                                                       \
    X(KS_ERROR_MEMORY, "out of memory")                                                            \
    X(KS_ERROR_NOT_FOUND, "not found")                                                             \
    X(KS_ERROR_DUPLICATE, "the name is taken")                                                     \
    X(KS_ERROR_BUSY, "not possible just now")                                                      \
    X(KS_ERROR_SCHEMA, "invalid type description")                                                 \
    X(KS_ERROR_VALUE, "invalid value")                                                             \
    X(KS_ERROR_HOST, "a callback of the game failed")                                              \
    X(KS_ERROR_CANCELLED, "cancelled")                                                             \
    X(KS_ERROR_LIMIT, "past a limit")                                                              \
    X(KS_ERROR_IO, "input or output failed")                                                       \
    X(KS_ERROR_DISK_FULL, "the disk is full")                                                      \
    X(KS_ERROR_NOT_DURABLE, "saved, but a power cut could still bring back the previous file")     \
    X(KS_ERROR_FOREIGN, "not a Keepsake save")                                                     \
    X(KS_ERROR_TOO_NEW, "saved by a newer version")                                                \
    X(KS_ERROR_TRUNCATED, "the save is cut short")                                                 \
    X(KS_ERROR_CORRUPT, "the save is damaged")                                                     \
    X(KS_ERROR_LOSS, "loading would lose data")                                                    \
    X(KS_ERROR_SYNTAX, "syntax error")                                                             \
    X(KS_ERROR_ENCODING, "the save needs a decoder")                                               \
    X(KS_ERROR_MIGRATION, "the save could not be migrated")                                        \
    X(KS_ERROR_CHAIN, "a delta without its base")                                                  \
    X(KS_ERROR_CONFLICT, "changed by someone else meanwhile")                                      \
    X(KS_ERROR_LOCKED, "in use by someone else")                                                   \
    X(KS_ERROR_UNAVAILABLE, "the store cannot be reached")                                         \
    X(KS_ERROR_TIMEOUT, "no answer in time")

#define KS_STATUS_ENUMERATOR(name, text) name,
typedef enum ks_status {
    KS_STATUS_LIST(KS_STATUS_ENUMERATOR)
} ks_status;
#undef KS_STATUS_ENUMERATOR

typedef struct ks_error {
    ks_status status;
    /* The thing, the cause and, where there is one, the remedy. Empty with KS_OK. Always one line:
     * control characters that came from a save are replaced. */
    char message[512];
} ks_error;

/* In place of the seconds after which a wait fails. */
#define KS_NO_TIMEOUT (-1.0)

/* A few constant words for `status`. Any thread. */
KS_API const char *ks_status_text(ks_status status);

KS_END_C

#endif
