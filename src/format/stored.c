#include "format/stored.h"

#include "base/index.h"
#include "reflect/name.h"
#include "reflect/number.h"

/* The first byte of a type. Codes below CODE_STRING index `numbers`. */
enum {
    CODE_STRING = 11,
    CODE_SYMBOL = 12,
    CODE_REFERENCE = 13,
    CODE_INTERIOR = 14,
    CODE_ARRAY = 15,
    CODE_LIST = 16,
    CODE_MAP = 17,
    CODE_DEFINITION = 18
};

static const ks_type *const numbers[CODE_STRING] = {
    &ks_type_bool, &ks_type_i8,  &ks_type_i16, &ks_type_i32, &ks_type_i64, &ks_type_u8,
    &ks_type_u16,  &ks_type_u32, &ks_type_u64, &ks_type_f32, &ks_type_f64,
};

/* By the first byte of a definition. */
static const ks_kind definition_kinds[] = { KS_KIND_STRUCT, KS_KIND_UNION, KS_KIND_ENUM,
                                            KS_KIND_FLAGS };

enum {
    FIELD_FLAG_SHIFT = 16,
    FIELD_FLAGS = (KSI_FIELD_OPTIONAL | KSI_FIELD_CARRIED) >> FIELD_FLAG_SHIFT
};

const ks_type ksi_stored_symbol = { .kind = KS_KIND_SYMBOL };
const ks_type ksi_stored_interior = { .kind = KS_KIND_INTERIOR };

ksi_text ksi_stored_plain_name(const ks_type *type)
{
    ksi_text name = ksi_text_of(type->name);
    ksi_text base = name;
    if (ksi_name_split(&base) && base.size > 1 && base.data[base.size - 1] == '#')
        name.size = base.size - 1;
    return name;
}

typedef struct writer {
    ksi_out out;
    ksi_index definitions; /* by address, in the order met */
} writer;

static uint32_t number_definition(writer *w, const ks_type *type)
{
    uintptr_t address = (uintptr_t)type;
    w->out.failed |= !ksi_index_put(&w->definitions, KSI_KEY(address), type);
    return ksi_index_find(&w->definitions, KSI_KEY(address));
}

static void write_number_code(ksi_out *out, const ks_type *type)
{
    uint8_t code = 0;
    while (numbers[code] != ksi_number_plain_type(type))
        code++;
    ksi_out_byte(out, code);
}

static void write_type(writer *w, const ks_type *type)
{
    ksi_out *out = &w->out;
    if (ksi_stored_is_definition(type)) {
        ksi_out_byte(out, CODE_DEFINITION);
        ksi_out_varint(out, number_definition(w, type));
        return;
    }
    switch (type->kind) {
    case KS_KIND_STRING:
        ksi_out_byte(out, CODE_STRING);
        ksi_out_varint(out, type->count);
        break;
    case KS_KIND_SYMBOL:
        ksi_out_byte(out, CODE_SYMBOL);
        break;
    case KS_KIND_REFERENCE:
        ksi_out_byte(out, CODE_REFERENCE);
        ksi_out_text(out, ksi_text_of(type->name));
        break;
    case KS_KIND_INTERIOR:
        ksi_out_byte(out, CODE_INTERIOR);
        break;
    case KS_KIND_ARRAY:
        ksi_out_byte(out, CODE_ARRAY);
        ksi_out_varint(out, type->count);
        write_type(w, type->element);
        break;
    case KS_KIND_LIST:
        ksi_out_byte(out, CODE_LIST);
        write_type(w, type->element);
        break;
    case KS_KIND_MAP:
        ksi_out_byte(out, CODE_MAP);
        write_type(w, type->key);
        write_type(w, type->element);
        break;
    default:
        write_number_code(out, type);
    }
}

static void write_enumerators(ksi_out *out, const ks_type *type)
{
    write_number_code(out, type);
    ksi_out_varint(out, type->enumerator_count);
    for (size_t i = 0; i < type->enumerator_count; i++) {
        uint64_t bits = ksi_bits_extend(type, (uint64_t)type->enumerators[i].value);
        ksi_out_text(out, ksi_text_of(type->enumerators[i].name));
        ksi_out_varint(out, bits << 1 ^ (0 - (bits >> 63)));
    }
}

static void write_definition(writer *w, const ks_type *type)
{
    uint8_t code = 0;
    while (definition_kinds[code] != type->kind)
        code++;
    ksi_out_byte(&w->out, code);
    ksi_out_text(&w->out, ksi_text_of(type->name));
    ksi_out_varint(&w->out, type->version);
    if (ksi_kind_is_named_number(type->kind)) {
        write_enumerators(&w->out, type);
        return;
    }
    ksi_out_varint(&w->out, type->field_count);
    for (size_t i = 0; i < type->field_count; i++) {
        ksi_out_text(&w->out, ksi_text_of(type->fields[i].name));
        ksi_out_byte(&w->out, (uint8_t)(type->fields[i].flags >> FIELD_FLAG_SHIFT & FIELD_FLAGS));
        write_type(w, type->fields[i].type);
    }
}

void ksi_stored_write(ksi_out *out, const ks_type *const *object_types, size_t count,
                      ks_error *error)
{
    writer w = { { .allocator = out->allocator }, KSI_INDEX(out->allocator) };
    for (size_t i = 0; i < count; i++)
        number_definition(&w, object_types[i]);
    for (size_t i = 0; i < w.definitions.keys.count; i++)
        write_definition(&w, w.definitions.keys.items[i].value);

    ksi_out_varint(out, w.definitions.keys.count);
    ksi_out_varint(out, count);
    ksi_out_bytes(out, w.out.data, w.out.size);
    if (w.out.failed || out->failed)
        ksi_fail_memory(error);
    ksi_out_free(&w.out);
    ksi_index_free(&w.definitions);
}

typedef struct reader {
    ksi_in *in;
    ksi_arena *arena;
    ks_type *definitions;
    size_t definition_count;
    ksi_index names; /* each with the last scope that used it */
    ks_error *error;
} reader;

/* Running out of memory also stops the input, so that one test covers both. */
static void *allocate(reader *r, size_t count, size_t size)
{
    void *memory = ksi_arena_array(r->arena, count, size);
    if (!memory) {
        ksi_fail_memory(r->error);
        ksi_in_fail(r->in);
    }
    return memory;
}

static const char *keep_name(reader *r, ksi_text name)
{
    char *copy = ksi_name_fault(name) ? NULL : allocate(r, name.size + 1, 1);
    if (!copy) {
        ksi_in_fail(r->in);
        return "";
    }
    ksi_text_copy(copy, name);
    return copy;
}

/* Names that share a `scope` must be checked one after another. */
static void check_unique(reader *r, const char *name, const void *scope)
{
    if (ksi_index_get(&r->names, ksi_text_of(name)) == scope) {
        ksi_in_fail(r->in);
    } else if (!ksi_index_put(&r->names, ksi_text_of(name), scope)) {
        ksi_fail_memory(r->error);
        ksi_in_fail(r->in);
    }
}

static const ks_type *read_type(reader *r, unsigned depth)
{
    uint8_t code = ksi_in_byte(r->in);
    if (code < CODE_STRING)
        return numbers[code];
    if (code == CODE_SYMBOL || code == CODE_INTERIOR)
        return code == CODE_SYMBOL ? &ksi_stored_symbol : &ksi_stored_interior;
    if (code == CODE_DEFINITION)
        return &r->definitions[ksi_in_bounded(r->in, r->definition_count - 1)];

    bool valid = code < CODE_DEFINITION && depth < KSI_MAX_TYPE_DEPTH;
    ks_type *type = valid ? allocate(r, 1, sizeof *type) : NULL;
    if (!type) {
        ksi_in_fail(r->in);
    } else if (code == CODE_STRING) {
        *type = (ks_type){ .kind = KS_KIND_STRING, .count = ksi_in_bounded(r->in, UINT32_MAX) };
    } else if (code == CODE_REFERENCE) {
        ksi_text name = ksi_in_text(r->in);
        *type =
            (ks_type){ .kind = KS_KIND_REFERENCE, .name = name.size ? keep_name(r, name) : NULL };
    } else {
        type->kind = code == CODE_ARRAY  ? KS_KIND_ARRAY
                     : code == CODE_LIST ? KS_KIND_LIST
                                         : KS_KIND_MAP;
        if (code == CODE_ARRAY) {
            type->count = ksi_in_bounded(r->in, UINT32_MAX);
            if (type->count == 0)
                ksi_in_fail(r->in);
        }
        if (code == CODE_MAP)
            type->key = read_type(r, depth + 1);
        type->element = read_type(r, depth + 1);
    }
    return type;
}

static void read_enumerators(reader *r, ks_type *type)
{
    const ks_type *integer = numbers[ksi_in_bounded(r->in, CODE_STRING - 1)];
    if (integer->kind != KS_KIND_INT && integer->kind != KS_KIND_UINT)
        ksi_in_fail(r->in);
    type->size = integer->size;
    type->flags = integer->kind == KS_KIND_INT ? KS_TYPE_SIGNED : 0;
    type->enumerator_count = ksi_in_count(r->in);
    ks_enumerator *enumerators = allocate(r, type->enumerator_count, sizeof *enumerators);
    for (size_t i = 0; i < type->enumerator_count && !r->in->failed; i++) {
        enumerators[i].name = keep_name(r, ksi_in_text(r->in));
        check_unique(r, enumerators[i].name, type);
        uint64_t zigzag = ksi_in_varint(r->in);
        enumerators[i].value = (int64_t)ksi_bits_extend(type, zigzag >> 1 ^ (0 - (zigzag & 1)));
    }
    type->enumerators = enumerators;
}

static void read_fields(reader *r, ks_type *type)
{
    bool is_union = type->kind == KS_KIND_UNION;
    type->field_count =
        ksi_in_bounded(r->in, is_union ? KSI_MAX_ARM_COUNT : ksi_in_left(r->in) / 4);
    ks_field *fields = allocate(r, type->field_count, sizeof *fields);
    for (size_t i = 0; i < type->field_count && !r->in->failed; i++) {
        fields[i].name = keep_name(r, ksi_in_text(r->in));
        check_unique(r, fields[i].name, type);
        fields[i].flags = ksi_in_bounded(r->in, is_union ? 0 : FIELD_FLAGS) << FIELD_FLAG_SHIFT;
        fields[i].type = read_type(r, 0);
    }
    type->fields = fields;
}

static void read_definition(reader *r, ks_type *type)
{
    type->kind = definition_kinds[ksi_in_bounded(r->in, KSI_COUNT_OF(definition_kinds) - 1)];
    type->name = keep_name(r, ksi_in_text(r->in));
    type->version = ksi_in_bounded(r->in, UINT32_MAX);
    if (ksi_kind_is_named_number(type->kind))
        read_enumerators(r, type);
    else
        read_fields(r, type);
}

const ks_type *ksi_stored_read(ksi_in *in, ksi_arena *arena, size_t *definition_count,
                               size_t *object_type_count, ks_error *error)
{
    reader r = { .in = in, .arena = arena, .names = KSI_INDEX(arena->allocator), .error = error };
    r.definition_count = ksi_in_bounded(in, ksi_in_left(in) / 5);
    *definition_count = r.definition_count;
    *object_type_count = ksi_in_bounded(in, KSI_MAX_OBJECT_TYPE_COUNT);
    r.definitions = allocate(&r, r.definition_count, sizeof *r.definitions);
    for (size_t i = 0; i < r.definition_count && !in->failed; i++)
        read_definition(&r, &r.definitions[i]);
    for (size_t i = 0; i < r.definition_count && !in->failed; i++) {
        check_unique(&r, r.definitions[i].name, &r);
        if (i < *object_type_count && r.definitions[i].kind != KS_KIND_STRUCT)
            ksi_in_fail(in);
    }
    ksi_index_free(&r.names);
    if (in->failed || ksi_in_left(in) || *object_type_count > r.definition_count) {
        ksi_fail(error, KS_ERROR_CORRUPT, "the save is damaged: its schema is malformed");
        return NULL;
    }
    return r.definitions;
}
