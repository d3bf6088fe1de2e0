#include "document/salvage.h"
#include "cli/console.h"
#include "cli/damage.h"
#include "cli/encodings.h"
#include "cli/output.h"
#include "cli/verbs.h"

typedef struct tally {
    const char *key;
    uint64_t count;
    const char *words;
} tally;

static void report(cli_run *run, const cli_examination *examination,
                   const ksi_salvage_totals *totals)
{
    const tally tallies[] = {
        { "intact", totals->intact_count, "Objects kept intact" },
        { "defaulted", totals->defaulted_count, "Kept without values, to load with defaults" },
        { "unsaved", totals->unsaved_count, "Placed ones left as the map has them" },
        { "nameless", totals->nameless_count, "Kept under a made-up name" },
        { "vanished", totals->vanished_count, "Lost altogether" },
        { "dropped", totals->dropped_count, "Dropped" },
        { "lost_references", totals->lost_reference_count, "References that will load as null" },
        { "partitions", totals->partition_count, "Stored partitions kept intact" },
        { "lost_partitions", totals->lost_partition_count, "Stored partitions lost" },
    };
    if (run->options[CLI_OPTION_JSON]) {
        for (size_t i = 0; i < KSI_COUNT_OF(tallies); i++)
            ksi_out_format(&run->out, "%c\"%s\":%llu", i ? ',' : '{', tallies[i].key,
                           (unsigned long long)tallies[i].count);
        ksi_out_format(&run->out, ",\"damage\":");
        cli_append_damage_json(examination);
        ksi_out_format(&run->out, "}\n");
        return;
    }
    cli_print_damage(examination);
    for (size_t i = 0; i < KSI_COUNT_OF(tallies); i++) {
        if (i > 0 && tallies[i].count == 0)
            continue;
        cli_print(run, "%s: %llu", tallies[i].words, (unsigned long long)tallies[i].count);
        if (strcmp(tallies[i].key, "nameless") == 0)
            cli_print(run, ", from %s1", totals->nameless_base);
        cli_end_line(run);
    }
}

/* Where the first archive in `bytes` begins, or 0 if there is none. */
static size_t find_archive(const ksi_out *bytes)
{
    for (size_t at = 0; at + KSI_HEADER_SIZE <= bytes->size; at++) {
        if (ksi_has_magic(bytes->data + at, KSI_HEADER_SIZE))
            return at;
    }
    return 0;
}

/* Drops what comes before the first save in a wrapper. Nothing else can open an exported slot that
 * is damaged, or a record without its folder. */
static void unwrap(cli_run *run, ksi_out *bytes)
{
    const ksi_wrapper *wrapper = ksi_wrapper_of(bytes->data, bytes->size);
    size_t start = wrapper && wrapper->holds_archives ? find_archive(bytes) : 0;
    if (start == 0)
        return;
    bytes->size -= start;
    memmove(bytes->data, bytes->data + start, bytes->size);
    char warning[sizeof run->error.message];
    snprintf(warning, sizeof warning,
             "%.200s is %s: only the first save in it is salvaged, with no later deltas",
             cli_input_name(run->operands[0]), wrapper->title);
    cli_warn(run, warning);
}

/* Leaves the examination's save with the document to write. */
static bool mend(cli_run *run, cli_examination *examination, ksi_salvage_totals *totals)
{
    const char *name = cli_input_name(run->operands[0]);
    ks_document *whole = examination->save.document;
    for (ks_item at = KS_NO_ITEM; whole && (at = ks_document_next(whole, at, NULL)) != KS_NO_ITEM;)
        totals->intact_count++;
    while (whole && ks_document_partition_at(whole, (size_t)totals->partition_count))
        totals->partition_count++;
    if (whole)
        return true;
    if (!examination->is_archive) {
        ksi_fail(&run->error, examination->fault.status,
                 "%s: only an archive has blocks to salvage, so mend this by hand: %s", name,
                 examination->fault.message);
    } else if (!examination->survey.readable) {
        ksi_fail(&run->error, KS_ERROR_CORRUPT,
                 "%s: nothing can be salvaged without the index of its types and objects: keepsake "
                 "verify says more",
                 name);
    } else {
        ks_document_options options = cli_document_options(run);
        bool drop = run->options[CLI_OPTION_DROP];
        cli_adopt(run, run->operands[0], ksi_salvage(&examination->survey, drop, &options, totals),
                  &examination->save);
    }
    return cli_ok(run);
}

static cli_status salvage(cli_run *run)
{
    const char *output = run->operands[1];
    const ks_encoding *encoding = NULL;
    bool chosen = cli_choose_encoding(run, output, &encoding);
    cli_protect_input(run, run->operands[0], output);
    if (!cli_ok(run))
        return CLI_TROUBLE;

    ksi_out bytes = { .allocator = &run->allocator };
    if (cli_read_bytes(run, run->operands[0], &bytes))
        unwrap(run, &bytes);
    cli_examination examination;
    ksi_salvage_totals totals = { 0 };
    if (cli_examine(run, run->operands[0], &bytes, &examination) &&
        mend(run, &examination, &totals)) {
        cli_save *save = &examination.save;
        totals.lost_reference_count +=
            cli_write_save(save, output, chosen ? encoding : save->document->encoding);
        if (strcmp(output, "-") == 0)
            cli_console_divert(run);
        if (cli_save_ok(save))
            report(run, &examination, &totals);
    }
    cli_examination_free(&examination);
    return CLI_SUCCESS;
}

const cli_verb cli_verb_salvage = {
    .name = "salvage",
    .operands = "FILE OUT",
    .least_operand_count = 2,
    .most_operand_count = 2,
    .options = CLI_TAKES(ALL) | CLI_TAKES(DROP) | CLI_TAKES(JSON) | CLI_TAKES(TO),
    .summary = "keep every intact block of a damaged save",
    .details = "Writes a whole save of what is intact, and lists what was lost. An object whose\n"
               "block is gone keeps its place, and loads with its defaults; --drop removes it\n"
               "instead, with all inside it. FILE is never changed.\n",
    .examples = "  keepsake salvage slot1.ks mended.ks\n"
                "  keepsake salvage --drop --all slot1.ks mended.ks >lost.log\n",
    .perform = salvage,
};
