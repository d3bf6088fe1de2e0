/* For the stores that are libraries of their own, and so can link only to public names. */
#ifndef KSI_STORE_OUTSIDE_H
#define KSI_STORE_OUTSIDE_H

#include "base/compiler.h"

#include <keepsake/store.h>

#include <stdarg.h>
#include <stdio.h>

/* The longest is some eleven days, whose milliseconds still fit an int. */
static inline double ksi_wait_seconds(const ks_store_options *options)
{
    const double usual = 10;
    const double longest = 1e6;
    const double seconds = options ? options->wait_seconds : 0;
    if (seconds < 0 || seconds > longest)
        return longest;
    return seconds > 0 ? seconds : usual;
}

static inline int ksi_wait_milliseconds(const ks_store_options *options)
{
    return (int)(ksi_wait_seconds(options) * 1000) + 1;
}

/* As ksi_fail. */
KSI_PRINTF(3, 4)
static inline ks_status ksi_refuse(ks_error *error, ks_status status, const char *format, ...)
{
    if (error->status != KS_OK)
        return error->status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    for (char *at = error->message; *at; at++) {
        if ((unsigned char)*at < ' ')
            *at = '?';
    }
    return error->status = status;
}

#endif
