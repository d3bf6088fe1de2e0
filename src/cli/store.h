/* Opens the store that a path on the command line names. */
#ifndef KSI_CLI_STORE_H
#define KSI_CLI_STORE_H

#include "cli/cli.h"

#include <keepsake/store.h>

/* Whether `path` is a folder with a store's own files in it, or with slots that were copied there
 * without them. */
bool cli_is_save_folder(cli_run *run, const char *path);

/* A folder, or a SQLite file. One that is not yet a store is a failure unless `may_make`. If it
 * does not exist, its extension then tells which it is to be. NULL on failure. */
ks_store *cli_open_store(cli_run *run, const char *path, bool may_make);

#endif
