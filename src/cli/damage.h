/* What verify and salvage share: the examination of a file, and the report of its damage. */
#ifndef KSI_CLI_DAMAGE_H
#define KSI_CLI_DAMAGE_H

#include "cli/input.h"
#include "document/survey.h"

/* It must not move. */
typedef struct cli_examination {
    cli_run *run;
    bool is_archive;
    ksi_survey survey; /* if it is one */
    cli_save save;     /* if not: it has a document, or else `fault` says why not */
    ks_error fault;
} cli_examination;

/* Takes over `bytes`, which were read from `path`. Damage is no failure. Free the examination
 * whatever the result. */
bool cli_examine(cli_run *run, const char *path, ksi_out *bytes, cli_examination *examination);
void cli_examination_free(cli_examination *examination);

static inline bool cli_is_whole(const cli_examination *examination)
{
    return examination->is_archive ? examination->survey.damage.count == 0
                                   : ksi_ok(&examination->fault);
}

/* Prints each damaged part and its objects: the first few of them, unless --all was given. */
void cli_print_damage(const cli_examination *examination);
/* Appends the same as a JSON array, with every object. */
void cli_append_damage_json(const cli_examination *examination);

#endif
