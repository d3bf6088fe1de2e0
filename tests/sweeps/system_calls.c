#define _GNU_SOURCE

#include "system_calls.h"

#include "faults.h"
#include "must.h"
#include "wrap.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static void (*watcher)(const disk_event *event);

void system_calls_watch(void (*watch)(const disk_event *event))
{
    watcher = watch;
}

static bool fails(void)
{
    const bool strikes = fault_strikes(FAULT_IO);
    if (strikes)
        errno = EIO;
    return strikes;
}

/* The path of `name` in the folder that `descriptor` is; with no name, its own. */
static const char *resolve(char out[PATH_MAX], int descriptor, const char *name)
{
    if (name && name[0] == '/')
        return name;
    char proc_path[32] = "/proc/self/cwd";
    if (descriptor != AT_FDCWD)
        snprintf(proc_path, sizeof proc_path, "/proc/self/fd/%d", descriptor);
    const ssize_t size = readlink(proc_path, out, PATH_MAX - 1);
    MUST(size > 0);
    snprintf(out + size, PATH_MAX - (size_t)size, "%s%s", name ? "/" : "", name ? name : "");
    return out;
}

/* Passes `result` on, and tells the watcher unless it is a failure. */
static int tell(int result, disk_event event, int descriptor, const char *name)
{
    if (result >= 0 && watcher) {
        char path[PATH_MAX];
        event.path = resolve(path, descriptor, name);
        watcher(&event);
    }
    return result;
}

WRAP(int, openat64, int folder, const char *name, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    const mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    const bool is_new = flags & O_CREAT && faccessat(folder, name, F_OK, 0) != 0;
    const int result = fails() ? -1 : real_openat64(folder, name, flags, mode);
    return is_new ? tell(result, (disk_event){ .action = ACTION_CREATE }, folder, name) : result;
}

/* The library writes each file once, from front to back. */
WRAP(ssize_t, write, int descriptor, const void *data, size_t size)
{
    const ssize_t result = fails() ? -1 : real_write(descriptor, data, size);
    const disk_event event = { .action = ACTION_APPEND, .data = data, .size = (size_t)result };
    tell(result < 0 ? -1 : 0, event, descriptor, NULL);
    return result;
}

WRAP(int, fsync, int descriptor)
{
    return tell(fails() ? -1 : 0, (disk_event){ .action = ACTION_SYNC }, descriptor, NULL);
}

/* As on Linux, a close that fails has still closed. */
WRAP(int, close, int descriptor)
{
    const int result = real_close(descriptor);
    return fails() ? -1 : result;
}

WRAP(int, renameat, int folder, const char *name, int new_folder, const char *new_name)
{
    char path[PATH_MAX];
    const disk_event event = { .action = ACTION_RENAME,
                               .new_path = watcher ? resolve(path, new_folder, new_name) : NULL };
    const int result = fails() ? -1 : real_renameat(folder, name, new_folder, new_name);
    return tell(result, event, folder, name);
}

WRAP(int, unlinkat, int folder, const char *name, int flags)
{
    const int result = fails() ? -1 : real_unlinkat(folder, name, flags);
    return tell(result, (disk_event){ .action = ACTION_REMOVE }, folder, name);
}

WRAP(int, unlink, const char *path)
{
    return faulty_unlinkat(AT_FDCWD, path, 0);
}

WRAP(int, rmdir, const char *path)
{
    return faulty_unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

WRAP(int, mkdir, const char *path, mode_t mode)
{
    const int result = fails() ? -1 : real_mkdir(path, mode);
    return tell(result, (disk_event){ .action = ACTION_MAKE_FOLDER }, AT_FDCWD, path);
}

WRAP(ssize_t, pread64, int descriptor, void *data, size_t size, off64_t offset)
{
    return fails() ? -1 : real_pread64(descriptor, data, size, offset);
}

WRAP(int, stat64, const char *path, struct stat64 *facts)
{
    return fails() ? -1 : real_stat64(path, facts);
}

WRAP(int, fstat64, int descriptor, struct stat64 *facts)
{
    return fails() ? -1 : real_fstat64(descriptor, facts);
}

WRAP(ssize_t, readlinkat, int folder, const char *name, char *text, size_t capacity)
{
    return fails() ? -1 : real_readlinkat(folder, name, text, capacity);
}

WRAP(int, flock, int descriptor, int operation)
{
    return fails() ? -1 : real_flock(descriptor, operation);
}

WRAP(DIR *, opendir, const char *path)
{
    return fails() ? NULL : real_opendir(path);
}

WRAP(struct dirent64 *, readdir64, DIR *folder)
{
    return fails() ? NULL : real_readdir64(folder);
}
