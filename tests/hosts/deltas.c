/* Deltas of what a touch alone would not tell. */
#include "fixture.h"

TestSuite(deltas, .fini = fixture_close);

static double marks[] = { 222, 111 };

static void prepend_mark(ks_world *world)
{
    Sign *sign = find(world, "sign");
    ks_touch(world, sign);
    sign->marks--;
    sign->mark_count++;
}

Test(deltas, an_interior_pointer_follows_an_element_whose_position_changes)
{
    ks_world *world =
        open_schema(&things_schema, &(ks_world_options){ .tracking = KS_TRACK_TOUCH });
    *(Sign *)spawn(world, KS_TYPE_OF(Sign), NULL, "sign") =
        (Sign){ .marks = &marks[1], .mark_count = 1 };
    ((Bookmark *)spawn(world, KS_TYPE_OF(Bookmark), NULL, "bookmark"))->mark = &marks[1];
    ks_world *loaded = open_world();
    carry_change(world, prepend_mark, loaded);
    cr_assert_eq(*((Bookmark *)find(loaded, "bookmark"))->mark, 111);
}
