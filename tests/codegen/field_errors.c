/* What keepsake-gen says of each field that it cannot save. */
#include "refusal.h"

#define SUITE field_errors
TestSuite(SUITE, .init = scratch_enter, .fini = scratch_leave);

REFUSES(a_pointer_of_unknown_meaning, "struct KS_TYPE(all) A { int *p; };",
        "game.h:1: A.p is a pointer of unknown meaning: add KS(count(n)), KS(owned), KS(interior) "
        "or KS(skip)")

REFUSES(an_array_of_pointers_of_unknown_meaning, "struct KS_TYPE(all) A { int *p[2]; };",
        "game.h:1: A.p holds pointers of unknown meaning: add KS(each(owned)), KS(interior) or "
        "KS(skip)")

REFUSES(an_array_of_pointers_to_a_plain_struct,
        "struct B { int n; }; struct KS_TYPE(all) A { struct B *p[2]; };",
        "game.h:1: A.p holds pointers of unknown meaning: give B a KS_TYPE if it is an object, or "
        "add KS(each(owned)), KS(interior), KS(asset) or KS(skip)")

REFUSES(a_list_of_objects, "struct KS_TYPE(all) A { struct A *first KS(list(next)), *next; };",
        "game.h:1: A.first would save copies of objects: remove the word, so that the links are "
        "references, or make the nodes KS_TYPE(value) if they are none")

REFUSES(a_pointer_to_a_system_type, "#include <stdio.h>\nstruct KS_TYPE(all) A { FILE *log; };",
        "game.h:2: A.log is a pointer to the system's type _IO_FILE: add KS(asset), "
        "KS(codec(name)) or KS(skip)")

REFUSES(a_fault_inside_a_plain_struct,
        "struct B { int *p; };\nstruct KS_TYPE(all) A { struct B b[2]; };",
        "game.h:1: B.p is a pointer of unknown meaning: add KS(count(n)), KS(owned), KS(interior) "
        "or KS(skip)")

REFUSES(a_fault_in_an_unmarked_derived_struct,
        "struct KS_TYPE(all) A { int n; };\nstruct B { struct A a; int *p; };",
        "game.h:2: B.p is a pointer of unknown meaning: add KS(count(n)), KS(owned), KS(interior) "
        "or KS(skip)")

REFUSES(a_default_for_a_soft_reference,
        "#include <keepsake/soft.h>\nstruct KS_TYPE(all) A { ks_soft_ref r KS(default({ 0 })); };",
        "game.h:2: A.r cannot have a default, because it is not copied by its bytes: use a "
        "construct hook or an initialiser")

REFUSES(a_soft_reference_as_a_blob,
        "#include <keepsake/soft.h>\nstruct KS_TYPE(all) A { ks_soft_ref r KS(blob); };",
        "game.h:2: `blob` means nothing on A.r, which is ks_soft_ref: remove it")

REFUSES(
    a_second_descriptor_for_soft_references,
    "#include <keepsake/soft.h>\ntypedef ks_soft_ref Link; KS_DESCRIBE(Link);",
    "game.h:2: Link has a descriptor already: remove its KS_DESCRIBE, and use &ks_type_soft_ref")

REFUSES_CXX(a_soft_reference_as_a_base,
            "#include <keepsake/soft.h>\nstruct KS_TYPE(all) A : ks_soft_ref {};",
            "game.h:2: A.ks_soft_ref is a base that is a reference: make it a member, or make the "
            "class transient")

REFUSES_CXX(
    a_unique_ptr_to_a_soft_reference,
    "#include <keepsake/soft.h>\n#include <memory>\nstruct KS_TYPE(all) A { "
    "std::unique_ptr<ks_soft_ref> r; };",
    "game.h:3: A.r is a unique_ptr to a ks_soft_ref, which can be null itself: hold it by value")

REFUSES_CXX(a_pointer_to_a_member_without_offering_blob,
            "struct KS_TYPE(all) A { void (A::*state)(); };",
            "game.h:1: A.state is a pointer to a member, which cannot be stored: use a pointer to "
            "a static function or an enum, or add KS(codec(name)) or KS(skip)")

REFUSES(a_void_pointer, "struct KS_TYPE(all) A { void *p; };",
        "game.h:1: A.p is a void pointer: add KS(reference), KS(asset), KS(interior), KS(count(n), "
        "blob) or KS(skip)")

REFUSES(a_counted_void_pointer, "struct KS_TYPE(all) A { int n; void *p KS(count(n)); };",
        "game.h:1: A.p counts elements of unknown type: add KS(blob)")

REFUSES(a_blob_without_a_count, "struct KS_TYPE(all) A { void *p KS(blob); };",
        "game.h:1: A.p is a blob of unknown size: add KS(count(n))")

REFUSES(a_blob_of_an_incomplete_type,
        "struct KS_TYPE(all) A { int n; struct B *p KS(count(n), blob); };",
        "game.h:1: A.p is a blob of unknown size: define its type")

REFUSES(a_pointer_to_a_forward_declaration, "struct KS_TYPE(all) A { struct B *p; };",
        "game.h:1: A.p points to B, which these headers only declare: add the header that defines "
        "it to HEADERS, or add KS(asset) or KS(skip)")

REFUSES(an_owned_forward_declaration, "struct KS_TYPE(all) A { struct B *p KS(owned); };",
        "game.h:1: A.p holds B, which these headers only declare: add the header that defines it "
        "to HEADERS, or add KS(skip)")

REFUSES(a_reference_to_a_number, "struct KS_TYPE(all) A { void *p KS(reference(int)); };",
        "game.h:1: `reference(int)` on A.p names no struct")

REFUSES(an_unstorable_number, "struct KS_TYPE(all) A { long double x; };",
        "game.h:1: A.x has the type long double, which cannot be stored: add KS(codec(name)), "
        "KS(blob) or KS(skip)")

REFUSES(a_system_type, "#include <stdio.h>\nstruct KS_TYPE(all) A { fpos_t position; };",
        "game.h:2: A.position has the system's type _G_fpos_t: add KS(codec(name)), KS(blob) or "
        "KS(skip)")

REFUSES(a_flexible_array_without_a_count, "struct KS_TYPE(all) A { int n; int all[]; };",
        "game.h:1: A.all is an array of unknown length: add KS(count(n))")

REFUSES(a_misspelt_count, "struct KS_TYPE(all) A { int n; int *p KS(count(m)); };",
        "game.h:1: `count(m)`: there is no field or constant m; check its spelling")

REFUSES(a_count_that_is_no_integer, "struct KS_TYPE(all) A { float n; int *p KS(count(n)); };",
        "game.h:1: `count(n)` on A.p: A has no integer field n")

REFUSES(a_misspelt_part_of_a_count,
        "struct KS_TYPE(all) A { struct B { int n; } b; int *p KS(count(b.m)); };",
        "game.h:1: `count(b.m)`: B is not a struct with a field m")

REFUSES(a_formula_that_reads_a_pointer,
        "struct KS_TYPE(all) A { char *s; int *p KS(count(s + 1)); };",
        "game.h:1: `count(s + 1)` reads A.s, which is not a number")

REFUSES(a_formula_that_reads_an_unsaved_field,
        "struct KS_TYPE() A { int n; int *p KS(save, count(2 * n)); };",
        "game.h:1: A.p depends on A.n, which is not saved: mark it KS(save)")

REFUSES(
    a_formula_that_reads_a_derived_count,
    "struct B { int n; int *q KS(count(n)); };\nstruct KS_TYPE(all) A { struct B b; int *p "
    "KS(count(b.n)); };",
    "game.h:2: A.p depends on B.n, which is derived from another array: give that a formula too")

REFUSES(a_saved_count_of_an_unsaved_array,
        "struct KS_TYPE() A { int n KS(save); int *p KS(count(n)); };",
        "game.h:1: A.n is a count, which is saved only through its array: mark p KS(save) instead")

REFUSES(a_skipped_capacity,
        "struct KS_TYPE(all) A { int n, m KS(skip); int *p KS(count(n), capacity(m)); };",
        "game.h:1: A.m is skipped, but A.p needs it: remove the skip")

#define SHARED_CAPACITY(field, other)                                                              \
    "game.h:1: " field ": its capacity room also serves " other                                    \
    ", which has another count: give each a field of its own"

REFUSES(a_capacity_of_two_counts,
        "struct KS_TYPE(all) A { int n, m, room; int *p KS(count(n), capacity(room)); "
        "int *q KS(count(m), capacity(room)); };",
        SHARED_CAPACITY("A.q", "p"))

REFUSES(a_capacity_of_two_formulas,
        "struct KS_TYPE(all) A { int n, room; int *p KS(count(n + 1), capacity(room)); "
        "int *q KS(count(n + 2), capacity(room)); };",
        SHARED_CAPACITY("A.q", "p"))

REFUSES(a_capacity_that_counts_another_array,
        "struct KS_TYPE(all) A { int n, room; int *p KS(count(n), capacity(room)); "
        "int *q KS(count(2 * room)); };",
        SHARED_CAPACITY("A.p", "q"))

REFUSES_CXX(a_capacity_that_a_base_uses_with_another_count,
            "struct KS_TYPE(all) B { int n, room; int *p KS(count(n), capacity(room)); }; "
            "struct KS_TYPE(all) A : B { int m; int *q KS(count(m), capacity(room)); };",
            SHARED_CAPACITY("A.q", "p"))

Test(SUITE, arrays_of_one_count_may_share_a_capacity)
{
    put_header("game.h",
               "struct KS_TYPE(all) A { int n, room; int *p KS(count(n), capacity(room)); "
               "int *q KS(count(n), capacity(room)); };"
               "struct KS_TYPE(all) B { int n, room; int *p KS(count(n+1), capacity(room)); "
               "int *q KS(count(n + 1), capacity(room)); };");
    ASSERT_RUNS(GENERATE("game.h"));
}

REFUSES(a_misspelt_link,
        "struct N { struct N *next; };\nstruct KS_TYPE(all) A { struct N *p KS(list(nxt)); };",
        "game.h:2: `list(nxt)`: N has no pointer field nxt")

REFUSES(a_link_outside_its_list,
        "struct N { struct N *next; };\nstruct KS_TYPE(all) A { struct N *p KS(list(next)); struct "
        "N n; };",
        "game.h:1: N.next is a pointer of unknown meaning: give N a KS_TYPE if it is an object, or "
        "add KS(count(n)), KS(owned), KS(list(next)), KS(interior), KS(asset) or KS(skip)")

REFUSES(a_const_bitfield, "struct KS_TYPE(all) A { const int n : 2; };",
        "game.h:1: A.n is a const bitfield, which no load can set: drop the const, or add KS(skip)")

REFUSES(
    a_bitfield_with_a_handle,
    "extern const ks_handle h; struct KS_TYPE(all) A { int n : 9 KS(handle(h)); };",
    "game.h:1: A.n is a bitfield, which has no address for a codec, handle or blob: make it whole")

REFUSES(a_missing_codec, "struct KS_TYPE(all) A { int n KS(codec(c)); };",
        "game.h:1: c is not a ks_codec: declare `extern const ks_codec c;` in a header")

REFUSES(a_codec_without_a_stand_in,
        "extern const ks_codec c; struct KS_TYPE(all) A { int n KS(codec(c)); };",
        "game.h:1: the codec c has no stand-in type: add KS(stand_in(Type)) to its declaration")

REFUSES(a_codec_that_stands_in_for_itself,
        "extern const ks_codec c; typedef int T KS(codec(c, T));\nstruct KS_TYPE(all) A { T t; };",
        "game.h:2: A.t is stored as itself, without end: put a struct between")

REFUSES(a_handle_to_a_number,
        "extern const ks_handle h; struct KS_TYPE(all) A { int n KS(handle(h, int)); };",
        "game.h:1: `handle(h, int)` on A.n names no struct")

REFUSES(a_container_without_an_element,
        "extern const ks_container c; struct KS_TYPE(all) A { void *v KS(container(c)); };",
        "game.h:1: `container(c)` on A.v names no element type: write container(c, Element)")

/* Unions */

REFUSES(a_union_with_no_rule, "struct KS_TYPE(all) A { union { int a; float b; } u; };",
        "game.h:1: A.u is a union with no rule: add KS(tag(field)), KS(select(function)), KS(blob) "
        "or KS(skip)")

REFUSES(an_anonymous_union_with_no_rule, "struct KS_TYPE(all) A { union { int a; float b; }; };",
        "game.h:1: A.a is in an anonymous union with no rule: add KS(tag(field)), "
        "KS(select(function)) or KS(skip) after its }")

REFUSES(an_array_of_unions, "struct KS_TYPE(all) A { union { int a; float b; } u[2]; };",
        "game.h:1: A.u holds unions that have no tag: put each in a struct with its tag, or add "
        "KS(blob) or KS(skip)")

REFUSES(a_misspelt_tag,
        "struct KS_TYPE(all) A { int k; union { int a KS(when(0)); } u KS(tag(kind)); };",
        "game.h:1: `tag(kind)` on A.u: A has no integer field kind")

REFUSES(
    a_misspelt_case,
    "enum E { X }; struct KS_TYPE(all) A { enum E k; union { int a KS(when(Y)); } u KS(tag(k)); };",
    "game.h:1: `when(Y)`: there is no constant Y; check its spelling")

REFUSES(an_arm_without_a_case,
        "struct KS_TYPE(all) A { int k; union { int a KS(when(0)), b; } u KS(tag(k)); };",
        "game.h:1: A.u.b is an arm that no value chooses: add KS(when(VALUE)), KS(otherwise) or "
        "KS(skip)")

REFUSES(two_default_arms,
        "struct KS_TYPE(all) A { int k; union { int a KS(otherwise), b KS(otherwise); } u "
        "KS(tag(k)); };",
        "game.h:1: A.u.b and a are both `otherwise`: give one a when()")

REFUSES(an_arm_with_a_count,
        "struct KS_TYPE(all) A { int k; union { int *a KS(when(0), count(k)); } u KS(tag(k)); };",
        "game.h:1: `count(k)` does not fit A.u.a: an arm has no siblings, so put it in a struct "
        "with those that it needs")

REFUSES(an_arm_that_is_a_bitfield,
        "struct KS_TYPE(all) A { int k; union { int a : 1 KS(when(0)); } u KS(tag(k)); };",
        "game.h:1: A.u.a is a bitfield and an arm: put it in a named struct")

REFUSES(
    an_anonymous_arm_that_starts_with_a_bitfield,
    "struct KS_TYPE(all) A { int k; union { struct { int a : 1; } KS(when(0)); } u KS(tag(k)); };",
    "game.h:1: A.u.anonymous is anonymous and starts with a bitfield: give it a name")

REFUSES(
    an_anonymous_arm_that_ends_with_a_bitfield,
    "struct KS_TYPE(all) A { int k; union { struct { int a, b : 1; } KS(when(0)); } u KS(tag(k)); "
    "};",
    "game.h:1: A.u.a is an anonymous struct whose last member has no size: give the struct a name")

REFUSES(a_missing_selector,
        "struct KS_TYPE(all) A { union { int a KS(when(0)); } u KS(select(f)); };",
        "game.h:1: `select(f)` needs a header to declare int f(const struct A *)")

/* C++ */

REFUSES_CXX(a_virtual_base, "struct B { int n; }; struct KS_TYPE() A : virtual B {};",
            "game.h:1: A.B is a virtual base, which has no fixed offset: inherit it plainly, or "
            "make the class transient")

REFUSES_CXX(a_dependent_base,
            "struct C {}; template <class T> struct B : T {};\nstruct KS_TYPE(all) A { B<C> b; };",
            "game.h:1: B<C>.T is a base that depends on a template parameter: make it a member, or "
            "make the class transient")

REFUSES_CXX(a_container_as_a_base,
            "#include <utility>\nstruct KS_TYPE() A : std::pair<int, int> {};",
            "game.h:2: A.std::pair<int, int> is a base that is a container or has a codec: make it "
            "a member, or make the class transient")

REFUSES_CXX(a_shadowed_field, "struct B { int n; }; struct KS_TYPE(all) A : B { int n; };",
            "game.h:1: A has two saved fields called n, from B and A: rename or skip one")

REFUSES_CXX(
    a_reference_member, "struct KS_TYPE(all) A { int &n; };",
    "game.h:1: A.n is a C++ reference, which no load can set: make it a pointer, or add KS(skip)")

REFUSES_CXX(an_enum_that_is_only_declared, "enum class E; struct KS_TYPE(all) A { E e; };",
            "game.h:1: A.e is an enum that these headers only declare: add the header that defines "
            "E to HEADERS")

REFUSES_CXX(a_standard_type_without_an_adapter,
            "#include <bitset>\nstruct KS_TYPE(all) A { std::bitset<8> b; };",
            "game.h:2: A.b has the type std::bitset<8>, which has no adapter: add "
            "KS(blob) or KS(codec(name)); or add KS(skip)")

REFUSES_CXX(a_shared_pointer,
            "#include <memory>\nstruct KS_TYPE(all) A { std::shared_ptr<int> p; };",
            "game.h:2: A.p has the type std::shared_ptr<int>, which has no adapter: use "
            "std::unique_ptr for what it owns, or a plain pointer to a KS_TYPE; or add KS(skip)")

REFUSES_CXX(a_view_without_offering_blob,
            "#include <string_view>\nstruct KS_TYPE(all) A { std::string_view v; };",
            "game.h:2: A.v has the type std::basic_string_view<char>, which has no adapter: use "
            "std::string; or add KS(skip)")

REFUSES_CXX(a_standard_container_without_an_adapter,
            "#include <queue>\nstruct KS_TYPE(all) A { std::queue<int> q; };",
            "game.h:2: A.q has the type std::queue<int>, which has no adapter: add "
            "KS(container(name, Element)); or add KS(skip)")

REFUSES_CXX(an_empty_standard_array,
            "#include <array>\nstruct KS_TYPE(all) A { std::array<int, 0> a; };",
            "game.h:2: A.a is an array of no elements: add KS(skip)")

REFUSES_CXX(a_unique_ptr_to_an_array,
            "#include <memory>\nstruct KS_TYPE(all) A { std::unique_ptr<int[]> p; };",
            "game.h:2: A.p is a unique_ptr to an array or with its own deleter: use std::vector, "
            "or add KS(skip)")
