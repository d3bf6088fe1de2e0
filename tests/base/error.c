#include "base/error.h"

#include <criterion/criterion.h>

#include <string.h>

Test(error, the_first_failure_stays)
{
    ks_error error = { 0 };
    ksi_fail(&error, KS_ERROR_LIMIT, "%d objects", 7);
    cr_assert_eq(ksi_fail_memory(&error), KS_ERROR_LIMIT);
    cr_assert_str_eq(error.message, "7 objects");
}

Test(error, a_message_is_one_line)
{
    ks_error error = { 0 };
    ksi_fail(&error, KS_ERROR_VALUE, "name %s", "a\nb");
    cr_assert_str_eq(error.message, "name a?b");
}

Test(error, a_long_message_is_cut_to_fit)
{
    ks_error error = { 0 };
    ksi_fail(&error, KS_ERROR_VALUE, "%1000d", 1);
    cr_assert_eq(strlen(error.message), sizeof error.message - 1);
}

Test(error, a_prefix_goes_before_the_message)
{
    ks_error error = { 0 };
    ksi_fail_memory(&error);
    ksi_error_prefix(&error, "slot1.ks");
    cr_assert_eq(error.status, KS_ERROR_MEMORY);
    cr_assert_str_eq(error.message, "slot1.ks: out of memory");
}

Test(error, a_prefix_leaves_success_alone)
{
    ks_error error = { 0 };
    ksi_error_prefix(&error, "slot1.ks");
    cr_assert_eq(error.status, KS_OK);
    cr_assert_str_eq(error.message, "");
}

Test(error, any_status_has_a_text)
{
    cr_assert_str_eq(ks_status_text(KS_ERROR_DISK_FULL), "the disk is full");
    cr_assert_str_eq(ks_status_text((ks_status)1000), "unknown status");
}

Test(error, a_file_is_named_once)
{
    const char *const messages[][2] = { { "the save is empty", "save: the save is empty" },
                                        { "save: it is empty", "save: it is empty" },
                                        { "cannot read \"save\"", "cannot read \"save\"" } };
    for (size_t i = 0; i < KSI_COUNT_OF(messages); i++) {
        ks_error error = { 0 };
        ksi_fail(&error, KS_ERROR_IO, "%s", messages[i][0]);
        ksi_error_name_file(&error, "save");
        cr_expect_str_eq(error.message, messages[i][1]);
    }
}
