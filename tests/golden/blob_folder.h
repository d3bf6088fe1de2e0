/* Keeps a console's blobs as a folder with a file for each. Both calls return false on failure. */
#ifndef TESTS_GOLDEN_BLOB_FOLDER_H
#define TESTS_GOLDEN_BLOB_FOLDER_H

#include "support/fake_blobs.h"

/* Makes the folder. */
bool blob_folder_write(const char *folder, const fake_blobs *blobs);

/* Adds a copy of each file to `blobs`, so a store on them leaves the folder as it is. */
bool blob_folder_read(const char *folder, fake_blobs *blobs);

#endif
