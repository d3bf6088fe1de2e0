#include "codegen/unsaved.h"

#include "codegen/model.h"
#include "codegen/text.h"

#include <stdio.h>

static bool is_forgotten(const gen_field *field)
{
    return !gen_is_saved(field) && !(field->flags & (KS_FIELD_SKIP | KS_FIELD_INDEX)) &&
           !field->is_derived && !field->is_link;
}

static void report_unsaved(gen_run *run, const gen_type *record)
{
    gen_texts names = { 0 };
    for (size_t i = 0; i < record->fields.count; i++) {
        const gen_field *field = record->fields.items[i];
        if (!is_forgotten(field))
            continue;
        GEN_PUSH(run, &names, field->name);
        if (run->options.require_complete)
            gen_error(run, field->place,
                      "%s is neither saved nor skipped: add KS(save) or KS(skip)",
                      gen_field_label(run, field));
    }
    if (names.count && run->options.list_unsaved)
        printf("%s:%u: %s does not save %s\n", record->place.file, record->place.line,
               record->label, gen_join(run, &names, ", "));
}

/* Marks that take no effect */

/* A mark goes by its place, because the instances of a template share it. */
static ksi_text key_of_mark(gen_run *run, const gen_field *field)
{
    return ksi_text_of(
        gen_format(run, "%s:%u %s", field->place.file, field->place.line, field->name));
}

static ksi_index find_live_marks(gen_run *run)
{
    ksi_index live = GEN_INDEX(run);
    for (size_t i = 0; i < run->model->records.count; i++) {
        const gen_type *record = run->model->records.items[i];
        for (size_t j = 0; record->checked && j < record->fields.count; j++) {
            if (record->fields.items[j]->flags & KS_FIELD_SAVE)
                ksi_index_add(&live, key_of_mark(run, record->fields.items[j]));
        }
    }
    return live;
}

/* One whose own mark it is comes first: a tag or a capacity may only have it from a sibling. */
static const gen_field *idle_mark_of(gen_run *run, const gen_type *type, const ksi_index *live)
{
    const gen_field *idle = NULL;
    for (size_t i = 0; i < type->fields.count && !(idle && idle->words.of[GEN_SAVE]); i++) {
        const gen_field *field = type->fields.items[i];
        if ((field->flags & KS_FIELD_SAVE) &&
            ksi_index_find(live, key_of_mark(run, field)) == KSI_NONE)
            idle = field;
    }
    return idle;
}

/* The types that saving one field would reach, and that nothing else does. */
typedef struct search {
    KSI_ARRAY(const gen_type *) types;
    ksi_index seen;
} search;

static void offer(gen_run *run, search *self, const gen_type *type)
{
    if (!type || type->kind == KS_KIND_REFERENCE || type->kind == KS_KIND_INTERIOR ||
        type->checked || type->is_marked || type->address)
        return;
    uintptr_t key = (uintptr_t)type;
    if (ksi_index_add(&self->seen, KSI_KEY(key)) == self->types.count)
        GEN_PUSH(run, &self->types, type);
}

static bool derives_from(const gen_type *type, const gen_type *base)
{
    for (size_t i = 0; i < type->fields.count; i++) {
        const gen_field *field = type->fields.items[i];
        if ((field->flags & KS_FIELD_BASE) &&
            (field->type == base || derives_from(field->type, base)))
            return true;
    }
    return false;
}

static void offer_parts(gen_run *run, search *self, const gen_type *type)
{
    offer(run, self, type->element);
    offer(run, self, type->key);
    offer(run, self, type->unruled);
    for (size_t i = 0; i < type->fields.count; i++) {
        if (!(type->fields.items[i]->flags & KS_FIELD_SKIP))
            offer(run, self, type->fields.items[i]->type);
    }
    const gen_types *roots = &run->model->roots;
    for (size_t i = 0; type->is_pointee && i < roots->count; i++) {
        if (derives_from(roots->items[i], type))
            offer(run, self, roots->items[i]);
    }
}

static void check_marks_inside(gen_run *run, const gen_field *holder, const ksi_index *live)
{
    search self = { .seen = GEN_INDEX(run) };
    const gen_field *idle = NULL;
    offer(run, &self, holder->type);
    for (size_t i = 0; i < self.types.count && !idle; i++) {
        idle = idle_mark_of(run, self.types.items[i], live);
        offer_parts(run, &self, self.types.items[i]);
    }
    if (idle)
        gen_error(run, holder->place,
                  "%s is not saved, so `save` means nothing on %s: add KS(save) or KS(skip) to %s",
                  gen_field_label(run, holder), gen_field_label(run, idle), holder->name);
}

static void check_marks(gen_run *run, const gen_type *record, const ksi_index *live)
{
    for (size_t i = 0; i < record->fields.count; i++) {
        if (is_forgotten(record->fields.items[i]))
            check_marks_inside(run, record->fields.items[i], live);
    }
}

void gen_check_unsaved(gen_run *run)
{
    /* A fault stops gen_check short of what lies behind it, which would then seem unsaved. */
    const bool knows_all_saved = !gen_failed(run);
    const ksi_index live = find_live_marks(run);
    for (size_t i = 0; i < run->model->records.count; i++) {
        const gen_type *record = run->model->records.items[i];
        if (!record->checked || record->address)
            continue;
        if (knows_all_saved)
            check_marks(run, record, &live);
        report_unsaved(run, record);
    }
}
