/* Gets and sets the fields of live objects by name, saved or not. */
#ifndef KEEPSAKE_VALUE_H
#define KEEPSAKE_VALUE_H

#include <keepsake/reflect.h>
#include <keepsake/status.h>

KS_BEGIN_C

/* One plain value, whatever the width of the field that holds it. `kind` says which member is in
 * use, and is one of the six named here. */
typedef struct ks_value {
    ks_kind kind;
    union {
        bool boolean;              /* KS_KIND_BOOL */
        int64_t integer;           /* KS_KIND_INT */
        uint64_t unsigned_integer; /* KS_KIND_UINT */
        double real;               /* KS_KIND_FLOAT */
        struct {
            const char *data; /* NULL for a null string; a full char[N] has no terminator */
            size_t size;
        } string;     /* KS_KIND_STRING */
        void *object; /* KS_KIND_REFERENCE */
    } as;
} ks_value;

/* Values for ks_set, documents and metadata. ks_string keeps the pointer, which may be NULL. */
KS_API ks_value ks_boolean(bool value);
KS_API ks_value ks_integer(int64_t value);
KS_API ks_value ks_real(double value);
KS_API ks_value ks_string(const char *value);

/* `member` is a field's name, or a way down from one: "position.x", "bag[2]". Enums and flags read
 * as integers, and symbols cannot be read. A string stays the object's. Both calls leave a message
 * in ks_world_error when they fail. */
KS_API ks_status ks_get(ks_world *world, const void *object, const char *member, ks_value *value);

/* Numbers are converted, and refused with KS_ERROR_VALUE if they do not fit. An enum also takes an
 * enumerator's name. A string is copied, and an owned one that it replaces is freed. The count or
 * capacity of an array and the tag of a union cannot be set apart from what they describe, and nor
 * can a number that would change the result of a formula, a selector or type_of. */
KS_API ks_status ks_set(ks_world *world, void *object, const char *member, ks_value value);

KS_END_C

#endif
