#include "codegen/emit.h"
#include "codegen/row.h"
#include "codegen/text.h"

static const char *const kind_names[] = {
    [KS_KIND_OPAQUE] = "OPAQUE",
    [KS_KIND_BOOL] = "BOOL",
    [KS_KIND_INT] = "INT",
    [KS_KIND_UINT] = "UINT",
    [KS_KIND_FLOAT] = "FLOAT",
    [KS_KIND_ENUM] = "ENUM",
    [KS_KIND_FLAGS] = "FLAGS",
    [KS_KIND_CHARS] = "CHARS",
    [KS_KIND_STRING] = "STRING",
    [KS_KIND_STRUCT] = "STRUCT",
    [KS_KIND_ARRAY] = "ARRAY",
    [KS_KIND_LIST] = "LIST",
    [KS_KIND_MAP] = "MAP",
    [KS_KIND_CHAIN] = "CHAIN",
    [KS_KIND_UNION] = "UNION",
    [KS_KIND_POINTER] = "POINTER",
    [KS_KIND_CODEC] = "CODEC",
    [KS_KIND_SYMBOL] = "SYMBOL",
    [KS_KIND_REFERENCE] = "REFERENCE",
    [KS_KIND_INTERIOR] = "INTERIOR",
};

static const char *const flag_names[] = {
    "KS_TYPE_OBJECT", "KS_TYPE_ALL",    "KS_TYPE_MARKED",   "KS_TYPE_TRANSIENT", "KS_TYPE_OWNED",
    "KS_TYPE_RING",   "KS_TYPE_SIGNED", "KS_TYPE_FUNCTION", "KS_TYPE_ASSET",
};

const char *gen_flags_text(gen_run *run, uint32_t flags, const char *const *names)
{
    gen_texts set = { 0 };
    for (; flags; flags >>= 1, names++) {
        if (flags & 1)
            GEN_PUSH(run, &set, *names);
    }
    return set.count ? gen_join(run, &set, " | ") : NULL;
}

const char *gen_emit_thunk(gen_emitter *emitter, const gen_type *record, gen_thunk thunk)
{
    gen_run *run = emitter->run;
    const char *name = gen_new_stem(run, thunk.hint);
    const char *constness = gen_after(thunk.parameters, "const ") ? "const " : "";
    const char *host = record->origin ? gen_format(run, "(%svoid *)((%schar *)owner - %s)",
                                                   constness, constness, record->origin)
                                      : "owner";
    ksi_out_format(emitter->out, "%s %s%s%s(%s)%s\n{\n",
                   run->options.is_cxx ? "KSG_ACCESSOR" : "static", thunk.result,
                   gen_ends_with(thunk.result, "*") ? "" : " ", name, thunk.parameters,
                   run->options.is_cxx ? " noexcept" : "");
    ksi_out_format(emitter->out, "    %s%s *self = (%s%s *)%s;\n    %s\n}\n\n", constness,
                   record->host, constness, record->host, host, thunk.statement);
    return name;
}

static const char *emit_hooks(gen_emitter *emitter, const gen_type *type)
{
    gen_run *run = emitter->run;
    gen_row row = { .members = gen_hooks_members };
    bool has_hooks = false;
    for (size_t i = 0; i < GEN_HOOK_COUNT; i++) {
        if (!type->hook_calls[i])
            continue;
        const char *hint = gen_format(run, "%s_%s", type->stem, gen_hooks_members[i]);
        gen_thunk thunk = { hint, "void", "ks_world *world, void *owner",
                            gen_format(run, "%s;", type->hook_calls[i]) };
        if (GEN_CONSTRUCT + i == GEN_TYPE_OF)
            thunk = (gen_thunk){ hint, "const ks_type *", "const void *owner",
                                 gen_format(run, "return %s;", type->hook_calls[i]) };
        row.values[i] = gen_emit_thunk(emitter, type, thunk);
        has_hooks = true;
    }
    if (!has_hooks)
        return NULL;
    const char *name = gen_new_stem(run, gen_format(run, "%s_hooks", type->stem));
    gen_row_define(run, emitter->out, gen_format(run, "static const ks_hooks %s", name), &row);
    return gen_format(run, "&%s", name);
}

static const char *emit_enumerators(gen_emitter *emitter, gen_enumeration *enumeration)
{
    gen_run *run = emitter->run;
    if (!enumeration || enumeration->table)
        return enumeration ? enumeration->table : NULL;
    gen_texts rows = { 0 };
    for (size_t i = 0; i < enumeration->enumerators.count; i++) {
        const gen_enumerator *enumerator = &enumeration->enumerators.items[i];
        const char *hint = gen_format(run, "%s_%s_was", enumeration->stem, enumerator->name);
        gen_row row = { .members = gen_enumerator_members };
        gen_row_set(&row, "name", gen_quoted(run, enumerator->name));
        gen_row_set(&row, "value", gen_format(run, "(int64_t)%s", enumerator->value));
        gen_row_set(&row, "old_names",
                    gen_write_names(run, emitter->out, hint, enumerator->old_names));
        GEN_PUSH(run, &rows, gen_row_text(run, &row));
    }
    const char *hint = gen_format(run, "%s_enumerators", enumeration->stem);
    enumeration->table = gen_write_table(run, emitter->out, "ks_enumerator", hint, &rows);
    return enumeration->table;
}

static const char *emit_word_names(gen_emitter *emitter, const gen_type *type, gen_word_id id,
                                   const char *role)
{
    gen_run *run = emitter->run;
    /* On an unnamed type, was() belongs to the field. */
    if (id == GEN_WAS && !type->name)
        return NULL;
    return gen_write_names(run, emitter->out, gen_format(run, "%s_%s", type->stem, role),
                           gen_word_names(run, type->words.of[id]));
}

static void fill_row(gen_emitter *emitter, gen_type *type, gen_row *row)
{
    gen_run *run = emitter->run;
    gen_row_set(row, "name", gen_quoted(run, type->name));
    gen_row_set(row, "kind", gen_format(run, "KS_KIND_%s", kind_names[type->kind]));
    gen_row_set(row, "flags",
                type->sign ? type->sign : gen_flags_text(run, type->flags, flag_names));
    gen_row_set(row, "alignment", type->alignment);
    gen_row_set(row, "element", gen_emit_reference(emitter, type->element));
    gen_row_set(row, "key", gen_emit_reference(emitter, type->key));
    gen_row_set(row, "count", type->count);
    gen_row_set_table(run, row, "fields", gen_emit_fields(emitter, type));
    gen_row_set_table(run, row, "enumerators", emit_enumerators(emitter, type->enumeration));
    gen_row_set(row, "link", gen_quoted(run, type->link));
    gen_row_set(row, "back_link", gen_quoted(run, type->back_link));
    gen_row_set(row, "version", type->version);
    gen_row_set(row, "old_names", emit_word_names(emitter, type, GEN_WAS, "was"));
    gen_row_set(row, "retired", emit_word_names(emitter, type, GEN_RETIRED, "retired"));
    gen_row_set(row, "hooks", emit_hooks(emitter, type));
    gen_row_set(row, "cxx", type->cxx);
    gen_row_set(row, "container", type->container);
    gen_row_set(row, "codec", type->codec);
    gen_row_set(row, "handle", type->handle);
}

static gen_row row_of(gen_emitter *emitter, gen_type *type)
{
    gen_row row = { .members = gen_type_members };
    gen_row_set(&row, "size", type->size);
    if (gen_fault_of(type)) {
        gen_row_set(&row, "name", gen_quoted(emitter->run, type->label));
        gen_row_set(&row, "kind", "KS_KIND_OPAQUE");
    } else {
        fill_row(emitter, type, &row);
    }
    return row;
}

const char *gen_emit_reference(gen_emitter *emitter, gen_type *type)
{
    gen_run *run = emitter->run;
    if (!type || type->address)
        return type ? type->address : NULL;
    const char *hint = gen_format(run, "%s_type", type->stem);
    if (type->is_declared || type->external) {
        type->identifier = type->external ? type->external : gen_new_stem(run, hint);
        GEN_PUSH(run, &emitter->declared, type);
    } else {
        gen_row row = row_of(emitter, type);
        type->identifier = gen_new_stem(run, hint);
        gen_row_define(run, emitter->out,
                       gen_format(run, "static const ks_type %s", type->identifier), &row);
    }
    type->address = gen_format(run, "&%s", type->identifier);
    return type->address;
}

const char *gen_emit_declared(gen_emitter *emitter)
{
    gen_run *run = emitter->run;
    ksi_out forward = GEN_OUT(run);
    for (size_t i = 0; i < emitter->declared.count; i++) {
        gen_type *type = emitter->declared.items[i];
        gen_row row = row_of(emitter, type);
        const char *declaration = gen_format(run, "const ks_type %s", type->identifier);
        if (type->external) {
            gen_row_define(run, emitter->out, declaration, &row);
        } else if (run->options.is_cxx) {
            /* C++ cannot declare a static constant ahead of its definition. */
            ksi_out_format(&forward, "namespace { extern %s; }\n", declaration);
            ksi_out_format(emitter->out, "namespace {\n");
            gen_row_define(run, emitter->out, declaration, &row);
            emitter->out->size--;
            ksi_out_format(emitter->out, "}\n\n");
        } else {
            ksi_out_format(&forward, "static %s;\n", declaration);
            gen_row_define(run, emitter->out, gen_format(run, "static %s", declaration), &row);
        }
    }
    return ksi_out_string(&forward);
}
