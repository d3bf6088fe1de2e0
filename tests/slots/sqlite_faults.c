/* The same faults for SQLite, through its own table of system calls. */
#define _XOPEN_SOURCE 700
#include "slots/faults.h"

#include <errno.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

static size_t writes_left = SIZE_MAX;
static bool dies;

static ssize_t faulty_write(int file, const void *data, size_t size, int64_t offset)
{
    if (writes_left > 0) {
        writes_left--;
        return pwrite(file, data, size, (off_t)offset);
    }
    if (dies)
        _exit(pwrite(file, data, size / 2, (off_t)offset) < 0 ? 2 : 1);
    errno = ENOSPC;
    return -1;
}

static void intercept_writes(void)
{
    sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    const char *name = system->xGetSystemCall(system, "pwrite64") ? "pwrite64" : "pwrite";
    cr_assert_eq(system->xSetSystemCall(system, name, (sqlite3_syscall_ptr)faulty_write),
                 SQLITE_OK);
}

/* Returns whether it lived. No connection is open across the fork. */
static bool take_sword_and_die_at(size_t step)
{
    use_store(ks_store_open_memory(NULL, NULL));
    pid_t child = fork();
    if (child == 0) {
        slots = ks_slots_new(open_store(), NULL, NULL);
        writes_left = step;
        dies = true;
        _exit(take_sword() == KS_OK ? 0 : 2);
    }
    int status;
    cr_assert(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) < 2);
    use_store(open_store());
    return WEXITSTATUS(status) == 0;
}

TEST_ON_STORES(faults, death_in_any_write_to_a_database_leaves_one_sword, STORE_SQLITE,
               STORE_SQLITE)
{
    intercept_writes();
    size_t step = 0;
    for (bool lived = false; !lived; step++) {
        put_sword_in_chest();
        lived = take_sword_and_die_at(step);
        cr_assert(has_taken_the_one_sword() || !lived);
    }
    cr_assert_gt(step, 3);
}

TEST_ON_STORES(faults, ten_autosaves_to_a_database_each_meet_a_full_disk, STORE_SQLITE,
               STORE_SQLITE)
{
    intercept_writes();
    MUST(autosave_number(1));
    for (int number = 2; number <= 11; number++) {
        writes_left = (size_t)number % 4;
        MUST_BE(autosave_number(number), KS_ERROR_DISK_FULL);
        writes_left = SIZE_MAX;
        check_autosaves(number - 1);
        MUST(autosave_number(number));
    }
}
