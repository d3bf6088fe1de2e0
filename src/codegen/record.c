/* Structs, classes and unions as a whole. Their members are member.c's job. */
#include "codegen/describe.h"
#include "codegen/text.h"

#include <ctype.h>

static uint32_t type_flags(gen_run *run, CXCursor definition)
{
    const gen_entry *entry = gen_entry_of(run, definition);
    const gen_words *words = &entry->words;
    uint32_t flags = gen_is_object(run, definition) ? KS_TYPE_OBJECT : 0;
    if (words->of[GEN_TRANSIENT])
        flags |= KS_TYPE_TRANSIENT;
    if (words->of[GEN_MARKED])
        return flags | KS_TYPE_MARKED;
    bool saves_all = words->of[GEN_ALL] || !entry->is_described || !(flags & KS_TYPE_OBJECT);
    return flags | (saves_all ? KS_TYPE_ALL : 0);
}

static bool is_polymorphic(gen_run *run, CXCursor definition)
{
    gen_cursors children = gen_children(run, definition);
    for (size_t i = 0; i < children.count; i++) {
        if (clang_CXXMethod_isVirtual(children.items[i]))
            return true;
    }
    gen_cursors bases = gen_base_definitions(run, definition);
    for (size_t i = 0; i < bases.count; i++) {
        if (is_polymorphic(run, bases.items[i]))
            return true;
    }
    return gen_is_template_instance(definition) &&
           is_polymorphic(run, clang_getSpecializedCursorTemplate(definition));
}

CXCursor gen_sole_arm(gen_run *run, CXType type)
{
    CXCursor sole = clang_getNullCursor();
    gen_cursors arms = gen_fields(run, type);
    size_t count = 0;
    for (size_t i = 0; i < arms.count; i++) {
        gen_words words = gen_entry_of(run, arms.items[i])->words;
        if (!*gen_name(run, arms.items[i]) && !clang_Cursor_isBitField(arms.items[i])) {
            CXCursor anonymous = gen_definition(clang_getCursorType(arms.items[i]));
            gen_words_merge(&words, &gen_entry_of(run, anonymous)->words, 0);
        }
        if (words.of[GEN_WHEN] || words.of[GEN_OTHERWISE])
            return clang_getNullCursor();
        if (!words.of[GEN_SKIP] && count++ == 0)
            sole = arms.items[i];
    }
    return count == 1 ? sole : clang_getNullCursor();
}

static gen_type *new_record(gen_run *run, CXCursor definition, const char *lvalue,
                            const char *label)
{
    gen_entry *entry = gen_entry_of(run, definition);
    if (entry->type)
        return entry->type;
    gen_type *type = entry->type = GEN_NEW(run, gen_type);
    bool is_union = definition.kind == CXCursor_UnionDecl &&
                    clang_Cursor_isNull(gen_sole_arm(run, clang_getCursorType(definition)));
    type->kind = is_union ? KS_KIND_UNION : KS_KIND_STRUCT;
    type->flags = is_union ? 0 : type_flags(run, definition);
    type->label = label;
    gen_name_declared(run, type, definition, lvalue);
    if (run->options.is_cxx) {
        type->is_polymorphic = is_polymorphic(run, definition);
        type->cxx = gen_format(run, "ksg::class_of<%s>", type->spelling);
    }
    GEN_PUSH(run, &run->model->records, type);
    return type;
}

gen_type *gen_record_of(gen_run *run, CXCursor definition, const char *lvalue)
{
    return new_record(run, definition, lvalue, "unnamed");
}

static bool is_reserved(const char *name)
{
    return name[0] == '_' && (name[1] == '_' || isupper((unsigned char)name[1]));
}

bool gen_is_system_internal(gen_run *run, CXCursor definition)
{
    if (!gen_in_system_header(definition) || gen_entry_of(run, definition)->is_described ||
        gen_import_of(run, definition))
        return false;
    gen_cursors fields = gen_fields(run, clang_getCursorType(definition));
    bool is_internal = is_reserved(gen_name(run, definition));
    for (size_t i = 0; i < fields.count; i++)
        is_internal |= is_reserved(gen_name(run, fields.items[i]));
    return is_internal;
}

/* Notes the structs that a value of `type` holds, without describing them. */
static void note_skipped(gen_run *run, CXType type)
{
    while (gen_is_array_type(type))
        type = gen_element_of(type);
    CXCursor definition = gen_definition(type);
    if (!gen_is_record(definition) || gen_entry_of(run, definition)->is_skipped)
        return;
    gen_entry_of(run, definition)->is_skipped = true;
    for (unsigned i = 0; gen_template_argument(type, i).kind != CXType_Invalid; i++)
        note_skipped(run, gen_template_argument(type, i));
    if (gen_is_standard(run, type))
        return;
    const gen_cursors parts[] = { gen_bases(run, definition), gen_fields(run, type) };
    for (size_t i = 0; i < KSI_COUNT_OF(parts); i++) {
        for (size_t j = 0; j < parts[i].count; j++)
            note_skipped(run, clang_getCursorType(parts[i].items[j]));
    }
}

static gen_type *describe_unruled(gen_run *run, const gen_site *site, gen_type *unruled)
{
    gen_type *type =
        gen_new_fault(run, site,
                      site->depth ? "holds unions that have no tag: put each in a struct "
                                    "with its tag, or add KS(blob) or KS(skip)"
                                  : "is a union with no rule: add KS(tag(field)), "
                                    "KS(select(function)), KS(blob) or KS(skip)");
    type->unruled = unruled;
    return type;
}

gen_type *gen_describe_record(gen_run *run, const gen_site *site)
{
    CXCursor definition = gen_definition(site->type);
    const char *text = gen_type_text(run, site->type);
    if (clang_Cursor_isNull(definition) || clang_Type_getSizeOf(site->type) < 0)
        return gen_new_fault(run, site,
                             "holds %s, which these headers only declare: add the header that "
                             "defines it to HEADERS, or add KS(skip)",
                             text);
    if (gen_is_system_internal(run, definition))
        return gen_new_fault(
            run, site, "has the system's type %s: add KS(codec(name)), KS(blob) or KS(skip)", text);
    /* Describing a class makes the game link its constructor, which skip should not ask for. */
    if (site->is_skipped && !clang_isPODType(clang_getCanonicalType(site->type)) &&
        run->options.is_cxx && !gen_entry_of(run, definition)->is_described) {
        note_skipped(run, site->type);
        return gen_new_fault(run, site, "is skipped");
    }

    gen_type *type = new_record(run, definition, site->lvalue, site->label);
    if (type->kind == KS_KIND_UNION && !gen_take(&site->words, GEN_TAG) &&
        !gen_take(&site->words, GEN_SELECT))
        return describe_unruled(run, site, type);
    return type;
}

/* Only to carry a fault, or to be left out of the descriptors. */
static gen_type *unreachable_base(gen_run *run, const char *fault)
{
    gen_type *type = GEN_NEW(run, gen_type);
    type->fault = fault;
    return type;
}

static gen_type *describe_base(gen_run *run, CXCursor specifier)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(specifier));
    if (clang_isVirtualBase(specifier))
        return unreachable_base(run, "is a virtual base, which has no fixed offset: inherit it "
                                     "plainly, or make the class transient");
    if (type.kind != CXType_Record || !gen_is_record(gen_definition(type)))
        return unreachable_base(run, "is a base that depends on a template parameter: make it a "
                                     "member, or make the class transient");
    if (gen_is_standard(run, type) ||
        gen_is_adapted(&gen_entry_of(run, gen_definition(type))->words))
        return unreachable_base(run, "is a base that is a container or has a codec: make it a "
                                     "member, or make the class transient");
    if (gen_is_soft_reference(run, type))
        return unreachable_base(
            run, "is a base that is a reference: make it a member, or make the class transient");
    return gen_record_of(run, gen_definition(type), NULL);
}

/* Whether a base holds no state that a save could lose. */
static bool is_stateless(gen_run *run, CXType base)
{
    return gen_after(gen_type_text(run, base), "std::enable_shared_from_this<") ||
           (gen_is_standard(run, base) && clang_Type_getSizeOf(base) == 1 &&
            !gen_fields(run, base).count);
}

static void add_bases(gen_run *run, gen_type *record)
{
    gen_cursors bases = gen_bases(run, record->definition);
    for (size_t i = 0; i < bases.count; i++) {
        CXType type = clang_getCursorType(bases.items[i]);
        if (is_stateless(run, type))
            continue;
        gen_type *base = describe_base(run, bases.items[i]);
        const char *name = base->name ? base->name : gen_string(run, clang_getTypeSpelling(type));
        gen_field *field = gen_new_field(run, record, name, gen_place_of(run, bases.items[i]));
        field->type = base;
        field->flags = KS_FIELD_BASE | KS_FIELD_INLINE;
        base->has_derived = true;
        if (!base->fault)
            field->host_offset =
                gen_format(run, "KSG_BASE_OFFSET(%s, %s)", record->spelling, base->spelling);
    }
}

/* A work list rather than recursion, because types refer to each other without limit. */
void gen_fill_records(gen_run *run)
{
    gen_model *model = run->model;
    while (model->filled_count < model->records.count) {
        gen_type *record = model->records.items[model->filled_count++];
        if (!record->spelling)
            continue; /* an anonymous one, which was filled with its host */
        add_bases(run, record);
        gen_add_members(run, record);
        if (!record->address) /* an imported one has its descriptor already */
            gen_add_hooks(run, record);
        const gen_word *version = record->words.of[GEN_VERSION];
        if (version)
            record->version = gen_expression(run, version, version->arguments.items[0], NULL, NULL);
    }
}
