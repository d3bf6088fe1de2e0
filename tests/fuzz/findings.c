/* The faults that fuzzing has found, each at its smallest. */
#include "document/encodings/print.h"
#include "document/survey.h"
#include "formulas.h"
#include "formulas.ks.h"
#include "recipe.h"
#include "trial.h"
#include "venue.h"

#include <criterion/criterion.h>

#include <math.h>
#include <stdio.h>

static venue v;

static void open_venue(void)
{
    venue_open(&v, true);
}

static void close_venue(void)
{
    venue_close(&v);
}

TestSuite(findings, .init = open_venue, .fini = close_venue);

static ks_status load_text(const char *sections)
{
    char text[1024];
    int size = snprintf(text, sizeof text, "keepsake=1;\ngame_version=3;\n%s\n[end]\n", sections);
    const ks_load_options options = { .allow_loss = true, .decoders = trial_decoders };
    return ks_load_memory(v.world, text, (size_t)size, &options, NULL);
}

static size_t count_of(const char *field, int a, int b, float rate)
{
    return ks_type_field(KS_TYPE_OF(Formulas), field)
        ->count_of(&(Formulas){ .a = a, .b = b, .rate = rate });
}

Test(findings, a_formula_keeps_its_meaning)
{
    cr_expect_eq(count_of("product", 46340, 46340, 0), 2147395600);
    cr_expect_eq(count_of("sum", 5, -2, 0), 2);
    cr_expect_eq(count_of("quotient", 7, 2, 0), 3);
    cr_expect_eq(count_of("remainder", 7, 4, 0), 3);
    cr_expect_eq(count_of("power", 3, 4, 0), 24);
    cr_expect_eq(count_of("guarded", 10, 8, 0), 4);
    cr_expect_eq(count_of("guarded", -6, 0, 0), 6);
    cr_expect_eq(count_of("scaled", 3, 0, 0.7F), 8);
}

Test(findings, a_formula_that_overflows_or_divides_by_zero_gives_no_count)
{
    cr_expect_eq(count_of("product", 65536, 65536, 0), SIZE_MAX);
    cr_expect_eq(count_of("product", -1, 3, 0), SIZE_MAX);
    cr_expect_eq(count_of("sum", INT32_MIN, INT32_MIN + 2, 0), SIZE_MAX);
    cr_expect_eq(count_of("quotient", 1, 0, 0), SIZE_MAX);
    cr_expect_eq(count_of("quotient", INT32_MIN, -1, 0), SIZE_MAX);
    cr_expect_eq(count_of("remainder", 1, 0, 0), SIZE_MAX);
    cr_expect_eq(count_of("power", 4, 30, 0), SIZE_MAX);
    cr_expect_eq(count_of("power", 1, 33, 0), SIZE_MAX);
    cr_expect_eq(count_of("power", 1, -1, 0), SIZE_MAX);
    cr_expect_eq(count_of("scaled", 1, 0, NAN), SIZE_MAX);
}

Test(findings, a_grid_whose_size_wraps_to_its_count_is_refused)
{
    /* 641 * 6700417 is 2^32 + 1. */
    cr_assert_eq(load_text("[struct Stock]\nwidth=i32;height=i32;grid=list<i16>;\n"
                           "[spawned It type=Stock]\nwidth=641;height=6700417;grid=[5];"),
                 KS_ERROR_VALUE);
    cr_assert_str_eq(ks_world_error(v.world)->message,
                     "It.grid: it has 1 elements, but its count is negative or overflows");
}

Test(findings, a_capacity_does_not_come_without_its_array)
{
    const char *const arrays[] = { "", "stack=list<i32>;", "stack=f32;" };
    for (size_t i = 0; i < KSI_COUNT_OF(arrays); i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "[struct Stock]\nroom=i32;%s\n[spawned It type=Stock]\nroom=8;%s", arrays[i],
                 i == 2 ? "stack=1;" : "");
        cr_assert_eq(load_text(text), KS_OK, "%s", ks_world_error(v.world)->message);
        const Stock *stock = ks_find(v.world, "It");
        cr_expect(!stock->stack && stock->room == 0, "with %s", arrays[i]);
    }
    cr_assert_eq(load_text("[struct Queue]\nroom=i32;\n[spawned It type=Queue]\nroom=8;"), KS_OK);
    cr_expect_eq(((const Queue *)ks_find(v.world, "It"))->room, 0);
}

Test(findings, a_tag_does_not_reinterpret_the_default_of_an_absent_union)
{
    cr_assert_eq(load_text("[struct Thicket]\nmode=i32;goal=Goal;\n[union Goal]\nflag=bool;\n"
                           "[spawned It type=Thicket]\nmode=1;"),
                 KS_OK);
    cr_expect_null(((const Thicket *)ks_find(v.world, "It"))->goal.text);
}

Test(findings, a_number_that_gives_other_values_their_shape_cannot_be_set_alone)
{
    venue_populate(&v, "Root", 2);
    const char *const members[][2] = { { "Root.Stock", "width" },
                                       { "Root.Stock", "pixels.height" },
                                       { "Root.Thicket", "mode" },
                                       { "Root.Vault", "figure.form" },
                                       { "Root.Vault", "figure.Disc.base.form" } };
    for (size_t i = 0; i < KSI_COUNT_OF(members); i++) {
        cr_expect_eq(
            ks_set(v.world, ks_find(v.world, members[i][0]), members[i][1], ks_integer(FORM_SIGN)),
            KS_ERROR_ARGUMENT, "%s", members[i][1]);
    }
    cr_expect_str_empty(shapes_verify(v.world, "Root", 2));

    /* The selector reads only the low bits. */
    Thicket *thicket = ks_find(v.world, "Root.Thicket");
    cr_expect_eq(ks_set(v.world, thicket, "mode", ks_integer(5)), KS_OK);
    cr_expect_eq(thicket->mode, 5);
}

/* The recipe of an archive of `text`, with the first `old` bytes replaced by as many `fresh` ones.
 */
static cooked_chain forge(const char *text, const char *old, const char *fresh, size_t size)
{
    const ks_allocator allocator = ksi_allocator_resolve(NULL);
    ks_document *document = ks_document_open_memory(
        text, strlen(text), &(ks_document_options){ .decoders = trial_decoders });
    ks_buffer archive = { 0 };
    cr_assert(document && ks_document_write_memory(document, &archive, NULL, NULL) == KS_OK);
    ksi_out recipe = { .allocator = &allocator };
    recipe_append(&recipe, archive.data, archive.size, 0, 0);
    size_t at = 0;
    while (memcmp(recipe.data + at, old, size) != 0)
        cr_assert_leq(++at + size, recipe.size);
    memcpy(recipe.data + at, fresh, size);
    cooked_chain chain = recipe_cook(recipe.data, recipe.size);
    ksi_out_free(&recipe);
    ks_buffer_free(&archive);
    ks_document_free(document);
    return chain;
}

Test(findings, text_longer_than_its_stored_type_is_damage)
{
    const char *text = "keepsake=1;\n[struct Sign]\ntext=string<5>;\n"
                       "[spawned It type=Sign]\ntext=\"four\";\n[end]\n";
    cooked_chain fitting = forge(text, "\x0B\x05", "\x0B\x04", 2);
    cooked_chain overlong = forge(text, "\x0B\x05", "\x0B\x03", 2);
    cr_expect_eq(ks_load_chain(v.world, fitting.links, 1, NULL, NULL), KS_OK);
    cr_expect_eq(ks_load_chain(v.world, overlong.links, 1, NULL, NULL), KS_ERROR_CORRUPT);
    cr_expect_str_eq(ks_world_error(v.world)->message,
                     "the save is damaged: a block of Sign is malformed");
    recipe_free_chain(&fitting);
    recipe_free_chain(&overlong);
}

Test(findings, a_save_cannot_make_a_pool)
{
    cr_assert_eq(load_text("[struct ks_pool]\n[spawned It type=ks_pool]"), KS_ERROR_HOST);
    cr_expect(strstr(ks_world_error(v.world)->message, "only ks_world_add_pool makes a pool"));

    void *mark = ks_spawn(v.world, ks_world_type(v.world, "Mark"), NULL, "It");
    cr_assert_eq(ks_object_set_flags(v.world, mark, KS_OBJECT_PLACED), KS_OK);
    cr_assert_eq(ks_destroy(v.world, mark), KS_OK);
    cr_assert_eq(load_text("[struct ks_pool]\n[placed It type=ks_pool]"), KS_OK);
    cr_expect_null(ks_find(v.world, "It"));
}

Test(findings, a_path_that_is_there_twice_is_damage_to_every_reader)
{
    cooked_chain chain = forge("keepsake=1;\n[struct Mark]\n[spawned Ash type=Mark]\n"
                               "[spawned Elm type=Mark]\n[end]\n",
                               "Elm", "Ash", 3);
    cr_expect_neq(ks_load_chain(v.world, chain.links, 1, NULL, NULL), KS_OK);
    ks_document *document = ks_document_open_chain(chain.links, 1, NULL);
    ks_buffer copy = { 0 };
    cr_expect(!document ||
              ks_document_write_memory(document, &copy, NULL, NULL) == KS_ERROR_CORRUPT);

    const ks_allocator allocator = ksi_allocator_resolve(NULL);
    ksi_out bytes = { .allocator = &allocator };
    ksi_out_bytes(&bytes, chain.links->data, chain.links->size);
    ksi_survey survey;
    cr_expect_eq(ksi_survey_take(&survey, &bytes, NULL, &(ks_error){ 0 }), KS_OK);
    cr_expect(survey.damage.count == 1 && !survey.readable);
    ksi_survey_free(&survey);
    ks_buffer_free(&copy);
    ks_document_free(document);
    recipe_free_chain(&chain);
}

Test(findings, the_start_of_a_header_is_not_read_past_its_end)
{
    const char start[6] = { '\x89', 'K', 'E', 'E', 'P', 'k' };
    cr_expect_eq(ks_load_memory(v.world, start, sizeof start, NULL, NULL), KS_ERROR_FOREIGN);
}

Test(findings, a_save_that_could_not_be_carried_on_is_not_loaded)
{
    cooked_chain chain = forge("keepsake=1;\nmetadata={slot=3;};\n[struct Ghost]\n"
                               "[spawned It type=Ghost]\n[end]\n",
                               "\x81\xA4slot", "\x92\xA4slot", 6);
    cr_expect_eq(ks_load_chain(v.world, chain.links, 1, NULL, NULL), KS_ERROR_CORRUPT);
    cr_expect(strstr(ks_world_error(v.world)->message, "metadata is damaged"));
    recipe_free_chain(&chain);
}

Test(findings, the_name_of_a_type_is_not_exported_as_a_comment)
{
    static const char text[] = "keepsake=1;\n[struct Bag]\nitem=\"#1\";\n[struct \"#1\"]\n"
                               "[spawned It type=Bag]\nitem={};\n[end]\n";
    ks_document *document = ks_document_open_memory(
        text, strlen(text), &(ks_document_options){ .decoders = trial_decoders });
    ks_buffer exported = { 0 };
    cr_assert(document);
    cr_assert_eq(ks_document_write_memory(document, &exported, &ks_encoding_text, NULL), KS_OK);
    const ks_load_options options = { .decoders = trial_decoders };
    cr_expect_eq(ks_load_memory(v.world, exported.data, exported.size, &options, NULL), KS_OK);
    ks_buffer_free(&exported);
    ks_document_free(document);
}

Test(findings, a_typed_value_that_is_no_text_sets_nothing)
{
    venue_populate(&v, "Root", 1);
    ks_document *document = ks_save_document(v.world, NULL, NULL);
    const ks_item compass = ks_document_find(document, "Root.Compass");
    ksi_set_typed(document, compass, ksi_text_of("anything"), (ksi_text){ "\xFF\xFE\x00\xD8", 4 });
    cr_expect_neq(ks_document_error(document)->status, KS_OK);
    ks_document_free(document);
}
