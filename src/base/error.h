/* Sticky errors: the first failure stays, so the straight path need not stop after each step. */
#ifndef KSI_BASE_ERROR_H
#define KSI_BASE_ERROR_H

#include "base/compiler.h"

#include <keepsake/status.h>

#include <stdarg.h>
#include <stdbool.h>

static inline void ksi_error_clear(ks_error *error)
{
    error->status = KS_OK;
    error->message[0] = '\0';
}

static inline bool ksi_ok(const ks_error *error)
{
    return error->status == KS_OK;
}

/* Each records a failure unless one is there already, and returns the status that stands. */
ks_status ksi_fail(ks_error *error, ks_status status, const char *format, ...) KSI_PRINTF(3, 4);
ks_status ksi_fail_list(ks_error *error, ks_status status, const char *format, va_list arguments)
    KSI_PRINTF(3, 0);
ks_status ksi_fail_memory(ks_error *error);

/* Puts "`subject`: " before the message of a failure. */
void ksi_error_prefix(ks_error *error, const char *subject);
/* The same for the path of a file, unless the message names that already. */
void ksi_error_name_file(ks_error *error, const char *path);

#endif
