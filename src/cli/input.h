/* Saves to read. A path may be "-", a pipe or a file, and its content tells its encoding. */
#ifndef KSI_CLI_INPUT_H
#define KSI_CLI_INPUT_H

#include "cli/cli.h"
#include "document/encoding.h"
#include "document/encodings/print.h"
#include "document/graft.h"

typedef struct cli_save {
    cli_run *run;
    const char *name; /* for messages */
    ks_document *document;
    ksi_printer *printer;
    ksi_grafts grafts;  /* verbs that only read objects call ksi_graft for those that they need */
    size_t delta_count; /* that were applied */
    ksi_out path;       /* holds what cli_path_of returns */
} cli_save;

/* Failures go to the run. */
ks_document_options cli_document_options(cli_run *run);

/* What messages call `path`. */
const char *cli_input_name(const char *path);

/* Whether `path` can be opened by name, and more than once. */
bool cli_is_file(const char *path);

/* Reads only the start of a file. A stream is left unread, and is KSI_SYNTAX_UNKNOWN. */
ksi_syntax cli_sniff_file(cli_run *run, const char *path);

/* Appends all of it, or only the start of a stream that is plainly no save. */
bool cli_read_bytes(cli_run *run, const char *path, ksi_out *bytes);

/* How many deltas were given for an operand. */
size_t cli_delta_count(const cli_run *run, size_t operand);

/* Close the save whatever these return. The first opens an operand with its deltas applied. The
 * second takes over `bytes`, which were read from `path`, and the third `document`, which may be
 * NULL. */
bool cli_open(cli_run *run, size_t operand, cli_save *save);
bool cli_open_bytes(cli_run *run, const char *path, ksi_out *bytes, cli_save *save);
bool cli_adopt(cli_run *run, const char *path, ks_document *document, cli_save *save);

/* Passes the document's failure, if it has one, to the run. Closing does so too. */
void cli_pass_failure(cli_save *save);
void cli_close(cli_save *save);

static inline bool cli_save_ok(const cli_save *save)
{
    return cli_ok(save->run) && ksi_document_ok(save->document);
}

/* An entry's path and then `member`, until the next call. */
ksi_text cli_path_of(cli_save *save, uint32_t entry, ksi_text member);
/* Its name, with the escapes of a path, until the next call of either. */
ksi_text cli_name_of(cli_save *save, uint32_t entry);

/* "spawned", "placed", "link" or "outside". */
const char *cli_role_of(const ks_document *document, uint32_t entry);

#endif
