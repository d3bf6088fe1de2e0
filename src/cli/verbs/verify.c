#include "cli/console.h"
#include "cli/damage.h"
#include "cli/encodings.h"
#include "cli/verbs.h"

/* The identity of the save that a delta builds on, or 0 for any other file. */
static unsigned long long base_of(const cli_examination *examination)
{
    const ks_document *document = examination->save.document;
    const ksi_manifest *manifest =
        document ? &document->manifest : &examination->survey.archive.manifest;
    return manifest->scope == KSI_SCOPE_DELTA ? manifest->base : 0;
}

static void print_verdict(cli_run *run, const char *path, const cli_examination *examination)
{
    const ksi_survey *survey = &examination->survey;
    cli_print(run, "%s is ", cli_input_name(path));
    cli_paint(run, cli_is_whole(examination) ? CLI_GREEN : CLI_RED);
    cli_print(run, cli_is_whole(examination) ? "whole" : "damaged");
    cli_paint(run, CLI_PLAIN);
    if (examination->save.document)
        cli_print(run, ": valid %s", cli_encoding_title(examination->save.document->encoding));
    else if (cli_is_whole(examination))
        cli_print(run, ": %u object%s in %zu block%s", (unsigned)survey->archive.object_count,
                  cli_plural(survey->archive.object_count), survey->blocks.count,
                  cli_plural(survey->blocks.count));
    else if (survey->readable)
        cli_print(run, ": keepsake salvage can keep %zu intact block%s", survey->blocks.count,
                  cli_plural(survey->blocks.count));
    if (!examination->save.document && survey->partitions.count > 0 && survey->readable)
        cli_print(run, ", and %zu stored partition%s", survey->partitions.count,
                  cli_plural(survey->partitions.count));
    cli_print(run, ".");
    if (base_of(examination) && run->deltas.count == 0)
        cli_print(run, " It is a delta, which loads only after its base, %016llx.",
                  base_of(examination));
    cli_end_line(run);
}

static bool prints_json(const cli_run *run)
{
    return run->options[CLI_OPTION_JSON] && !run->options[CLI_OPTION_QUIET] && cli_ok(run);
}

static bool prints_lines(const cli_run *run)
{
    return !run->options[CLI_OPTION_JSON] && !run->options[CLI_OPTION_QUIET] && cli_ok(run);
}

static bool verify_file(cli_run *run, const char *path)
{
    ksi_out bytes = { .allocator = &run->allocator };
    cli_examination examination;
    cli_read_bytes(run, path, &bytes);
    cli_examine(run, path, &bytes, &examination);
    bool whole = cli_is_whole(&examination);
    if (prints_json(run)) {
        ksi_out_format(&run->out, "{\"whole\":%s,\"damage\":", whole ? "true" : "false");
        cli_append_damage_json(&examination);
        if (base_of(&examination))
            ksi_out_format(&run->out, ",\"base\":\"%016llx\"", base_of(&examination));
        ksi_out_byte(&run->out, '}');
    } else if (prints_lines(run)) {
        cli_print_damage(&examination);
        print_verdict(run, path, &examination);
    }
    cli_examination_free(&examination);
    return whole;
}

static bool verify_links(cli_run *run)
{
    bool whole = true;
    for (size_t i = 0; i <= run->deltas.count && cli_ok(run); i++) {
        const char *path = i == 0 ? run->operands[0] : run->deltas.items[i - 1].path;
        if (!cli_is_file(path))
            ksi_fail(&run->error, KS_ERROR_ARGUMENT,
                     "%s cannot be read twice, as verifying a chain needs: name a file",
                     cli_input_name(path));
        if (prints_json(run))
            ksi_out_format(&run->out, i == 0 ? "{\"links\":[\n" : ",\n");
        whole &= cli_ok(run) && verify_file(run, path);
    }
    return whole;
}

/* Why the links, each of which is whole, make no chain. Any other failure is the run's. */
static ks_error check_chain(cli_run *run)
{
    ks_error fault = { 0 };
    cli_save save;
    cli_open(run, 0, &save);
    cli_close(&save);
    if (run->error.status == KS_ERROR_CHAIN) {
        fault = run->error;
        ksi_error_clear(&run->error);
    }
    return fault;
}

static bool verify_chain(cli_run *run)
{
    bool whole = verify_links(run);
    ks_error fault = whole ? check_chain(run) : (ks_error){ 0 };
    whole &= ksi_ok(&fault);
    if (prints_json(run)) {
        ksi_out_format(&run->out, "\n],\"whole\":%s", whole ? "true" : "false");
        if (!ksi_ok(&fault)) {
            ksi_out_format(&run->out, ",\"cause\":");
            ksi_print_json_string(&run->out, ksi_text_of(fault.message));
        }
        ksi_out_byte(&run->out, '}');
    } else if (prints_lines(run)) {
        cli_print(run, "The chain is ");
        cli_paint(run, whole ? CLI_GREEN : CLI_RED);
        cli_print(run, whole ? "whole" : "broken");
        cli_paint(run, CLI_PLAIN);
        cli_print(run, "%s%s.", ksi_ok(&fault) ? "" : ": ", fault.message);
        cli_end_line(run);
    }
    return whole;
}

static cli_status verify(cli_run *run)
{
    bool whole = run->deltas.count > 0 ? verify_chain(run) : verify_file(run, run->operands[0]);
    if (prints_json(run))
        ksi_out_byte(&run->out, '\n');
    return whole ? CLI_SUCCESS : CLI_FINDING;
}

const cli_verb cli_verb_verify = {
    .name = "verify",
    .operands = "FILE",
    .least_operand_count = 1,
    .most_operand_count = 1,
    .options = CLI_TAKES(ALL) | CLI_TAKES(DELTA) | CLI_TAKES(JSON) | CLI_TAKES(QUIET),
    .summary = "whether it is whole, or what is damaged",
    .details = "Checks every hash and decodes every block. Names each damaged block, its type\n"
               "and its objects, and each damaged partition. With --delta it checks every link,\n"
               "and that they make a chain. Exits with 0 if all is whole, and 1 if not.\n",
    .examples = "  keepsake verify slot1.ks\n"
                "  keepsake verify --quiet slot1.ks && cp slot1.ks backup.ks\n",
    .perform = verify,
};
