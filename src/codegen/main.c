#include "codegen/check.h"
#include "codegen/emit.h"
#include "codegen/files.h"
#include "codegen/options.h"
#include "codegen/parse.h"
#include "codegen/schema_file.h"
#include "codegen/symbols.h"
#include "codegen/unsaved.h"

static void read_headers(gen_run *run, CXIndex index)
{
    /* Completing one instance of a template may bring more to light. */
    size_t instance_count;
    do {
        instance_count = run->instances.keys.count;
        gen_parse_headers(run, index);
        if (gen_failed(run))
            return;
        gen_model_build(run);
    } while (run->instances.keys.count > instance_count);
    gen_model_check_left_out(run);
    gen_find_symbols(run, NULL);
}

static void read_sources(gen_run *run, CXIndex index)
{
    const char *header = gen_emit_header(run);
    for (size_t i = 0; i < run->options.sources.count && !gen_failed(run); i++) {
        gen_parse_source(run, index, run->options.sources.items[i], header);
        if (!gen_failed(run))
            gen_find_symbols(run, run->options.sources.items[i]);
    }
}

static void write_outputs(gen_run *run)
{
    const char *path = gen_output_path(run, run->options.is_cxx ? ".ks.cpp" : ".ks.c");
    gen_write_file_if_changed(run, gen_output_path(run, ".ks.h"), gen_emit_header(run));
    for (size_t i = 0; i < run->options.sources.count; i++) {
        const char *source = run->options.sources.items[i];
        gen_write_file_if_changed(run, gen_output_path(run, gen_include_suffix(run, source)),
                                  gen_emit_include(run, source));
    }
    if (run->options.depfile)
        gen_write_file(run, run->options.depfile, gen_depfile_text(run, path));
    /* Last, because a build takes this file's date to mean that all of them are current. */
    if (!gen_failed(run))
        gen_write_file(run, path, gen_emit_source(run));
}

static void generate(gen_run *run)
{
    CXIndex index = clang_createIndex(0, 0);
    read_headers(run, index);
    if (!gen_failed(run))
        read_sources(run, index);
    gen_parse_end(run);
    if (!gen_failed(run)) {
        gen_check(run);
        gen_check_unsaved(run);
    }
    if (!gen_failed(run) && run->options.schema_file)
        gen_write_schema_file(run, index);
    clang_disposeIndex(index);
    if (!gen_failed(run))
        write_outputs(run);
}

int main(int argument_count, char **arguments)
{
    gen_run run;
    gen_run_begin(&run);
    int status;
    if (!gen_options_read(&run, argument_count, arguments)) {
        status = gen_failed(&run) ? GEN_EXIT_USAGE : 0;
    } else if (run.options.shipped_file) {
        status = gen_check_compatibility(&run, run.options.shipped_file, run.options.schema_file);
    } else {
        generate(&run);
        status = gen_failed(&run) ? GEN_EXIT_ERRORS : 0;
    }
    gen_run_end(&run);
    return status;
}
