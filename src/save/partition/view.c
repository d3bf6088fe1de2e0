#include "save/partition/view.h"

#include "reflect/name.h"
#include "world/paths.h"

void ksi_shelf_view_open(ksi_shelf_view *view, ks_world *world, ksi_text root,
                         const ksi_paths *only)
{
    const ks_allocator *allocator = &world->allocator;
    ksi_shelf *shelf = world->shelf.state;
    const bool is_whole = !only && root.size == 0;
    const size_t count = is_whole ? world->stored_count
                         : only   ? only->count
                                  : ksi_value_number(ksi_index_get(&world->stored_outers, root));
    if (is_whole ? !ksi_shelf_is_in_use(world) : count == 0)
        return;
    *view = (ksi_shelf_view){ .next = shelf->views,
                              .shelf = shelf,
                              .aside = KSI_INDEX(allocator),
                              .cursor = { shelf, shelf->generation, .root = root },
                              .is_listed = only,
                              .arena.allocator = allocator,
                              .page = only ? *only : (ksi_paths){ 0 },
                              .section.allocator = allocator,
                              .expected_count = count,
                              .missing_sum = shelf->path_sum };
    shelf->views = view;
}

void ksi_shelf_view_close(ksi_shelf_view *view)
{
    ksi_shelf *shelf = view->shelf;
    if (!shelf)
        return;
    ksi_shelf_view **link = &shelf->views;
    while (*link != view)
        link = &(*link)->next;
    *link = view->next;
    for (size_t i = 0; i < view->aside.keys.count; i++)
        ks_buffer_free(view->aside.keys.items[i].value);
    ksi_index_free(&view->aside);
    ksi_shelf_cursor_free(&view->cursor);
    ksi_arena_free(&view->arena);
    ks_buffer_free(&view->bytes);
    ksi_out_free(&view->section);
    *view = (ksi_shelf_view){ 0 };
    ksi_shelf_tidy(shelf);
}

void ksi_shelf_views_put_aside(ksi_shelf *shelf, ksi_text path, ks_error *error)
{
    for (ksi_shelf_view *view = shelf->views; view && ksi_ok(error); view = view->next) {
        if (view->cursor.generation != shelf->generation || ksi_index_get(&view->aside, path))
            continue;
        ks_buffer bytes = { 0 };
        ksi_shelf_get(shelf, shelf->generation, path, &bytes, error);
        ks_buffer *kept =
            ksi_ok(error) ? ksi_arena_copy(&view->aside.arena, &bytes, 1, sizeof bytes) : NULL;
        if (!kept || !ksi_index_put(&view->aside, path, kept)) {
            ksi_fail_memory(error);
            ks_buffer_free(&bytes);
        }
    }
}

/* What the store has there now, and what was put aside from the same stretch. */
static bool turn_page(ksi_shelf_view *view, ks_error *error)
{
    ksi_shelf_cursor *cursor = &view->cursor;
    ksi_arena_free(&view->arena);
    ksi_text after = { ksi_arena_text(&view->arena, cursor->last), cursor->last.size };
    if (!ksi_shelf_cursor_next(cursor, error))
        return false;
    view->page =
        (ksi_paths){ ksi_arena_array(&view->arena, cursor->paths.count + view->aside.keys.count,
                                     sizeof(ksi_text)),
                     0 };
    if (!after.data || !view->page.items) {
        ksi_fail_memory(error);
        return false;
    }
    for (size_t i = 0; i < cursor->paths.count; i++)
        view->page.items[view->page.count++] = cursor->paths.items[i];
    for (size_t i = 0; i < view->aside.keys.count; i++) {
        ksi_text path = view->aside.keys.items[i].text;
        if (ksi_path_is_within(path, cursor->root) && ksi_text_compare(path, after) > 0 &&
            (!cursor->last.data || ksi_text_compare(path, cursor->last) <= 0))
            view->page.items[view->page.count++] = path;
    }
    ksi_paths_sort(&view->page);
    view->next_path = 0;
    return true;
}

/* With the shelf locked. No path after the last, and no data if there is none at this path. */
static ksi_partition fetch_next(ksi_shelf_view *view, ks_error *error)
{
    while (view->next_path == view->page.count) {
        if (view->is_listed || !turn_page(view, error))
            return (ksi_partition){ 0 };
    }
    ksi_partition partition = { .path = view->page.items[view->next_path++] };
    const ks_buffer *bytes = ksi_index_get(&view->aside, partition.path);
    if (!bytes &&
        ksi_shelf_get(view->shelf, view->cursor.generation, partition.path, &view->bytes, error))
        bytes = &view->bytes;
    if (bytes && bytes->size > 0 && !ksi_text_equal(partition.path, view->cursor.root)) {
        partition.data = bytes->data;
        partition.size = bytes->size;
    }
    return partition;
}

static void check_complete(const ksi_shelf_view *view, ks_error *error)
{
    static const char remedy[] = "load a save to restore them, and keep cleaners and other worlds "
                                 "away from its keys";
    const bool is_whole = !view->is_listed && view->cursor.root.size == 0;
    if (view->found_count < view->expected_count)
        ksi_fail(error, KS_ERROR_NOT_FOUND, "the store has lost %zu of %zu unloaded partitions: %s",
                 view->expected_count - view->found_count, view->expected_count, remedy);
    else if (view->found_count > view->expected_count || (is_whole && view->missing_sum != 0))
        ksi_fail(error, KS_ERROR_NOT_FOUND,
                 "the store's partitions are not those that this world unloaded: %s", remedy);
}

bool ksi_shelf_view_write_next(ksi_shelf_view *view, ksi_container *container)
{
    if (!view->shelf || !ksi_ok(container->error))
        return false;
    ksi_monitor_lock(view->shelf->monitor);
    ksi_partition partition = fetch_next(view, container->error);
    ksi_monitor_unlock(view->shelf->monitor);
    if (partition.data) {
        ksi_partition_write(container, partition, &view->section);
        view->found_count++;
        view->missing_sum -= ksi_path_hash(partition.path);
    } else if (!partition.path.data) {
        check_complete(view, container->error);
    }
    return partition.path.data && ksi_ok(container->error);
}

void ksi_shelf_view_write(ksi_container *container, void *view)
{
    while (ksi_shelf_view_write_next(view, container))
        continue;
}
