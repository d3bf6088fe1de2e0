#include "cli/damage.h"

#include "cli/console.h"
#include "document/encoding.h"

enum {
    SHOWN_OBJECT_COUNT = 10
};

/* By ksi_part. */
static const char *const part_names[] = {
    "file", "header", "manifest", "schema", "object table", "block", "optional section", "partition"
};
static const char *const consequences[] = {
    NULL,
    "The metadata is lost.",
    "The game's version and all else in it are lost, and the save counts as a whole world.",
    "No value can be read without it.",
    "The names and outers of its objects are lost, and those of all later ones.",
    NULL,
    NULL,
    "It is lost, so the game will find it as the map has it.",
};

static bool is_about_content(ks_status status)
{
    return status != KS_ERROR_MEMORY && status != KS_ERROR_LIMIT && status != KS_ERROR_TOO_NEW &&
           status != KS_ERROR_FOREIGN;
}

static void decode(cli_examination *examination, const char *path, const ksi_out *bytes)
{
    ks_document_options options = cli_document_options(examination->run);
    options.error = &examination->fault;
    ks_document *document = ks_document_open_memory(bytes->data, bytes->size, &options);
    cli_adopt(examination->run, path, document, &examination->save);
}

/* Damage to its first bytes can make an archive look like something else, so whatever does not
 * decode is searched for sections. A wrapper is not: those would be of the saves inside it. */
bool cli_examine(cli_run *run, const char *path, ksi_out *bytes, cli_examination *examination)
{
    *examination = (cli_examination){ .run = run, .save.run = run };
    ksi_syntax syntax = cli_ok(run) ? ksi_sniff(cli_text_of(bytes)) : KSI_SYNTAX_UNKNOWN;
    bool decodes = syntax != KSI_SYNTAX_ARCHIVE && syntax != KSI_SYNTAX_UNKNOWN;
    if (decodes)
        decode(examination, path, bytes);
    if (cli_ok(run) && !examination->save.document) {
        ks_limits limits = cli_document_options(run).limits;
        ksi_wrapper_refuse(ksi_wrapper_of(bytes->data, bytes->size), "a save", &run->error);
        examination->is_archive = cli_ok(run) && ksi_survey_take(&examination->survey, bytes,
                                                                 &limits, &run->error) == KS_OK;
        if (decodes && run->error.status == KS_ERROR_FOREIGN)
            run->error =
                is_about_content(examination->fault.status) ? (ks_error){ 0 } : examination->fault;
        ksi_error_prefix(&run->error, cli_input_name(path));
    }
    ksi_out_free(bytes);
    return cli_ok(run);
}

void cli_examination_free(cli_examination *examination)
{
    ksi_survey_free(&examination->survey);
    cli_close(&examination->save);
}

static const char *type_name_of(const ksi_survey *survey, const ksi_damage *damage)
{
    return damage->type == KSI_NONE ? NULL : survey->archive.types[damage->type].type->name;
}

static ksi_text path_of(const ksi_survey *survey, const ksi_damage *damage, uint32_t index,
                        ksi_out *path)
{
    const ksi_archive *archive = &survey->archive;
    ksi_out_reset(path);
    ksi_entries_describe(&archive->entries,
                         archive->types[damage->type].entries[damage->first + index], path);
    return cli_text_of(path);
}

static void print_objects(cli_run *run, const ksi_survey *survey, const ksi_damage *damage)
{
    ksi_out path = { .allocator = &run->allocator };
    uint32_t named_count = ksi_survey_named_count(survey, damage);
    bool all = run->options[CLI_OPTION_ALL] || named_count <= SHOWN_OBJECT_COUNT;
    for (uint32_t i = 0; i < (all ? named_count : SHOWN_OBJECT_COUNT); i++) {
        cli_print(run, "  ");
        cli_put(run, path_of(survey, damage, i, &path));
        cli_end_line(run);
    }
    if (!all) {
        cli_print(run, "  and %u more, which --all lists",
                  (unsigned)named_count - SHOWN_OBJECT_COUNT);
        cli_end_line(run);
    }
    if (named_count < damage->count) {
        cli_print(run, "  %u without a name", (unsigned)(damage->count - named_count));
        cli_end_line(run);
    }
    cli_allocated(run, !path.failed);
    ksi_out_free(&path);
}

static void print_part(cli_run *run, const ksi_survey *survey, const ksi_damage *damage)
{
    const char *type = type_name_of(survey, damage);
    cli_paint(run, CLI_RED);
    if (damage->number)
        cli_print(run, "Block %u %s", (unsigned)damage->number, damage->cause);
    else if (damage->path)
        cli_print(run, "The partition %s %s", damage->path, damage->cause);
    else
        cli_print(run, "%s %s %s",
                  damage->part == KSI_PART_BLOCK || damage->part == KSI_PART_PARTITION ? "A"
                                                                                       : "The",
                  part_names[damage->part], damage->cause);
    cli_paint(run, CLI_PLAIN);
    if (damage->offset != KSI_NOWHERE)
        cli_print(run, ", at byte %llu", (unsigned long long)damage->offset);
    cli_print(run, ".");
    if (type)
        cli_print(run, " It held %u object%s of type %s:", (unsigned)damage->count,
                  cli_plural(damage->count), type);
    else if (consequences[damage->part] && !damage->is_kept)
        cli_print(run, " %s", consequences[damage->part]);
    cli_end_line(run);
    if (type)
        print_objects(run, survey, damage);
}

void cli_print_damage(const cli_examination *examination)
{
    cli_run *run = examination->run;
    const ksi_survey *survey = &examination->survey;
    if (!examination->is_archive && !cli_is_whole(examination)) {
        cli_print(run, "%s", examination->fault.message);
        cli_end_line(run);
    }
    for (size_t i = 0; examination->is_archive && i < survey->damage.count && cli_ok(run); i++)
        print_part(run, survey, &survey->damage.items[i]);
}

static void append_objects_json(cli_run *run, const ksi_survey *survey, const ksi_damage *damage)
{
    ksi_out path = { .allocator = &run->allocator };
    ksi_out_format(&run->out, ",\"type\":");
    ksi_print_json_string(&run->out, ksi_text_of(type_name_of(survey, damage)));
    ksi_out_format(&run->out, ",\"count\":%u,\"objects\":[", (unsigned)damage->count);
    for (uint32_t i = 0; i < ksi_survey_named_count(survey, damage); i++) {
        if (i > 0)
            ksi_out_byte(&run->out, ',');
        ksi_print_json_string(&run->out, path_of(survey, damage, i, &path));
    }
    ksi_out_byte(&run->out, ']');
    cli_allocated(run, !path.failed);
    ksi_out_free(&path);
}

void cli_append_damage_json(const cli_examination *examination)
{
    cli_run *run = examination->run;
    const ksi_survey *survey = &examination->survey;
    size_t count = 0;
    ksi_out_byte(&run->out, '[');
    if (!examination->is_archive && !cli_is_whole(examination)) {
        cli_json_next(run, &count);
        ksi_out_format(&run->out, "{\"part\":\"file\",\"cause\":");
        ksi_print_json_string(&run->out, ksi_text_of(examination->fault.message));
        ksi_out_byte(&run->out, '}');
    }
    for (size_t i = 0; examination->is_archive && i < survey->damage.count && cli_ok(run); i++) {
        const ksi_damage *damage = &survey->damage.items[i];
        cli_json_next(run, &count);
        ksi_out_format(&run->out, "{\"part\":\"%s\",\"cause\":\"%s\"", part_names[damage->part],
                       damage->cause);
        if (damage->offset != KSI_NOWHERE)
            ksi_out_format(&run->out, ",\"offset\":%llu", (unsigned long long)damage->offset);
        if (damage->number)
            ksi_out_format(&run->out, ",\"block\":%u", (unsigned)damage->number);
        if (damage->path) {
            ksi_out_format(&run->out, ",\"path\":");
            ksi_print_json_string(&run->out, ksi_text_of(damage->path));
        }
        if (damage->type != KSI_NONE)
            append_objects_json(run, survey, damage);
        ksi_out_byte(&run->out, '}');
    }
    cli_json_end(run, count);
}
