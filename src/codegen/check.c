#include "codegen/check.h"

#include "codegen/model.h"
#include "codegen/text.h"

/* How a struct was reached. A chain stores the links of its nodes, but nothing else does. */
enum {
    AS_VALUE = 1 << 0,
    AS_NODE = 1 << 1
};

typedef struct visit {
    gen_type *record;
    unsigned way;
} visit;

typedef KSI_ARRAY(visit) visits;

static void reach(gen_run *run, visits *pending, gen_type *type, unsigned way)
{
    if (!type || type->kind == KS_KIND_REFERENCE || type->kind == KS_KIND_INTERIOR)
        return;
    if (type->signature)
        type->signature->is_saved = true;
    for (size_t i = 0; i < type->requirements.count; i++)
        GEN_PUSH(run, &run->model->preamble, type->requirements.items[i]);
    type->requirements.count = 0;
    if (type->is_declared) {
        if (!(type->checked & way))
            GEN_PUSH(run, pending, (visit){ type, way });
        type->checked |= way;
        return;
    }
    reach(run, pending, type->element, type->kind == KS_KIND_CHAIN ? AS_NODE : AS_VALUE);
    reach(run, pending, type->key, AS_VALUE);
    for (size_t i = 0; i < type->fields.count; i++)
        reach(run, pending, type->fields.items[i]->type, AS_VALUE);
}

static void check_needs(gen_run *run, const gen_field *field)
{
    for (size_t i = 0; i < field->needs.count; i++) {
        const gen_field *needed = field->needs.items[i];
        if (!gen_is_saved(needed) || needed->is_derived)
            gen_error(run, field->place, "%s depends on %s, which is %s",
                      gen_field_label(run, field), gen_field_label(run, needed),
                      needed->is_derived ? "derived from another array: give that a formula too"
                                         : "not saved: mark it KS(save)");
    }
}

static bool is_count_of_saved_field(const gen_type *record, const char *name)
{
    for (size_t i = 0; i < record->fields.count; i++) {
        const gen_field *field = record->fields.items[i];
        if (field->count && gen_equal(field->count, name) && gen_is_saved(field))
            return true;
    }
    return false;
}

static void check_unsaved_count(gen_run *run, const gen_field *field)
{
    const gen_field *count = field->count ? gen_find_field(field->owner, field->count) : NULL;
    if (count && (count->flags & KS_FIELD_SAVE) &&
        !is_count_of_saved_field(field->owner, count->name))
        gen_error(run, count->place,
                  "%s is a count, which is saved only through its array: mark %s KS(save) instead",
                  gen_field_label(run, count), field->name);
}

static void check_arms(gen_run *run, const gen_type *type)
{
    const gen_field *fallback = NULL;
    for (size_t i = 0; i < type->fields.count; i++) {
        const gen_field *arm = type->fields.items[i];
        if (!arm->words.of[GEN_WHEN] && !arm->words.of[GEN_OTHERWISE] && gen_is_saved(arm))
            gen_error(run, arm->place,
                      "%s is an arm that no value chooses: add KS(when(VALUE)), KS(otherwise) or "
                      "KS(skip)",
                      gen_field_label(run, arm));
        if (arm->words.of[GEN_OTHERWISE] && fallback)
            gen_error(run, arm->place, "%s and %s are both `otherwise`: give one a when()",
                      gen_field_label(run, arm), fallback->name);
        if (arm->words.of[GEN_OTHERWISE])
            fallback = arm;
    }
}

/* Saved fields go by name, and those of a C++ base count as the class's own. */
static void check_names(gen_run *run, const gen_type *whole, const gen_type *part, ksi_index *names,
                        ksi_index *claims)
{
    for (size_t i = 0; i < part->fields.count; i++) {
        const gen_field *field = part->fields.items[i];
        if (field->flags & KS_FIELD_INLINE) {
            check_names(run, whole, field->type, names, claims);
        } else if (gen_is_saved(field)) {
            const gen_field *first = ksi_index_get(names, ksi_text_of(field->name));
            if (first)
                gen_error(run, field->place,
                          "%s has two saved fields called %s, from %s and %s: rename or skip one",
                          whole->label, field->name, first->owner->label, part->label);
            ksi_index_put(names, ksi_text_of(field->name), field);
            gen_claim_old_names(run, claims, gen_word_names(run, field->words.of[GEN_WAS]),
                                gen_field_label(run, field), field->place);
        }
    }
}

/* Its own schema checked it, but this one may have more functions for its pointers. */
static void check_imported(const gen_type *record)
{
    for (size_t i = 0; i < record->fields.count; i++) {
        const gen_field *field = record->fields.items[i];
        if (field->type->signature && gen_is_saved(field))
            field->type->signature->is_saved = true;
    }
}

static bool is_owned_as_base(const gen_type *record)
{
    for (size_t i = 0; i < record->fields.count; i++) {
        const gen_type *base = record->fields.items[i]->type;
        if ((record->fields.items[i]->flags & KS_FIELD_BASE) &&
            (base->is_pointee || is_owned_as_base(base)))
            return true;
    }
    return false;
}

static void check_owned_class(gen_run *run, const gen_type *record)
{
    if (run->options.lacks_rtti && record->is_pointee && record->is_polymorphic &&
        record->has_derived && !record->words.of[GEN_TYPE_OF])
        gen_error(run, record->place,
                  "without RTTI a save cannot tell which class an owned %s is: add "
                  "KS_TYPE(type_of(function))",
                  record->label);
    if (record->has_derived || (record->flags & KS_TYPE_OBJECT) ||
        !(record->is_pointee || is_owned_as_base(record)))
        return;
    const char *condition = gen_format(run, "ksg::can_make<%s>", record->spelling);
    GEN_PUSH(run, &run->model->preamble,
             gen_assertion(run, condition, record->label,
                           "is owned by a saved pointer, so a load must make it: give it a public "
                           "default constructor"));
}

static void check_record(gen_run *run, visits *pending, visit next)
{
    const gen_type *record = next.record;
    if (record->address) {
        check_imported(record);
        return;
    }
    for (size_t i = 0; i < record->fields.count; i++) {
        const gen_field *field = record->fields.items[i];
        if (!gen_is_saved(field)) {
            check_unsaved_count(run, field);
            continue;
        }
        if (field->is_link && next.way == AS_NODE)
            continue;
        const char *fault = gen_fault_of(field->type);
        if (fault)
            gen_error(run, field->place, "%s %s", gen_field_label(run, field), fault);
        else
            reach(run, pending, field->type, field->flags & KS_FIELD_BASE ? next.way : AS_VALUE);
        check_needs(run, field);
    }
    if (record->kind == KS_KIND_UNION)
        check_arms(run, record);
    ksi_index names = GEN_INDEX(run);
    ksi_index claims = GEN_INDEX(run);
    check_names(run, record, record, &names, &claims);
    if (run->options.is_cxx)
        check_owned_class(run, record);
}

/* A marked type is saved unless it is transient; an unmarked one, if its base is. */
static bool is_saved_root(const gen_type *root)
{
    if (root->flags & KS_TYPE_TRANSIENT)
        return false;
    bool has_saved_base = false;
    for (size_t i = 0; i < root->fields.count; i++) {
        const gen_field *field = root->fields.items[i];
        has_saved_base |=
            (field->flags & KS_FIELD_BASE) && (field->type->checked || field->type->address);
    }
    return has_saved_base || root->is_marked;
}

static void check_root(gen_run *run, visits *pending, gen_type *root)
{
    const char *fault = gen_fault_of(root);
    if (fault)
        gen_error(run, root->place, "%s %s", root->stem, fault);
    else
        reach(run, pending, root, AS_NODE);
    for (size_t i = 0; i < pending->count; i++)
        check_record(run, pending, pending->items[i]);
    pending->count = 0;
    root->checked |= AS_NODE;
}

static void check_symbols(gen_run *run)
{
    ksi_index names = GEN_INDEX(run);
    for (size_t i = 0; i < run->model->symbols.count; i++) {
        gen_symbol *symbol = run->model->symbols.items[i];
        ksi_text key = ksi_text_of(gen_format(run, "%s %s", symbol->name, symbol->signature));
        const gen_symbol *first = ksi_index_get(&names, key);
        if (first && !symbol->problem)
            symbol->problem = gen_format(run,
                                         "has the same name as that at %s:%u: give one "
                                         "KS(name(other))",
                                         first->place.file, first->place.line);
        if (!symbol->problem)
            ksi_index_put(&names, key, symbol);
        const gen_signature_use *use =
            ksi_index_get(&run->model->signatures, ksi_text_of(symbol->signature));
        if (symbol->problem && (!use || use->is_saved))
            gen_error(run, symbol->place, "%s %s", symbol->name, symbol->problem);
    }
}

/* Symbols are rivals only within a signature. */
static void check_old_symbol_names(gen_run *run)
{
    ksi_index groups = GEN_INDEX(run);
    for (size_t i = 0; i < run->model->symbols.count; i++) {
        const gen_symbol *symbol = run->model->symbols.items[i];
        ksi_index *claims = ksi_index_get(&groups, ksi_text_of(symbol->signature));
        if (!claims) {
            claims = GEN_NEW(run, ksi_index);
            *claims = GEN_INDEX(run);
            ksi_index_put(&groups, ksi_text_of(symbol->signature), claims);
        }
        gen_claim_old_names(run, claims, symbol->old_names, symbol->name, symbol->place);
    }
}

static void check_type_names(gen_run *run)
{
    ksi_index claims = GEN_INDEX(run);
    ksi_index names = GEN_INDEX(run);
    for (size_t i = 0; i < run->model->records.count; i++) {
        const gen_type *type = run->model->records.items[i];
        if (!gen_is_listed(type))
            continue;
        const gen_type *first = ksi_index_get(&names, ksi_text_of(type->name));
        if (first)
            gen_error(run, type->place,
                      "two types are stored as %s, the other at %s:%u: give one name(Other)",
                      type->name, first->place.file, first->place.line);
        ksi_index_put(&names, ksi_text_of(type->name), type);
        gen_claim_old_names(run, &claims, gen_word_names(run, type->words.of[GEN_WAS]), type->name,
                            type->place);
    }
}

void gen_check(gen_run *run)
{
    const gen_types *roots = &run->model->roots;
    visits pending = { 0 };
    for (bool is_growing = true; is_growing;) {
        is_growing = false;
        for (size_t i = 0; i < roots->count; i++) {
            if (roots->items[i]->checked || !is_saved_root(roots->items[i]))
                continue;
            check_root(run, &pending, roots->items[i]);
            is_growing = true;
        }
    }
    check_symbols(run);
    check_old_symbol_names(run);
    check_type_names(run);
}
