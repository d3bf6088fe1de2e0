/* Threads and clocks, in builds with threads and without. */
#include "cross/cases.h"

#include "base/clock.h"
#include "base/threads.h"
#include "base/unique.h"
#include "cross/scene.h"

#include <time.h>

enum {
    TASK_COUNT = 4,
    ADDITION_COUNT = 2000
};

typedef struct shared {
    uint64_t atomic_count;
    uint64_t locked_count;
    ksi_monitor *monitor;
} shared;

static void add_often(void *data, uint32_t index)
{
    (void)index;
    shared *counts = data;
    for (int i = 0; i < ADDITION_COUNT; i++) {
        ksi_atomic_add(&counts->atomic_count, UINT32_MAX);
        ksi_monitor_lock(counts->monitor);
        counts->locked_count++;
        ksi_monitor_unlock(counts->monitor);
    }
}

static void no_addition_is_lost(const char *folder)
{
    (void)folder;
    const ks_allocator allocator = ksi_allocator_resolve(NULL);
    shared counts = { .monitor = ksi_monitor_new(&allocator) };
    ksi_threads_run(add_often, &counts, TASK_COUNT);
    CHECK(counts.atomic_count == (uint64_t)UINT32_MAX * TASK_COUNT * ADDITION_COUNT);
    CHECK(counts.locked_count == TASK_COUNT * ADDITION_COUNT);
    ksi_monitor_free(counts.monitor);
}

static void count_and_wake(void *data)
{
    shared *counts = data;
    ksi_monitor_lock(counts->monitor);
    counts->locked_count++;
    ksi_monitor_wake(counts->monitor);
    ksi_monitor_unlock(counts->monitor);
}

static void a_wait_ends_with_its_time_or_a_wake(const char *folder)
{
    (void)folder;
    const ks_allocator allocator = ksi_allocator_resolve(NULL);
    shared counts = { .monitor = ksi_monitor_new(&allocator) };
    ksi_monitor_lock(counts.monitor);
    ksi_monitor_wait(counts.monitor, 0.001);
    ksi_thread *thread = ksi_thread_start(&allocator, count_and_wake, &counts);
    CHECK((thread != NULL) == ksi_threads_exist());
    while (thread && counts.locked_count == 0)
        ksi_monitor_wait(counts.monitor, -1);
    ksi_monitor_unlock(counts.monitor);
    ksi_thread_join(thread);
    ksi_monitor_free(counts.monitor);
}

static void finish(ks_world *world, ks_task *task)
{
    CHECK(task);
    while (!ks_task_step(task, 0.001))
        ksi_clock_sleep(0.001);
    CHECK_OK(ks_task_end(task, NULL), ks_world_error(world));
}

static void a_background_save_and_load_finish(const char *folder)
{
    const check_path path = check_join(folder, "save.ks");
    const ks_source source = { .path = path.text };
    ks_world *saved = scene_new();
    ks_world *loaded = scene_world();
    finish(saved, ks_save_file_begin(saved, path.text, NULL));
    finish(loaded, ks_load_chain_begin(loaded, &source, 1, NULL));
    scene_expect_same(loaded, saved);
    ks_world_free(saved);
    ks_world_free(loaded);
}

static void profiles_need_threads_unless_told_otherwise(const char *folder)
{
    (void)folder;
    ks_world *world = scene_world();
    ks_store *store = ks_store_open_memory(NULL, NULL);
    const ks_scope scope = { .name = "hoard", .root = KS_TYPE_OF(Hoard) };
    ks_profiles_options options = { .scopes = &scope, .scope_count = 1 };
    ks_profiles *profiles = ks_profiles_open(world, store, &options);
    CHECK((profiles != NULL) == ksi_threads_exist());
    if (!profiles) {
        CHECK(strstr(ks_world_error(world)->message, "built without threads: set no_threads"));
        options.no_threads = true;
        profiles = ks_profiles_open(world, store, &options);
        CHECK(profiles);
    }
    CHECK_OK(ks_profiles_close(profiles, 1), ks_world_error(world));
    ks_store_close(store);
    ks_world_free(world);
}

static void the_calendar_agrees_with_the_c_library(const char *folder)
{
    (void)folder;
    int64_t before = time(NULL);
    int64_t now = ksi_clock_calendar() / 1000;
    CHECK(before - 1 <= now && now <= (int64_t)time(NULL) + 1);
}

static void time_passes_in_a_sleep(const char *folder)
{
    (void)folder;
    double before = ksi_clock_steady();
    uint64_t number = ksi_unique_number(0);
    ksi_clock_sleep(0.05);
    CHECK(ksi_clock_steady() - before > 0.03);
    CHECK(ksi_unique_number(0) != number);
}

const check_case thread_cases[] = {
    CASE(no_addition_is_lost),
    CASE(a_wait_ends_with_its_time_or_a_wake),
    CASE(a_background_save_and_load_finish),
    CASE(profiles_need_threads_unless_told_otherwise),
    CASE(the_calendar_agrees_with_the_c_library),
    CASE(time_passes_in_a_sleep),
    { 0 },
};
