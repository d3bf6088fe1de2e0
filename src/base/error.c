#include "base/error.h"

#include "base/utf8.h"

#include <stdio.h>
#include <string.h>

const char *ks_status_text(ks_status status)
{
#define TEXT(name, text) text,
    static const char *const texts[] = { KS_STATUS_LIST(TEXT) };
#undef TEXT
    return (size_t)status < KSI_COUNT_OF(texts) ? texts[status] : "unknown status";
}

ks_status ksi_fail_list(ks_error *error, ks_status status, const char *format, va_list arguments)
{
    if (ksi_ok(error)) {
        error->status = status;
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        ksi_utf8_make_printable(error->message);
    }
    return error->status;
}

ks_status ksi_fail(ks_error *error, ks_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    status = ksi_fail_list(error, status, format, arguments);
    va_end(arguments);
    return status;
}

ks_status ksi_fail_memory(ks_error *error)
{
    return ksi_fail(error, KS_ERROR_MEMORY, "out of memory");
}

void ksi_error_prefix(ks_error *error, const char *subject)
{
    if (ksi_ok(error))
        return;
    ks_error cause = *error;
    ksi_error_clear(error);
    ksi_fail(error, cause.status, "%.200s: %s", subject, cause.message);
}

void ksi_error_name_file(ks_error *error, const char *path)
{
    const char *message = error->message;
    const size_t size = strlen(path);
    for (const char *at = message; size > 0 && (at = strstr(at, path)); at++) {
        if (at == message ? at[size] == ':' : at[-1] == '"' && at[size] == '"')
            return;
    }
    ksi_error_prefix(error, path);
}
