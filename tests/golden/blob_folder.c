#define _POSIX_C_SOURCE 200809L

#include "blob_folder.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    PATH_CAPACITY = 512,
    BLOB_CAPACITY = 16384
};

static FILE *open_in(const char *folder, const char *name, const char *mode)
{
    char path[PATH_CAPACITY];
    const int size = snprintf(path, sizeof path, "%s/%s", folder, name);
    return size < PATH_CAPACITY ? fopen(path, mode) : NULL;
}

static bool write_blob(const char *folder, const fake_blob *blob)
{
    FILE *file = open_in(folder, blob->name, "wb");
    if (!file)
        return false;
    const bool is_whole = fwrite(blob->data, 1, blob->size, file) == blob->size;
    return fclose(file) == 0 && is_whole;
}

bool blob_folder_write(const char *folder, const fake_blobs *blobs)
{
    bool is_written = mkdir(folder, 0777) == 0;
    for (const fake_blob *blob = blobs->first; blob && is_written; blob = blob->next)
        is_written = write_blob(folder, blob);
    return is_written;
}

static bool read_blob(const char *folder, const char *name, fake_blobs *blobs)
{
    FILE *file = open_in(folder, name, "rb");
    if (!file)
        return false;
    unsigned char data[BLOB_CAPACITY];
    const size_t size = fread(data, 1, sizeof data, file);
    const bool is_whole = feof(file);
    fclose(file);
    return is_whole && fake_blobs_write(blobs, name, data, size) == KS_OK;
}

bool blob_folder_read(const char *folder, fake_blobs *blobs)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    bool is_read = true;
    for (const struct dirent *entry; is_read && (entry = readdir(listing));)
        is_read = entry->d_name[0] == '.' || read_blob(folder, entry->d_name, blobs);
    closedir(listing);
    return is_read;
}
