#include "cli/input.h"

#include "cli/encodings.h"
#include "cli/store.h"
#include "cli/system.h"
#include "document/encodings/export.h"
#include "reflect/name.h"

#include <errno.h>

ks_document_options cli_document_options(cli_run *run)
{
    ks_document_options options = { .decoders = cli_decoders, .error = &run->error };
    if (run->options[CLI_OPTION_NO_LIMITS])
        options.limits = (ks_limits){ .object_count = UINT32_MAX, .decoded_size = INT64_MAX };
    options.limits = ksi_limits_resolve(&options.limits);
    return options;
}

const char *cli_input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool cli_is_file(const char *path)
{
    return strcmp(path, "-") != 0 && !cli_is_stream(path);
}

static void check_size(cli_run *run, const char *name, uint64_t size)
{
    uint64_t most = cli_document_options(run).limits.decoded_size;
    if (size > most || size > SIZE_MAX / 2)
        ksi_fail(&run->error, KS_ERROR_LIMIT, "%s: it has more than %llu bytes: try --no-limits",
                 name, (unsigned long long)most);
}

static void refuse_save_folder(cli_run *run, const char *path)
{
    if (cli_is_file(path) && cli_is_save_folder(run, path))
        ksi_fail(&run->error, KS_ERROR_FOREIGN,
                 "%s: it is a save folder, not a save: open it with keepsake slots FOLDER", path);
}

static ksi_file *open_file(cli_run *run, const char *path)
{
    refuse_save_folder(run, path);
    return cli_ok(run) ? ksi_file_open(path, &run->allocator, &run->error) : NULL;
}

ksi_syntax cli_sniff_file(cli_run *run, const char *path)
{
    ksi_file *file = cli_is_file(path) ? open_file(run, path) : NULL;
    if (!file)
        return KSI_SYNTAX_UNKNOWN;
    ksi_source source = { .file = file, .size = ksi_file_size(file) };
    ksi_syntax syntax = ksi_sniff_source(&source, &run->allocator, &run->error);
    ksi_file_close(file);
    return syntax;
}

static void read_file(cli_run *run, const char *path, ksi_out *bytes)
{
    ksi_file *file = open_file(run, path);
    if (!file)
        return;
    ksi_source source = { .file = file, .size = ksi_file_size(file) };
    check_size(run, path, source.size);
    if (cli_ok(run) && source.size > 0 &&
        ksi_source_read(&source, 0, (size_t)source.size, bytes, &run->error))
        bytes->size = (size_t)source.size;
    ksi_file_close(file);
}

static void read_stream(cli_run *run, FILE *stream, const char *name, ksi_out *bytes)
{
    enum {
        STEP_SIZE = 64 << 10
    };
    if (cli_is_terminal(stream))
        ksi_fail(&run->error, KS_ERROR_ARGUMENT, "%s is a terminal: pipe a save in", name);
    for (size_t got = STEP_SIZE; got == STEP_SIZE && cli_ok(run);) {
        uint8_t *room = ksi_out_reserve(bytes, STEP_SIZE);
        if (!cli_allocated(run, room != NULL))
            return;
        got = fread(room, 1, STEP_SIZE, stream);
        bytes->size += got;
        if (ferror(stream))
            ksi_fail(&run->error, KS_ERROR_IO, "cannot read %s: %s", name, strerror(errno));
        if (bytes->size == STEP_SIZE && ksi_sniff(cli_text_of(bytes)) == KSI_SYNTAX_UNKNOWN)
            return;
        check_size(run, name, bytes->size);
    }
}

bool cli_read_bytes(cli_run *run, const char *path, ksi_out *bytes)
{
    if (cli_is_file(path)) {
        read_file(run, path, bytes);
    } else if (strcmp(path, "-") == 0) {
        if (run->read_standard_input)
            ksi_fail(&run->error, KS_ERROR_ARGUMENT, "standard input can be only one of the saves");
        run->read_standard_input = true;
        read_stream(run, stdin, cli_input_name(path), bytes);
    } else {
        FILE *stream = fopen(path, "rb");
        if (stream) {
            read_stream(run, stream, path, bytes);
            fclose(stream);
        } else {
            ksi_fail(&run->error, KS_ERROR_IO, "cannot open \"%s\": %s", path, strerror(errno));
        }
    }
    return cli_ok(run);
}

bool cli_adopt(cli_run *run, const char *path, ks_document *document, cli_save *save)
{
    *save = (cli_save){ .run = run,
                        .name = cli_input_name(path),
                        .document = document,
                        .printer = document ? ksi_printer_new(document) : NULL,
                        .path.allocator = &run->allocator };
    if (document)
        save->grafts = ksi_grafts_make(document);
    return save->printer != NULL;
}

bool cli_open_bytes(cli_run *run, const char *path, ksi_out *bytes, cli_save *save)
{
    ks_document_options options = cli_document_options(run);
    ks_document *document = NULL;
    if (cli_ok(run)) {
        document = ksi_document_open_owned(bytes, &options);
        ksi_error_prefix(&run->error, cli_input_name(path));
    }
    ksi_out_free(bytes);
    return cli_adopt(run, path, document, save);
}

size_t cli_delta_count(const cli_run *run, size_t operand)
{
    size_t count = 0;
    for (size_t i = 0; i < run->deltas.count; i++)
        count += run->deltas.items[i].operand == operand;
    return count;
}

/* What cannot be opened by name is read into `bytes`. */
static ks_source link_to(cli_run *run, const char *path, ksi_out *bytes)
{
    *bytes = (ksi_out){ .allocator = &run->allocator };
    if (cli_is_file(path) || !cli_ok(run))
        return (ks_source){ .path = path };
    cli_read_bytes(run, path, bytes);
    return (ks_source){ .data = bytes->data, .size = bytes->size };
}

static ks_document *open_chain(cli_run *run, size_t operand)
{
    ks_source *links = ksi_allocate(&run->allocator, run->deltas.count + 1, sizeof *links);
    ksi_out *bytes = ksi_allocate(&run->allocator, run->deltas.count + 1, sizeof *bytes);
    size_t count = 0;
    for (size_t i = 0; cli_allocated(run, links && bytes) && i <= run->deltas.count; i++) {
        cli_delta link =
            i == 0 ? (cli_delta){ run->operands[operand], operand } : run->deltas.items[i - 1];
        if (link.operand == operand) {
            links[count] = link_to(run, link.path, &bytes[count]);
            count++;
        }
    }
    ks_document_options options = cli_document_options(run);
    ks_document *document = cli_ok(run) ? ks_document_open_chain(links, count, &options) : NULL;
    while (count > 0)
        ksi_out_free(&bytes[--count]);
    ksi_release(&run->allocator, bytes);
    ksi_release(&run->allocator, links);
    return document;
}

bool cli_open(cli_run *run, size_t operand, cli_save *save)
{
    const char *path = run->operands[operand];
    size_t delta_count = cli_delta_count(run, operand);
    refuse_save_folder(run, path);
    if (delta_count > 0) {
        bool opened = cli_adopt(run, path, open_chain(run, operand), save);
        save->delta_count = delta_count;
        return opened;
    }
    ks_document_options options = cli_document_options(run);
    if (!cli_ok(run) || cli_is_file(path))
        return cli_adopt(run, path, cli_ok(run) ? ks_document_open_file(path, &options) : NULL,
                         save);
    ksi_out bytes = { .allocator = &run->allocator };
    cli_read_bytes(run, path, &bytes);
    return cli_open_bytes(run, path, &bytes, save);
}

void cli_pass_failure(cli_save *save)
{
    const ks_error *error = save->document ? &save->document->error : NULL;
    if (error && !ksi_ok(error) && cli_ok(save->run)) {
        save->run->error = *error;
        if (error->status == KS_ERROR_CORRUPT || error->status == KS_ERROR_TRUNCATED)
            ksi_error_prefix(&save->run->error, save->name);
    }
}

void cli_close(cli_save *save)
{
    cli_pass_failure(save);
    ksi_printer_free(save->printer);
    if (save->document)
        ksi_grafts_free(&save->grafts);
    ks_document_free(save->document);
    ksi_out_free(&save->path);
}

ksi_text cli_path_of(cli_save *save, uint32_t entry, ksi_text member)
{
    ksi_out_reset(&save->path);
    ksi_document_append_path(save->document, entry, &save->path);
    ksi_out_bytes(&save->path, member.data, member.size);
    cli_allocated(save->run, !save->path.failed);
    return cli_text_of(&save->path);
}

ksi_text cli_name_of(cli_save *save, uint32_t entry)
{
    const ksi_entry *held = ksi_document_entry(save->document, entry);
    ksi_out_reset(&save->path);
    ksi_name_append(&save->path, save->document->names.keys.items[held->base].text, held->suffix);
    return cli_text_of(&save->path);
}

const char *cli_role_of(const ks_document *document, uint32_t entry)
{
    return ksi_role_words[ksi_document_entry(document, entry)->role];
}
