/* A delta never replaces a file that it builds on. */
#define _XOPEN_SOURCE 700
#include "partitions/fixture.h"
#include "support/scratch_folder.h"

#include <keepsake/encodings.h>

static const ks_source links[] = {
    { .path = "0.ks" }, { .path = "1.ks" }, { .path = "2.ks" }, { .path = "3.ks" }
};
static const ks_encoding *const decoders[] = { &ks_encoding_text, NULL };
static ks_save_options options;

static void save_link(int number)
{
    at("Hero")->value = number;
    MUST(ks_save_file(world, links[number].path, &options, NULL));
}

static void begin(void)
{
    scratch_enter();
    fixture_begin();
    options.baseline = ks_baseline_new(world);
    spawn(NULL, "Hero");
    for (int i = 0; i < 3; i++)
        save_link(i);
}

static void end(void)
{
    fixture_end();
    scratch_leave();
}

TestSuite(files, .init = begin, .fini = end);

static void must_be_refused(const char *path)
{
    const uint64_t identity = ks_baseline_identity(options.baseline);
    cr_assert_neq(identity, 0);
    MUST_FAIL(ks_save_file(world, path, &options, NULL), KS_ERROR_CHAIN, "builds on");
    cr_assert_null(ks_save_file_begin(world, path, &options));
    cr_assert_eq(ks_world_error(world)->status, KS_ERROR_CHAIN);
    cr_assert_eq(ks_baseline_identity(options.baseline), identity);
}

static void load_anew(const ks_source *sources, size_t count)
{
    new_world();
    options.baseline = ks_baseline_new(world);
    MUST(ks_load_chain(world, sources, count,
                       &(ks_load_options){ .baseline = options.baseline, .decoders = decoders },
                       NULL));
}

Test(files, each_link_is_known_under_any_name_and_the_chain_goes_on)
{
    at("Hero")->id = 7;
    cr_assert_eq(symlink("1.ks", "alias.ks"), 0);
    must_be_refused("./0.ks");
    must_be_refused("alias.ks");
    must_be_refused("2.ks");
    cr_assert_eq(scratch_entry_count("."), 4);
    save_link(3);
    load_anew(links, 4);
    cr_assert(at("Hero")->id == 7 && at("Hero")->value == 3);
}

Test(files, the_links_that_were_loaded_are_known_too)
{
    load_anew(links, 3);
    for (int i = 0; i < 3; i++)
        must_be_refused(links[i].path);
    load_anew(links, 1);
    must_be_refused("0.ks");
    save_link(1);
}

Test(files, a_link_that_is_text_is_known_too)
{
    ks_document *base = ks_document_open_file("0.ks", NULL);
    cr_assert_eq(ks_document_write_file(base, "0.txt", &ks_encoding_text, NULL), KS_OK);
    ks_document_free(base);
    load_anew((ks_source[]){ { .path = "0.txt" }, links[1] }, 2);
    must_be_refused("0.txt");
}

Test(files, any_other_file_is_replaced)
{
    scratch_put("3.ks", "rubbish");
    save_link(3);
    ks_baseline_reset(options.baseline);
    at("Hero")->id = 7;
    for (int i = 0; i < 4; i++)
        save_link(i);
    load_anew(links, 4);
    cr_assert_eq(at("Hero")->id, 7);
}

Test(files, a_chain_of_none_is_called_that)
{
    MUST_FAIL(ks_load_chain(world, links, 0, NULL, NULL), KS_ERROR_ARGUMENT, "has no links");
    cr_assert_null(ks_load_chain_begin(world, NULL, 0, NULL));
    cr_assert_str_eq(ks_world_error(world)->message, "ks_load_chain_begin: the chain has no links");
}

Test(files, nor_a_whole_save_of_another_chain)
{
    at("Hero")->value = 9;
    MUST(ks_save_file(world, "other.ks", NULL, NULL));
    MUST_FAIL(ks_save_file(world, "other.ks", &options, NULL), KS_ERROR_CHAIN, "a whole save");
    ks_document *document = ks_document_open_file("other.ks", NULL);
    MUST(ks_document_write_file(document, "other.txt", &ks_encoding_text, NULL));
    ks_document_free(document);
    MUST_FAIL(ks_save_file(world, "other.txt", &options, NULL), KS_ERROR_CHAIN, "a whole save");
    MUST(ks_load_file(world, "other.ks", NULL, NULL));
    cr_assert_eq(at("Hero")->value, 9);
}
