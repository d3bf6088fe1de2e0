#include "cli/arguments.h"
#include "cli/audit.h"
#include "cli/console.h"
#include "cli/menu.h"
#include "cli/output.h"
#include "cli/store.h"
#include "document/encodings/nearest.h"
#include "save/slots/transfer.h"

#include <inttypes.h>

typedef struct session {
    cli_run *run;
    ks_slots *slots;
    ks_slot_listing list; /* of all the user's slots */
    const char *slot;     /* the one that was named, if any */
    const char *file;
    uint32_t generation;
} session;

/* By its name, or by that as the list prints it, which can be typed. */
static const char *find_slot(session *self, const char *typed)
{
    cli_run *run = self->run;
    ksi_nearest nearest = { .typed = ksi_text_of(typed) };
    const char *printed = NULL;
    const char *meant = NULL;
    size_t printed_count = 0;
    for (size_t i = 0; i < self->list.count; i++) {
        const char *name = self->list.items[i]->name;
        if (strcmp(name, typed) == 0)
            return name;
        ksi_out_reset(&run->scratch);
        cli_escape(&run->scratch, ksi_text_of(name));
        if (ksi_text_is(cli_text_of(&run->scratch), typed) && printed_count++ == 0)
            printed = name;
        if (ksi_nearest_offer(&nearest, ksi_text_of(name)))
            meant = name;
    }
    if (printed_count == 1)
        return printed;
    if (meant)
        ksi_fail(&run->error, KS_ERROR_NOT_FOUND, "there is no slot \"%s\": did you mean \"%s\"?",
                 typed, meant);
    ksi_fail(&run->error, KS_ERROR_NOT_FOUND, "there is no slot \"%s\" in %s", typed,
             run->operands[0]);
    return NULL;
}

static cli_status list_slots(session *self)
{
    cli_run *run = self->run;
    ks_slot_listing history = { 0 };
    if (!self->slot || ks_slot_history(self->slots, self->slot, &history, &run->error) == KS_OK)
        cli_print_menu(run, self->slot ? &history : &self->list);
    ks_slot_listing_free(&history);
    return CLI_SUCCESS;
}

/* What was done to which slot: with --json only, since success needs no words. */
static cli_status tell(session *self, const char *slot)
{
    cli_run *run = self->run;
    if (cli_ok(run) && run->options[CLI_OPTION_JSON]) {
        ksi_out_format(&run->out, "{\"name\":");
        ksi_print_json_string(&run->out, ksi_text_of(slot));
        ksi_out_format(&run->out, "}\n");
    }
    return CLI_SUCCESS;
}

static void write_entry(session *self, const ks_slot_content *content)
{
    cli_run *run = self->run;
    if (content->count > 1) {
        ks_document_options options = cli_document_options(run);
        cli_save save;
        if (cli_adopt(run, self->slot,
                      ks_document_open_chain(content->links, content->count, &options), &save))
            cli_write_save(&save, self->file, NULL);
        cli_close(&save);
        return;
    }
    cli_output output;
    cli_output_begin(run, self->file, false, &output);
    cli_output_write(&output, (ksi_text){ content->links[0].data, content->links[0].size });
    cli_output_end(&output);
}

static void export_entry(session *self)
{
    cli_run *run = self->run;
    ks_slot_content content;
    ks_slot_outcome outcome;
    ks_slot_load_options options = { .entry = run->options[CLI_OPTION_ENTRY],
                                     .generation = self->generation,
                                     .outcome = &outcome };
    if (ks_slot_read(self->slots, self->slot, &content, &options, &run->error) != KS_OK)
        return;
    if (outcome.fell_back)
        ksi_fail(&run->error, KS_ERROR_CORRUPT, "%s: --generation %" PRIu64 " is whole",
                 outcome.damage.message, outcome.generation);
    else
        write_entry(self, &content);
    ks_slot_content_free(&content);
}

static cli_status export_slot(session *self)
{
    cli_run *run = self->run;
    cli_protect_input(run, run->operands[0], self->file);
    if (strcmp(self->file, "-") == 0)
        cli_console_divert(run);
    if (cli_ok(run) && run->options[CLI_OPTION_ENTRY])
        export_entry(self);
    else if (cli_ok(run))
        ks_slot_export(self->slots, self->slot, self->generation, self->file, &run->error);
    return tell(self, self->slot);
}

/* Makes an archive of a file in another encoding. False for any other file. */
static bool convert_file(cli_run *run, const char *path, ks_buffer *archive)
{
    ksi_syntax syntax = cli_sniff_file(run, path);
    if (syntax == KSI_SYNTAX_ARCHIVE || syntax == KSI_SYNTAX_UNKNOWN)
        return false;
    ks_document_options options = cli_document_options(run);
    cli_save save;
    if (cli_adopt(run, path, ks_document_open_file(path, &options), &save))
        ks_document_write_memory(save.document, archive, NULL, NULL);
    cli_close(&save);
    return true;
}

static cli_status import_slot(session *self)
{
    cli_run *run = self->run;
    ks_buffer archive = { 0 };
    ks_slot_outcome outcome = { 0 };
    bool is_converted = convert_file(run, self->file, &archive);
    if (cli_ok(run))
        ksi_slot_import(self->slots, self->file, is_converted ? &archive : NULL,
                        cli_operand(run, 3), &outcome, &run->error);
    ks_buffer_free(&archive);
    return tell(self, outcome.slot);
}

static cli_status delete_slot(session *self)
{
    ks_slot_delete(self->slots, self->slot, &self->run->error);
    return tell(self, self->slot);
}

static cli_status verify_slots(session *self)
{
    return cli_audit(self->run, self->slots, &self->list, self->slot);
}

typedef struct action {
    const char *name;
    const char *operands;
    size_t least_count; /* counting the store and the action */
    size_t most_count;
    size_t slot_at; /* where a slot that must exist, and a file, are named; or 0 */
    size_t file_at;
    cli_status (*perform)(session *self);
} action;

static const action actions[] = {
    { "list", "[SLOT]", 1, 3, 2, 0, list_slots },
    { "export", "SLOT FILE", 4, 4, 2, 3, export_slot },
    { "import", "FILE [SLOT]", 3, 4, 0, 2, import_slot },
    { "verify", "[SLOT]", 2, 3, 2, 0, verify_slots },
    { "delete", "SLOT", 3, 3, 2, 0, delete_slot },
};

static const action *find_action(cli_run *run, const char *name)
{
    for (size_t i = 0; i < KSI_COUNT_OF(actions); i++) {
        if (strcmp(name, actions[i].name) == 0)
            return &actions[i];
    }
    ksi_fail(&run->error, KS_ERROR_ARGUMENT,
             "there is no action \"%s\": the store comes first, and then list, export, import, "
             "verify or delete",
             name);
    return NULL;
}

static bool check_usage(cli_run *run, const action *chosen)
{
    bool too_few = run->operand_count < chosen->least_count;
    if (too_few || run->operand_count > chosen->most_count)
        ksi_fail(&run->error, KS_ERROR_ARGUMENT,
                 "too %s arguments: the usage is keepsake slots STORE %s %s",
                 too_few ? "few" : "many", chosen->name, chosen->operands);
    /* Ignored, either would have delete remove more than was meant. */
    else if (chosen->perform != export_slot &&
             (run->options[CLI_OPTION_ENTRY] || run->options[CLI_OPTION_GENERATION]))
        ksi_fail(&run->error, KS_ERROR_ARGUMENT, "only export takes --entry and --generation");
    else if (chosen->file_at && !run->options[CLI_OPTION_ENTRY] &&
             !cli_is_file(run->operands[chosen->file_at]))
        ksi_fail(&run->error, KS_ERROR_ARGUMENT, "%s needs a file, not a pipe or a device",
                 chosen->name);
    return cli_ok(run);
}

static cli_status slots(cli_run *run)
{
    const action *chosen = find_action(run, run->operand_count > 1 ? run->operands[1] : "list");
    ks_slots_options options = { .user = cli_number_option(run, CLI_OPTION_USER, 0) };
    session self = { run, .generation = cli_number_option(run, CLI_OPTION_GENERATION, 0) };
    if (!chosen || !check_usage(run, chosen))
        return CLI_TROUBLE;
    const char *typed = chosen->slot_at ? cli_operand(run, chosen->slot_at) : NULL;
    self.file = chosen->file_at ? run->operands[chosen->file_at] : NULL;

    ks_store *store = cli_open_store(run, run->operands[0], chosen->perform == import_slot);
    self.slots = store ? ks_slots_new(store, &options, &run->error) : NULL;
    if (self.slots && ks_slots_list(self.slots, &self.list, &run->error) == KS_OK && typed)
        self.slot = find_slot(&self, typed);
    cli_status status = cli_ok(run) ? chosen->perform(&self) : CLI_TROUBLE;
    ks_slot_listing_free(&self.list);
    ks_slots_free(self.slots);
    ks_store_close(store);
    return status;
}

const cli_verb cli_verb_slots = {
    .name = "slots",
    .operands = "STORE [ACTION...]",
    .least_operand_count = 1,
    .most_operand_count = 4,
    .options = CLI_TAKES(ENTRY) | CLI_TAKES(GENERATION) | CLI_TAKES(JSON) | CLI_TAKES(QUIET) |
               CLI_TAKES(USER),
    .summary = "list, export, import, verify or delete slots",
    .details = "STORE is a game's save folder or SQLite file. The actions are:\n"
               "  list [SLOT]         the slots, newest first, or the generations of one\n"
               "  export SLOT FILE    writes it as one file; with --entry, as a plain save\n"
               "  import FILE [SLOT]  makes a slot of either, in any encoding; never overwrites\n"
               "  verify [SLOT]       checks every generation; exits with 1 if any is damaged\n"
               "  delete SLOT         removes it with its backups\n",
    .examples = "  keepsake slots ~/.local/share/MyGame/saves\n"
                "  keepsake slots saves.db export 'Before the storm' storm.slot\n"
                "  keepsake slots saves export quicksave --entry world - | keepsake ls -\n",
    .perform = slots,
};
