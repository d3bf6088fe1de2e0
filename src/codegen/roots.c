/* Where the model starts: the marked types, and all that derive from them. */
#include "codegen/describe.h"
#include "codegen/parse.h"
#include "codegen/text.h"

/* A generated header marks what it declares with imported(...). */
static void read_imports(gen_run *run)
{
    for (size_t i = 0; i < run->unit->declarations.count; i++) {
        CXCursor cursor = run->unit->declarations.items[i];
        if (!clang_Cursor_hasAttrs(cursor))
            continue;
        const gen_entry *entry = gen_entry_of(run, cursor);
        gen_texts names = gen_word_names(run, entry->words.of[GEN_IMPORTED]);
        if (gen_equal(gen_signature(run, clang_getCursorType(cursor)), "ks_schema")) {
            for (size_t j = 0; j < names.count; j++)
                gen_set_add(&run->model->imported_symbols, names.items[j]);
        } else if (names.count) {
            ksi_index_put(&run->model->imported_types, ksi_text_of(names.items[0]), entry);
        }
    }
}

static bool is_spelt_by_export(const gen_model *model, const gen_type *type, const char *label)
{
    for (size_t i = 0; i < model->exports.count; i++) {
        const gen_export *other = &model->exports.items[i];
        if (other->type == type || (other->type->label && gen_equal(other->type->label, label)))
            return true;
    }
    return false;
}

static void add_typedef(gen_run *run, CXCursor cursor, const gen_entry *entry)
{
    const char *name = gen_qualified_name(run, cursor);
    gen_site site = {
        .type = clang_getCursorType(cursor),
        .lvalue = gen_format(run, "KSG_VALUE(%s)", name),
        .label = name,
    };
    gen_type *type = gen_describe(run, site);
    gen_report_unused_word(run, &entry->words, type, name);
    if (!entry->is_described || (type->is_declared && type->address))
        return;
    if (!type->is_declared) {
        type->address = NULL;
        type->name = type->kind == KS_KIND_SYMBOL || type->name ? type->name : name;
        type->place = gen_place_of(run, cursor);
        type->stem = name;
    }
    /* In C++ a type has one KS_TYPE_OF, however many typedefs it has. */
    bool is_spelt = is_spelt_by_export(run->model, type, gen_type_text(run, site.type));
    gen_export_type(run, type, name, is_spelt ? NULL : name, NULL);
    type->is_marked = true;
    GEN_PUSH(run, &run->model->roots, type);
}

/* Whether it is a type of its own, rather than a template or something inside one. */
static bool is_concrete(CXCursor cursor)
{
    for (; clang_isDeclaration(cursor.kind); cursor = clang_getCursorSemanticParent(cursor)) {
        if (cursor.kind == CXCursor_ClassTemplate ||
            cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
            return false;
    }
    return true;
}

static void add_marked(gen_run *run, CXCursor cursor)
{
    const gen_entry *entry = gen_entry_of(run, cursor);
    if (gen_is_typedef(cursor)) {
        if ((entry->is_described || gen_unused_word(&entry->words)) && gen_is_nameable(run, cursor))
            add_typedef(run, cursor, entry);
        return;
    }
    if (!entry->is_described || gen_is_adapted(&entry->words))
        return;
    if (clang_Cursor_isAnonymous(cursor)) {
        if (!gen_is_record(clang_getCursorLexicalParent(cursor)))
            gen_error(run, gen_place_of(run, cursor),
                      "this KS_TYPE has no name: give it a tag or a typedef");
        return;
    }
    gen_site site = { .type = clang_getCursorType(cursor) };
    gen_type *type =
        gen_is_record(cursor) ? gen_record_of(run, cursor, NULL) : gen_describe_enum(run, &site);
    type->is_marked = true;
    GEN_PUSH(run, &run->model->roots, type);
}

/* Whether a pointer to `base` may turn out to be one to a type that derives from it. */
static bool can_stand_for_derived(const gen_type *base)
{
    if ((base->flags & KS_TYPE_OBJECT) || base->words.of[GEN_TYPE_OF] ||
        (base->is_pointee && base->is_polymorphic))
        return true;
    for (size_t i = 0; i < base->fields.count; i++) {
        const gen_field *field = base->fields.items[i];
        if ((field->flags & KS_FIELD_BASE) && can_stand_for_derived(field->type))
            return true;
    }
    return false;
}

static bool is_new_derived(gen_run *run, CXCursor cursor, ksi_index *added)
{
    if (!gen_is_record(cursor) || clang_Cursor_isAnonymous(cursor) || gen_in_system_header(cursor))
        return false;
    const gen_entry *entry = gen_entry_of(run, cursor);
    if (entry->is_described || ksi_index_find(added, KSI_KEY(entry)) != KSI_NONE)
        return false;
    gen_cursors bases = gen_base_definitions(run, cursor);
    for (size_t i = 0; i < bases.count; i++) {
        CXCursor base = bases.items[i];
        const gen_type *type = gen_entry_of(run, base)->type;
        if (type ? can_stand_for_derived(type) : gen_is_object(run, base)) {
            ksi_index_add(added, KSI_KEY(entry));
            return true;
        }
    }
    return false;
}

static void add_derived(gen_run *run, const gen_cursors *candidates)
{
    ksi_index added = GEN_INDEX(run);
    for (size_t count = SIZE_MAX; count != added.keys.count;) {
        count = added.keys.count;
        for (size_t i = 0; i < candidates->count; i++) {
            if (!is_new_derived(run, candidates->items[i], &added))
                continue;
            gen_type *type = gen_record_of(run, candidates->items[i], NULL);
            GEN_PUSH(run, &run->model->roots, type);
            gen_fill_records(run);
        }
    }
}

static bool is_left_out(gen_run *run, CXCursor cursor)
{
    if (!gen_is_record(cursor))
        return false;
    const gen_entry *entry = gen_entry_of(run, cursor);
    return !entry->type && !entry->is_described && !entry->is_skipped &&
           !gen_import_of(run, cursor);
}

/* On a field of its own, or of a struct that it both defines and holds. */
static bool has_save_mark(gen_run *run, CXCursor record)
{
    gen_cursors fields = gen_fields(run, clang_getCursorType(record));
    for (size_t i = 0; i < fields.count; i++) {
        const gen_words *words = &gen_entry_of(run, fields.items[i])->words;
        if (words->of[GEN_SAVE])
            return true;
        CXType type = clang_getCursorType(fields.items[i]);
        while (gen_is_array_type(type))
            type = gen_element_of(type);
        CXCursor inner = gen_definition(type);
        if (!words->of[GEN_SKIP] && is_left_out(run, inner) &&
            clang_equalCursors(clang_getCursorLexicalParent(inner), record) &&
            has_save_mark(run, inner))
            return true;
    }
    return false;
}

/* KS(save) in a struct that the model has not reached shows that a KS_TYPE was forgotten. */
static void check_left_out(gen_run *run, CXCursor cursor)
{
    if (!is_left_out(run, cursor) || gen_is_record(clang_getCursorLexicalParent(cursor)) ||
        !has_save_mark(run, cursor))
        return;
    const char *name = gen_declared_name(run, cursor);
    gen_error(run, gen_place_of(run, cursor),
              "%s has fields marked save, but no KS_TYPE, and nothing that has one holds it: "
              "add KS_TYPE()",
              name ? name : "an unnamed struct");
}

void gen_model_check_left_out(gen_run *run)
{
    for (size_t i = 0; i < run->unit->definitions.count; i++) {
        if (is_concrete(run->unit->definitions.items[i]))
            check_left_out(run, run->unit->definitions.items[i]);
    }
}

void gen_model_build(gen_run *run)
{
    run->model = GEN_NEW(run, gen_model);
    *run->model = (gen_model){
        .retired = run->unit->retired,
        .guarded_headers = gen_guarded_headers(run),
        .stems = GEN_INDEX(run),
        .signatures = GEN_INDEX(run),
        .external_symbols = GEN_INDEX(run),
        .imported_types = GEN_INDEX(run),
        .imported_symbols = GEN_INDEX(run),
    };
    read_imports(run);

    /* A struct that a typedef or a field defines is met twice. */
    ksi_index seen = GEN_INDEX(run);
    gen_cursors definitions = { 0 };
    for (size_t i = 0; i < run->unit->definitions.count; i++) {
        CXCursor cursor = run->unit->definitions.items[i];
        const gen_entry *entry = gen_entry_of(run, cursor);
        if (is_concrete(cursor) && ksi_index_add(&seen, KSI_KEY(entry)) == definitions.count)
            GEN_PUSH(run, &definitions, cursor);
    }
    for (size_t i = 0; i < definitions.count; i++)
        add_marked(run, definitions.items[i]);
    gen_fill_records(run);
    add_derived(run, &definitions);
    gen_link(run);
}
