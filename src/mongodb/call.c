#include "mongodb/call.h"

#include <stdlib.h>

enum {
    UNAUTHORIZED = 13,
    AUTHENTICATION_FAILED = 18,
    LOCK_TIMEOUT = 24,
    WRITE_CONFLICT = 112,
    TOO_LARGE_FOR_CACHE = 388,
    DUPLICATE_KEY = 11000,
    OUT_OF_DISK_SPACE = 14031
};

/* The server's codes for an election, a shutdown, or a network's trouble between members. */
static bool is_outage(uint32_t code)
{
    static const uint16_t codes[] = { 6,    7,     50,    64,    89,    91,    133,
                                      134,  189,   239,   246,   251,   262,   290,
                                      9001, 10107, 11600, 11601, 11602, 13435, 13436 };
    for (size_t i = 0; i < KSI_COUNT_OF(codes); i++) {
        if (code == codes[i])
            return true;
    }
    return false;
}

static ks_status status_of(const bson_error_t *failure)
{
    if (failure->domain == MONGOC_ERROR_STREAM ||
        failure->domain == MONGOC_ERROR_SERVER_SELECTION ||
        failure->domain == MONGOC_ERROR_WRITE_CONCERN)
        return KS_ERROR_UNAVAILABLE;
    if (failure->domain != MONGOC_ERROR_SERVER)
        return KS_ERROR_IO;
    switch (failure->code) {
    case LOCK_TIMEOUT:
    case WRITE_CONFLICT:
    case DUPLICATE_KEY: /* another transaction made the key after this one found it missing */
        return KS_ERROR_LOCKED;
    case TOO_LARGE_FOR_CACHE:
        return KS_ERROR_LIMIT;
    case OUT_OF_DISK_SPACE:
        return KS_ERROR_DISK_FULL;
    default:
        return is_outage(failure->code) ? KS_ERROR_UNAVAILABLE : KS_ERROR_IO;
    }
}

static bool has_credentials(const char *text, const mongoc_uri_t *uri)
{
    const char *const secrets[] = { mongoc_uri_get_username(uri), mongoc_uri_get_password(uri),
                                    mongoc_uri_get_option_as_utf8(
                                        uri, MONGOC_URI_TLSCERTIFICATEKEYFILEPASSWORD, NULL) };
    for (size_t i = 0; i < KSI_COUNT_OF(secrets); i++) {
        if (secrets[i] && secrets[i][0] && strstr(text, secrets[i]))
            return true;
    }
    return false;
}

void ksi_mongo_fail(ksi_mongo_call *call, const bson_error_t *failure, const bson_t *reply)
{
    if (!ksi_ok(call->error))
        return;
    ks_status status = status_of(failure);
    call->may_pass = status == KS_ERROR_LOCKED ||
                     (reply && mongoc_error_has_label(reply, "TransientTransactionError"));
    if (call->may_pass && status == KS_ERROR_IO)
        status = KS_ERROR_UNAVAILABLE;
    bool refused = (failure->domain == MONGOC_ERROR_CLIENT &&
                    failure->code == MONGOC_ERROR_CLIENT_AUTHENTICATE) ||
                   (failure->domain == MONGOC_ERROR_SERVER &&
                    (failure->code == UNAUTHORIZED || failure->code == AUTHENTICATION_FAILED));
    if (refused && !call->may_pass)
        ksi_refuse(call->error, status,
                   "MongoDB refused the user: check the URI's name, password and authSource, and "
                   "the user's roles");
    else if (has_credentials(failure->message, call->store->uri))
        ksi_refuse(call->error, status, "MongoDB: %s (error %u)", ks_status_text(status),
                   (unsigned)failure->code);
    else
        ksi_refuse(call->error, status, "MongoDB: %s", failure->message);
}

bool ksi_mongo_begin(ksi_mongo_call *call, const ksi_mongo *store, bool snapshot, ks_error *error)
{
    *call = (ksi_mongo_call){ .store = store,
                              .error = error,
                              .client = mongoc_client_pool_pop(store->pool) };
    bson_init(&call->in_session);
    if (!call->client) {
        ksi_refuse(error, KS_ERROR_LOCKED, "MongoDB: every connection is busy: raise maxPoolSize");
        return false;
    }
    const char *database = mongoc_uri_get_database(store->uri);
    call->records = mongoc_client_get_collection(call->client, database, "records");
    call->chunks = mongoc_client_get_collection(call->client, database, "chunks");
    call->uploads = mongoc_client_get_collection(call->client, database, "uploads");

    mongoc_session_opt_t *options = mongoc_session_opts_new();
    mongoc_session_opts_set_snapshot(options, snapshot);
    bson_error_t failure;
    call->session = mongoc_client_start_session(call->client, options, &failure);
    mongoc_session_opts_destroy(options);
    if (!call->session || !mongoc_client_session_append(call->session, &call->in_session, &failure))
        ksi_mongo_fail(call, &failure, NULL);
    return ksi_ok(error);
}

ks_status ksi_mongo_end(ksi_mongo_call *call)
{
    bson_destroy(&call->in_session);
    mongoc_client_session_destroy(call->session);
    mongoc_collection_destroy(call->uploads);
    mongoc_collection_destroy(call->chunks);
    mongoc_collection_destroy(call->records);
    if (call->client)
        mongoc_client_pool_push(call->store->pool, call->client);
    return call->error->status;
}

void *ksi_mongo_allocate(ksi_mongo_call *call, size_t size)
{
    const ks_allocator *allocator = &call->store->allocator;
    size = size ? size : 1;
    void *memory = allocator->allocate
                       ? allocator->allocate(allocator->context, size, _Alignof(uint64_t))
                       : malloc(size);
    if (!memory)
        ksi_refuse(call->error, KS_ERROR_MEMORY, "out of memory");
    return memory;
}

void ksi_mongo_release(const ksi_mongo_call *call, void *memory)
{
    const ks_allocator *allocator = &call->store->allocator;
    if (!allocator->allocate)
        free(memory);
    else if (memory && allocator->release)
        allocator->release(allocator->context, memory);
}

mongoc_cursor_t *ksi_mongo_find(ksi_mongo_call *call, mongoc_collection_t *collection,
                                bson_t *filter, bson_t *options)
{
    /* By default the first reply stops at 101 documents. */
    BCON_APPEND(options, "batchSize", BCON_INT32(INT32_MAX), "sort", "{", "_id", BCON_INT32(1),
                "}");
    bson_concat(options, &call->in_session);
    mongoc_cursor_t *cursor = mongoc_collection_find_with_opts(collection, filter, options, NULL);
    bson_destroy(filter);
    bson_destroy(options);
    return cursor;
}

const bson_t *ksi_mongo_next(ksi_mongo_call *call, mongoc_cursor_t *cursor)
{
    const bson_t *document = NULL;
    if (!ksi_ok(call->error))
        return NULL;
    if (mongoc_cursor_next(cursor, &document))
        return document;
    bson_error_t failure;
    if (mongoc_cursor_error_document(cursor, &failure, &document))
        ksi_mongo_fail(call, &failure, document);
    return NULL;
}

int64_t ksi_mongo_number(const bson_t *document, const char *name)
{
    bson_iter_t field;
    if (!bson_iter_init_find(&field, document, name))
        return 0;
    return BSON_ITER_HOLDS_DATE_TIME(&field) ? bson_iter_date_time(&field)
                                             : bson_iter_as_int64(&field);
}

const char *ksi_mongo_key(const bson_t *document)
{
    bson_iter_t field;
    return bson_iter_init_find(&field, document, "_id") && BSON_ITER_HOLDS_UTF8(&field)
               ? bson_iter_utf8(&field, NULL)
               : "";
}

uint64_t ksi_mongo_version(const bson_t *document)
{
    int64_t version = ksi_mongo_number(document, "version");
    return version > 0 ? (uint64_t)version : 1;
}

bool ksi_mongo_check_format(ksi_mongo_call *call, const bson_t *document)
{
    int64_t format = ksi_mongo_number(document, "format");
    if (format > KSI_MONGO_FORMAT)
        ksi_refuse(call->error, KS_ERROR_TOO_NEW,
                   "\"%.200s\" has format %lld, and this version knows %d: update the game",
                   ksi_mongo_key(document), (long long)format, KSI_MONGO_FORMAT);
    return ksi_ok(call->error);
}
