#include "archive/reader.h"

#include "archive/cache.h"
#include "archive/reading.h"
#include "base/clock.h"
#include "world/census.h"
#include "world/objects.h"
#include "world/paths.h"
#include "world/pools.h"

static const char *path_of(ksi_reading *r, uint32_t entry, const char *field)
{
    ksi_out_reset(&r->text);
    ksi_entries_describe(&r->archive->entries, entry, &r->text);
    if (field && *field)
        ksi_out_format(&r->text, ".%s", field);
    return ksi_out_string(&r->text);
}

void ksi_reading_note(ksi_reading *r, ks_note_kind kind, uint32_t entry, const char *field,
                      const char *cause)
{
    ksi_out_reset(&r->text);
    ksi_out_format(&r->text, "%s%s%s",
                   r->archive->types[r->archive->entries.items[entry].type].type->name,
                   field && *field ? "." : "", field ? field : "");
    ksi_note_group *group = ksi_notes_count(r->notes, kind, ksi_out_string(&r->text), 1);
    if (group && !r->text.failed)
        ksi_notes_list(r->notes, group, path_of(r, entry, field), cause);
    if (r->text.failed || r->notes->failed)
        ksi_fail_memory(r->error);
}

void ksi_reading_fail(ksi_reading *r, ks_status status, uint32_t entry, const char *field,
                      const char *cause)
{
    ksi_fail(r->error, status, "%.200s: %s", path_of(r, entry, field), cause);
}

void ksi_reading_set_fate(ksi_reading *r, uint32_t entry, unsigned fate)
{
    if (!r->fates)
        r->fates = ksi_arena_array(&r->arena, r->archive->entries.count, 1);
    if (r->fates)
        r->fates[entry] |= (uint8_t)fate;
    else
        ksi_fail_memory(r->error);
}

ksi_text ksi_reading_path(ksi_reading *r, uint32_t entry)
{
    ksi_out_reset(&r->text);
    ksi_entries_append_path(&r->archive->entries, entry, &r->text);
    ksi_text path = ksi_out_as_text(&r->text);
    if (r->text.failed)
        ksi_fail_memory(r->error);
    return path;
}

/* What is absent from inside a copy is absent from inside that, not from the original. */
static void rebase_on_copy(const ksi_reading *r, uint32_t entry, ksi_out *path)
{
    const ksi_archive *archive = r->archive;
    while (entry != KSI_NONE && entry != archive->root)
        entry = archive->entries.items[entry].outer;
    if (entry == KSI_NONE || r->nodes[entry] == KSI_NONE)
        return;
    ksi_out rebased = { .allocator = path->allocator };
    ksi_entries_append_path(&archive->entries, entry, &rebased);
    const size_t root_size = rebased.size;
    rebased.size = 0;
    ksi_path_append(r->world, r->nodes[entry], &rebased);
    if (!path->failed && !rebased.failed)
        ksi_out_bytes(&rebased, path->data + root_size, path->size - root_size);
    rebased.failed |= path->failed;
    ksi_out_free(path);
    *path = rebased;
}

void ksi_reading_target_path(const ksi_reading *r, uint32_t entry, ksi_out *path)
{
    const ksi_forwards *forwards = &r->world->forwards;
    ksi_out_reset(path);
    ksi_entries_append_path(&r->archive->entries, entry, path);
    if (r->options->outer || r->options->name)
        rebase_on_copy(r, entry, path);
    else if (ksi_reading_is_behind(r) && r->archive->entries.items[entry].role == KSI_ROLE_LINK)
        ksi_forwards_follow(forwards, r->archive->manifest.move_count, forwards->count, path);
}

static void *allocate(ksi_reading *r, size_t count, size_t size)
{
    void *memory = ksi_arena_array(&r->arena, count, size);
    if (!memory)
        ksi_fail_memory(r->error);
    return memory;
}

static void match_type(ksi_reading *r, const ksi_object_type *stored, ksi_reading_type *type)
{
    const ksi_registry *registry = &r->world->registry;
    ksi_text name = ksi_stored_plain_name(stored->type);
    const ksi_shape *shape = ksi_registry_named(registry, name);
    type->retired = shape ? (shape->type->flags & KS_TYPE_TRANSIENT) &&
                                r->archive->manifest.scope == KSI_SCOPE_WORLD
                          : ksi_registry_retires(registry, name);
    if (!shape || type->retired || stored->count == 0)
        return;
    type->shape = shape;
    type->plan = ksi_planner_get(&r->planner, stored->table, shape, r->error);
    const ks_class *cxx = shape->type->cxx;
    type->needs_stand_in = type->plan && (shape->traits & KSI_TRAIT_COMPUTED) &&
                           ksi_plan_leaves_defaults(type->plan) &&
                           !(cxx && cxx->destruct && !cxx->construct);
    if ((shape->traits & KSI_TRAIT_DEFAULTS) && stored->count > 1)
        type->presets = allocate(r, 1, sizeof *type->presets);
    type->is_ordinary = shape->size > 0 && !shape->flexible && !r->world->host.locate &&
                        !(shape->traits & KSI_TRAIT_BUILT) && shape->type != &ksi_pool_type &&
                        (type->presets ? ksi_presets_collect(type->presets, shape)
                                       : !(shape->traits & KSI_TRAIT_DEFAULTS));
    if (shape->flexible)
        type->flexible_counts = allocate(r, stored->count, sizeof(uint32_t));
}

static void match_types(ksi_reading *r)
{
    const ksi_archive *archive = r->archive;
    r->types = allocate(r, archive->type_count, sizeof *r->types);
    r->carried_sections = allocate(r, archive->sections.count, sizeof(bool));
    for (size_t i = 0; i < archive->type_count && ksi_ok(r->error); i++)
        match_type(r, &archive->types[i], &r->types[i]);
    for (size_t i = 0; i < archive->sections.count && ksi_ok(r->error); i++) {
        const ksi_section *section = &archive->sections.items[i];
        if (section->tag == KSI_TAG_BLOCK && r->types[section->type].plan &&
            !KSI_PUSH(&r->world->allocator, &r->blocks, section))
            ksi_fail_memory(r->error);
    }
}

static void note_flexible_counts(ksi_block *block, void *counts)
{
    for (uint32_t row = 0; counts && block->run == 0 && row < block->page.count; row++)
        ((uint32_t *)counts)[row] = ksi_plan_flexible_count(block->page.plan, &block->page, row);
}

/* An object with a flexible array member cannot be spawned until its block has told its size. And
 * a block that is only carried must be sound, or every later save would fail on it. */
static void preview_blocks(ksi_reading *r)
{
    ksi_block block = { .allocator = &r->world->allocator, .limits = r->archive->limits };
    ksi_section_buffers buffers = ksi_section_buffers_make(block.allocator);
    for (size_t i = 0; i < r->archive->sections.count && ksi_ok(r->error); i++) {
        const ksi_section *section = &r->archive->sections.items[i];
        const ksi_reading_type *type =
            section->tag == KSI_TAG_BLOCK ? &r->types[section->type] : NULL;
        if (!type || type->retired || (type->plan && !type->flexible_counts))
            continue;
        ksi_archive_read_block(r->archive, section, &block, &buffers, type->plan, NULL,
                               note_flexible_counts,
                               type->plan ? type->flexible_counts + section->first : NULL);
        if (!ksi_ok(&block.error))
            *r->error = block.error;
    }
    ksi_block_free(&block);
    ksi_section_buffers_free(&buffers);
}

static bool is_shareable(void *context, size_t number)
{
    const ksi_reading *r = context;
    const ks_world *world = r->world;
    uint32_t traits = ksi_plan_traits(r->types[r->blocks.items[number]->type].plan, r->filter);
    return ksi_traits_are_shareable(world, traits) &&
           (world->allocator.thread_safe || !(traits & (KSI_TRAIT_OWNS | KSI_TRAIT_BORROWS))) &&
           (world->host.thread_safe || !world->host.allocate || !(traits & KSI_TRAIT_BORROWS));
}

static void read_block(ksi_job *job)
{
    const ksi_reading *r = job->crew->context;
    const ksi_section *section = r->blocks.items[job->number];
    const ksi_reading_type *type = &r->types[section->type];
    ksi_worker *worker = job->worker;
    job->type_name = r->archive->types[section->type].type->name;
    job->objects = r->archive->types[section->type].entries + section->first;
    if (!KSI_RESERVE(&job->crew->gate, &worker->rows, section->count)) {
        ksi_job_fail_memory(job);
        return;
    }
    for (uint32_t i = 0; i < section->count; i++) {
        char *address = r->addresses[job->objects[i] + KSI_REFERENCE_FIRST];
        char *stage = type->stages ? type->stages[section->first + i] : NULL;
        worker->rows.items[i] = stage || ksi_reading_dropped(r, job->objects[i]) ? stage : address;
    }
    const size_t reach = ksi_read_ahead_reach(
        section->count, r->archive->types[section->type].count - section->first);
    if (reach > section->count && !type->stages)
        ksi_read_ahead_aim(&worker->ahead, worker->rows.items, section->count,
                           r->addresses[job->objects[reach - 1] + KSI_REFERENCE_FIRST]);
    ksi_archive_read_block(r->archive, section, &worker->block, &worker->buffers, type->plan,
                           worker->rows.items, ksi_scatter_page, job);
}

static void finish_block(ksi_job *job)
{
    ksi_reading *r = job->crew->context;
    size_t count = job->deferred.count;
    if (!KSI_RESERVE(&r->world->allocator, &r->deferred, r->deferred.count + count) ||
        !KSI_RESERVE(&r->world->allocator, &r->absences, r->absences.count + job->absences.count)) {
        ksi_fail_memory(r->error);
        return;
    }
    for (size_t i = 0; i < count; i++)
        r->deferred.items[r->deferred.count++] = job->deferred.items[i];
    job->deferred.count = 0;
    for (size_t i = 0; i < job->absences.count; i++)
        r->absences.items[r->absences.count++] = job->absences.items[i];
    ksi_arena_absorb(&r->arena, &job->scratch);
    r->carried_sections[r->blocks.items[job->number] - r->archive->sections.items] = job->carries;
}

/* Rows may point into `kept` until they are released, even if the job is given up. */
static void discard_block(ksi_job *job)
{
    ksi_reading *r = job->crew->context;
    ksi_deferred_discard(r->world, job->deferred.items, job->deferred.count);
    ksi_arena_absorb(&r->kept, &job->kept);
}

static void open_crew(ksi_reading *r)
{
    r->crew = (ksi_crew){ .world = r->world,
                          .limits = r->archive->limits,
                          .jobs = r->options->jobs,
                          .progress = r->options->progress,
                          .notes = r->notes,
                          .error = r->error,
                          .entries = &r->archive->entries,
                          .context = r,
                          .is_shareable = is_shareable,
                          .run = read_block,
                          .finish = finish_block,
                          .discard = discard_block };
    ksi_crew_open(&r->crew, r->blocks.count);
}

/* Due after a failure too, to free what pass two has made. */
static void end_values(ksi_reading *r)
{
    ksi_crew_close(&r->crew);
    ksi_deferred_finish(r);
    for (size_t i = 0; i < r->outside.keys.count; i++) {
        ksi_outside_key key;
        memcpy(&key, r->outside.keys.items[i].text.data, sizeof key);
        if (r->outside.keys.items[i].value)
            r->nodes[key.entry] = KSI_TOP;
    }
}

static void refuse_loss(ksi_reading *r)
{
    const ksi_note_group *loss =
        r->options->allow_loss ? NULL : ksi_notes_first(r->notes, KS_NOTE_LOST);
    if (loss)
        ksi_fail(r->error, KS_ERROR_LOSS, "%.200s: %.250s: add a migration, or set allow_loss",
                 loss->paths.items[0], loss->cause);
}

static void open_reading(ksi_reading *r, const ksi_read_request *request)
{
    ks_world *world = request->world;
    const ks_allocator *allocator = &world->allocator;
    uint8_t filter = ksi_filter_bit(request->archive->manifest.all_fields);
    *r = (ksi_reading){ .request = *request,
                        .world = world,
                        .archive = request->archive,
                        .options = request->options,
                        .filter = filter,
                        .notes = request->notes,
                        .report = request->report,
                        .error = &request->report->error,
                        .arena = { .allocator = allocator },
                        .kept = { .allocator = allocator },
                        .text = { .allocator = allocator },
                        .planner = { KSI_INDEX(allocator), &world->registry, filter,
                                     .reading = true },
                        .stand_in_base = KSI_NONE,
                        .first_new = SIZE_MAX,
                        .outside = KSI_INDEX(allocator),
                        .witnessed = KSI_INDEX(allocator),
                        .followed = KSI_INDEX(allocator),
                        .shelved = KSI_INDEX(allocator),
                        .forwards = ksi_forwards_make(allocator) };
}

static void close_reading(ksi_reading *r)
{
    const ks_allocator *allocator = r->arena.allocator;
    void *const arrays[] = { r->nodes,          r->addresses,        r->type_numbers,
                             r->staged.items,   r->leftovers.items,  r->blocks.items,
                             r->deferred.items, r->absences.items,   r->arrivals.items,
                             r->annexed.items,  r->partitions.items, r->returned.items,
                             r->reclaimed.items };
    for (size_t i = 0; i < KSI_COUNT_OF(arrays); i++)
        ksi_release(allocator, arrays[i]);
    ksi_index_free(&r->planner.plans);
    ksi_index_free(&r->outside);
    ksi_index_free(&r->witnessed);
    ksi_index_free(&r->followed);
    ksi_index_free(&r->shelved);
    ksi_forwards_free(&r->forwards);
    ksi_arena_free(&r->arena);
    ksi_arena_free(&r->kept);
    ksi_out_free(&r->text);
}

static size_t unit_end(size_t first, size_t count, size_t end)
{
    return end - first > count ? first + count : end;
}

static void enter(ksi_reading *r, ksi_reading_stage stage)
{
    r->stage = stage;
    r->next = 0;
}

static void begin(ksi_reading *r)
{
    r->world->phase = KSI_PHASE_IDLE;
    match_types(r);
    preview_blocks(r);
    if (ksi_ok(r->error))
        ksi_world_refresh(r->world, r->error);
    if (ksi_ok(r->error))
        ksi_find_begin(r);
    enter(r, KSI_READING_FIND);
}

static void find_some(ksi_reading *r, size_t count)
{
    const size_t first = r->next;
    r->next = unit_end(first, count, r->archive->entries.count);
    r->world->phase = KSI_PHASE_SPAWNING;
    ksi_find_entries(r, (uint32_t)first, (uint32_t)r->next);
    if (r->next < r->archive->entries.count || !ksi_ok(r->error))
        return;
    ksi_find_end(r);
    r->world->phase = KSI_PHASE_FROZEN;
    open_crew(r);
    enter(r, KSI_READING_RESTORE);
}

static void restore_some(ksi_reading *r, size_t count)
{
    const size_t first = r->next;
    r->next = unit_end(first, count, r->blocks.count);
    ksi_crew_work(&r->crew, first, r->next);
    if (r->next == r->blocks.count)
        enter(r, KSI_READING_COMMIT);
}

static void end(ksi_reading *r)
{
    r->world->phase = KSI_PHASE_FROZEN;
    end_values(r);
    refuse_loss(r);
    if (ksi_ok(r->error))
        ksi_reading_commit(r);
    if (!ksi_ok(r->error))
        ksi_reading_roll_back(r);
    r->world->phase = KSI_PHASE_IDLE;
    enter(r, KSI_READING_DONE);
}

static void do_unit(ksi_reading *r, bool is_small)
{
    const size_t entry_count = 2048;
    if (!ksi_ok(r->error) || r->stage == KSI_READING_COMMIT)
        end(r);
    else if (r->stage == KSI_READING_MATCH)
        begin(r);
    else if (r->stage == KSI_READING_FIND)
        find_some(r, is_small ? entry_count : SIZE_MAX);
    else
        restore_some(r, is_small ? r->crew.thread_count : SIZE_MAX);
}

void ksi_world_read(const ksi_read_request *request)
{
    ksi_reading r;
    open_reading(&r, request);
    while (r.stage != KSI_READING_DONE)
        do_unit(&r, false);
    close_reading(&r);
}

ksi_reading *ksi_reading_begin(const ksi_read_request *request)
{
    ksi_reading *r = ksi_allocate(&request->world->allocator, 1, sizeof *r);
    if (r)
        open_reading(r, request);
    else
        ksi_fail_memory(&request->report->error);
    return r;
}

bool ksi_reading_step(ksi_reading *r, double deadline)
{
    ks_world *world = r->world;
    if (r->stage == KSI_READING_DONE)
        return true;
    world->hidden_position = SIZE_MAX;
    /* Storage that moves would leave the addresses behind if the game ran in between. */
    do
        do_unit(r, true);
    while (r->stage != KSI_READING_DONE && (world->host.locate || ksi_clock_steady() < deadline));
    if (r->stage == KSI_READING_DONE)
        return true;
    world->phase = KSI_PHASE_FROZEN;
    world->hidden_position = r->first_new == SIZE_MAX ? world->order.count : r->first_new;
    return false;
}

double ksi_reading_progress(const ksi_reading *r)
{
    if (r->stage == KSI_READING_FIND)
        return (double)r->next / (double)(r->archive->entries.count + 1) / 2;
    if (r->stage == KSI_READING_RESTORE)
        return (1 + (double)r->next / (double)(r->blocks.count + 1)) / 2;
    return r->stage != KSI_READING_MATCH;
}

void ksi_reading_free(ksi_reading *r)
{
    if (!r)
        return;
    const ks_allocator *allocator = r->arena.allocator;
    close_reading(r);
    ksi_release(allocator, r);
}
