/* A KS(save) that can take effect nowhere, and the headers that only look like that. */
#include "refusal.h"

#define SUITE idle_marks
TestSuite(SUITE, .init = scratch_enter, .fini = scratch_leave);

#define ACCEPTS_IN(language, name, header)                                                         \
    Test(SUITE, accepts_##name)                                                                    \
    {                                                                                              \
        put_header("game.h", header);                                                              \
        ASSERT_RUNS(GENERATE("--language", language, "game.h"));                                   \
        cr_assert_str_eq(scratch_get("err"), "");                                                  \
    }
#define ACCEPTS(...) ACCEPTS_IN("c", __VA_ARGS__)
#define ACCEPTS_CXX(...) ACCEPTS_IN("c++", __VA_ARGS__)

#define PLAIN "struct P { int a KS(save); int b; };\n"
#define IDLE(line, marked)                                                                         \
    "game.h:" #line ": A.s is not saved, so `save` means nothing on " marked                       \
    ": add KS(save) or KS(skip) to s"

REFUSES(a_mark_in_an_unnamed_struct,
        "typedef struct KS_TYPE() A { struct { int a KS(save); int b; } s; } A;", IDLE(1, "A.s.a"))

REFUSES(a_mark_in_a_plain_struct, PLAIN "struct KS_TYPE() A { struct P s; };", IDLE(2, "P.a"))

REFUSES(a_mark_under_a_marked_type, PLAIN "struct KS_TYPE(marked) A { struct P s; };",
        IDLE(2, "P.a"))

REFUSES(a_mark_in_elements, PLAIN "struct KS_TYPE() A { struct P s[2][3]; };", IDLE(2, "P.a"))

REFUSES(a_mark_two_structs_down,
        PLAIN "struct Q { struct P p; };\nstruct KS_TYPE() A { struct Q s; };", IDLE(3, "P.a"))

REFUSES(a_mark_in_an_owned_struct_that_owns_its_like,
        PLAIN "struct Q { struct Q *next KS(owned); struct P p; };\n"
              "struct KS_TYPE() A { struct Q *s KS(owned); };",
        IDLE(3, "P.a"))

REFUSES(a_mark_on_an_arm,
        "struct KS_TYPE() A { int k; union { int a KS(when(0), save); } s KS(tag(k)); };",
        IDLE(1, "A.s.a"))

REFUSES(a_mark_in_a_union_with_no_rule,
        "struct KS_TYPE() A { union { int a KS(save); float b; } s; };", IDLE(1, "A.s.a"))

REFUSES(
    a_mark_by_its_own_field_rather_than_the_tag,
    "struct KS_TYPE() A { struct { int k; union { int a KS(when(0)); } u KS(save, tag(k)); } s; };",
    IDLE(1, "A.s.u"))

REFUSES(a_mark_from_a_sidecar,
        "struct A { struct { int a; } s; };\nKS_DESCRIBE(A); KS_FIELD(A, s.a, save);",
        IDLE(1, "A.s.a"))

REFUSES(a_nested_mark_with_no_type_mark_around_it,
        "typedef struct { struct { int a KS(save); } s[2]; } A;",
        "game.h:1: A has fields marked save, but no KS_TYPE, and nothing that has one holds it: "
        "add KS_TYPE()")

REFUSES(
    a_mark_in_the_unnamed_type_of_a_variable, "extern struct { int a KS(save); } score;",
    "game.h:1: an unnamed struct has fields marked save, but no KS_TYPE, and nothing that has one "
    "holds it: add KS_TYPE()")

REFUSES_CXX(a_mark_in_a_container,
            "#include <vector>\n" PLAIN "struct KS_TYPE() A { std::vector<P> s; };", IDLE(3, "P.a"))

REFUSES_CXX(a_mark_in_a_class_that_derives_from_an_owned_one,
            "struct B { virtual ~B(); };\nstruct D : B { int a KS(save); };\n"
            "struct KS_TYPE() A { B *s KS(owned); };",
            IDLE(3, "D.a"))

REFUSES(only_the_fault_that_hides_a_saved_use,
        PLAIN "struct KS_TYPE() A { struct P s; union { struct P p; int n; } u KS(save); };",
        "game.h:2: A.u is a union with no rule: add KS(tag(field)), KS(select(function)), KS(blob) "
        "or KS(skip)")

ACCEPTS(a_saved_holder, PLAIN "struct KS_TYPE() A { struct P s KS(save); };")

ACCEPTS(a_skipped_holder, PLAIN "struct KS_TYPE() A { struct P s KS(skip); };")

ACCEPTS(a_skip_further_down,
        PLAIN "struct Q { struct P p KS(skip); };\nstruct KS_TYPE() A { struct Q s; };")

ACCEPTS(a_struct_that_is_saved_elsewhere,
        PLAIN "struct KS_TYPE() A { struct P s; };\nstruct KS_TYPE(all) B { struct P p; };")

ACCEPTS(an_embedded_object,
        "struct KS_TYPE() B { int a KS(save); };\nstruct KS_TYPE() A { int n; struct B s; };")

ACCEPTS(an_embedded_value_type,
        "struct KS_TYPE(value, marked) V { int a KS(save); };\nstruct KS_TYPE() A { struct V s; };")

ACCEPTS(a_transient_holder, PLAIN "struct KS_TYPE(transient) A { struct P s; };")

ACCEPTS(a_pointer_that_holds_nothing, PLAIN "struct KS_TYPE() A { struct P *s KS(interior); };")

ACCEPTS(a_mark_in_an_anonymous_member, "struct KS_TYPE() A { struct { int a KS(save); int b; }; };")

ACCEPTS_CXX(a_template_of_which_another_instance_is_saved,
            "template <class T> struct Box { T a KS(save); };\n"
            "struct KS_TYPE() A { Box<int> kept KS(save); Box<float> s; };")

ACCEPTS_CXX(a_skipped_class_with_a_constructor,
            "#include <vector>\n" PLAIN "struct C { C(); int c KS(save); std::vector<P> all; };\n"
            "struct KS_TYPE() A { C s KS(skip); };")
