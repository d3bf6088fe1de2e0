#include "document/schema/compat.h"
#include "cli/console.h"
#include "cli/input.h"
#include "cli/verbs.h"

static ksi_schema take_schema(cli_save *save)
{
    cli_pass_failure(save);
    ksi_schema schema = ksi_schema_of_save(save->document);
    if (save->document)
        ksi_grafts_free(&save->grafts);
    save->document = NULL;
    cli_close(save);
    return schema;
}

/* Free it even after a failure. */
static ksi_schema open_schema(cli_run *run, size_t operand)
{
    const char *path = run->operands[operand];
    ksi_schema schema = { .document = NULL };
    ksi_out bytes = { .allocator = &run->allocator };
    cli_save save;
    /* The schema of an archive can be read without the rest. */
    if (cli_ok(run) &&
        (cli_delta_count(run, operand) > 0 || cli_sniff_file(run, path) == KSI_SYNTAX_ARCHIVE)) {
        cli_open(run, operand, &save);
        return take_schema(&save);
    }
    if (cli_ok(run) && cli_read_bytes(run, path, &bytes) &&
        ksi_schema_is_file(cli_text_of(&bytes))) {
        ksi_schema_read(&schema, cli_text_of(&bytes), &run->allocator, &run->error);
        ksi_error_prefix(&run->error, cli_input_name(path));
        ksi_out_free(&bytes);
        return schema;
    }
    cli_open_bytes(run, path, &bytes, &save);
    return take_schema(&save);
}

static void print_json(cli_run *run, const ksi_changes *changes)
{
    size_t count = 0;
    ksi_out_format(&run->out, "{\"compatible\":%s,\"changes\":[",
                   changes->lossy_count ? "false" : "true");
    for (size_t i = 0; i < changes->list.count; i++) {
        const ksi_change *change = &changes->list.items[i];
        cli_json_next(run, &count);
        ksi_out_format(&run->out,
                       "{\"verdict\":\"%s\",\"subject\":", ksi_verdict_word(change->verdict));
        ksi_print_json_string(&run->out, ksi_text_of(change->subject));
        ksi_out_format(&run->out, ",\"message\":");
        ksi_print_json_string(&run->out, ksi_text_of(change->message));
        ksi_out_byte(&run->out, '}');
    }
    cli_json_end(run, count);
    ksi_out_format(&run->out, "}\n");
}

static void print_lines(cli_run *run, const ksi_changes *changes)
{
    for (size_t i = 0; i < changes->list.count; i++) {
        const ksi_change *change = &changes->list.items[i];
        if (change->verdict == KSI_VERDICT_SAFE && !run->options[CLI_OPTION_ALL])
            continue;
        cli_paint(run, change->verdict == KSI_VERDICT_LOSSY ? CLI_RED : CLI_GREEN);
        cli_print(run, "%s", ksi_verdict_word(change->verdict));
        cli_paint(run, CLI_PLAIN);
        cli_print(run, ": %s: %s", change->subject, change->message);
        cli_end_line(run);
    }
    cli_print(run, "%s: %zu change%s, %zu lossy.",
              changes->lossy_count ? "Not compatible" : "Compatible", changes->list.count,
              cli_plural(changes->list.count), changes->lossy_count);
    cli_end_line(run);
}

static cli_status compat(cli_run *run)
{
    ksi_schema before = open_schema(run, 0);
    ksi_schema after = open_schema(run, 1);
    ksi_changes changes = { .lossy_count = 0 };
    if (cli_ok(run))
        ksi_compat_check(&before, &after, &run->allocator, &changes, &run->error);
    if (cli_ok(run) && !run->options[CLI_OPTION_QUIET])
        (run->options[CLI_OPTION_JSON] ? print_json : print_lines)(run, &changes);
    cli_status status = changes.lossy_count ? CLI_FINDING : CLI_SUCCESS;
    ksi_changes_free(&changes);
    ksi_schema_free(&before);
    ksi_schema_free(&after);
    return status;
}

const cli_verb cli_verb_compat = {
    .name = "compat",
    .operands = "OLD NEW",
    .least_operand_count = 2,
    .most_operand_count = 2,
    .options = CLI_TAKES(ALL) | CLI_TAKES(DELTA) | CLI_TAKES(JSON) | CLI_TAKES(QUIET),
    .has_two_saves = true,
    .summary = "whether a new schema can load old saves",
    .details = "Each is a schema file from keepsake-gen --schema-file, or a save. Prints every\n"
               "change that could lose data, with its remedy; --all adds the safe ones. Exits\n"
               "with 0 if none could, and 1 otherwise. A save knows nothing of was() or retired\n"
               "names, so give a schema file as NEW if you have one.\n",
    .examples = "  keepsake compat shipped/game.schema build/game.reflect/game.schema\n"
                "  keepsake compat --all slot1.ks game.schema\n",
    .perform = compat,
};
