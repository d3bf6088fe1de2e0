/* The many things that a pointer can mean. */
#include "codegen/describe.h"
#include "codegen/text.h"

static bool is_void(CXType type)
{
    return clang_getCanonicalType(type).kind == CXType_Void;
}

static bool is_record_type(CXType type)
{
    return clang_getCanonicalType(type).kind == CXType_Record;
}

static CXCursor declaration_of(CXType type)
{
    return clang_getTypeDeclaration(clang_getCanonicalType(type));
}

static bool is_object_type(gen_run *run, CXType type)
{
    return is_record_type(type) && gen_is_object(run, declaration_of(type));
}

/* Takes the site's own `owned`, or else that of the array around it. */
static uint32_t take_ownership(const gen_site *site)
{
    if (gen_take(&site->words, GEN_OWNED))
        return KS_TYPE_OWNED;
    if (!site->outer_owned)
        return 0;
    site->outer_owned->used = true;
    return KS_TYPE_OWNED;
}

gen_type *gen_reference_target(gen_run *run, const gen_site *target)
{
    if (!is_record_type(target->type))
        return NULL;
    CXCursor declaration = declaration_of(target->type);
    CXCursor definition = clang_getCursorDefinition(declaration);
    if (!clang_Cursor_isNull(definition))
        return gen_record_of(run, definition, target->lvalue);
    const gen_entry *import = gen_import_of(run, declaration);
    if (import)
        return gen_imported_type(run, import);
    if (!target->is_skipped)
        gen_ask_to_complete(run, target->type);
    return gen_new_fault(run, target,
                         "points to %s, which these headers only declare: add the header that "
                         "defines it to HEADERS, or add KS(asset) or KS(skip)",
                         gen_type_text(run, target->type));
}

static gen_type *describe_reference(gen_run *run, const gen_site *site, gen_site target)
{
    const gen_word *word = gen_take(&site->words, GEN_REFERENCE);
    if (word && word->arguments.count) {
        target = gen_argument_site(run, site, word, 0);
        if (!is_record_type(target.type))
            gen_error(run, word->origin.place, "`%s` on %s names no struct", word->text,
                      site->label);
    }
    gen_type *type = gen_new_type(run, site, KS_KIND_REFERENCE);
    type->element = gen_reference_target(run, &target);
    return type;
}

gen_type *gen_describe_soft_reference(gen_run *run, const gen_site *site)
{
    gen_type *type = gen_new_type(run, site, KS_KIND_REFERENCE);
    type->address = "&ks_type_soft_ref";
    type->is_soft = true;
    return type;
}

static gen_type *describe_asset(gen_run *run, const gen_site *site, const gen_site *target)
{
    gen_type *type = gen_new_type(run, site, KS_KIND_REFERENCE);
    if (is_object_type(run, target->type)) {
        type->element = gen_reference_target(run, target);
        type->flags = KS_TYPE_ASSET;
    } else if (!is_void(target->type)) {
        type->element = gen_new_type(run, target, KS_KIND_OPAQUE);
        type->element->name = is_record_type(target->type)
                                  ? gen_declared_name(run, declaration_of(target->type))
                                  : gen_signature(run, target->type);
    }
    return type;
}

static gen_type *describe_interior(gen_run *run, const gen_site *site, gen_site target)
{
    gen_type *type = gen_new_type(run, site, KS_KIND_INTERIOR);
    target.words.of[GEN_INTERIOR] = NULL;
    target.outer_owned = NULL;
    if (!is_void(target.type))
        type->element = gen_describe(run, target);
    return type;
}

static gen_type *describe_symbol(gen_run *run, const gen_site *site, const gen_site *target)
{
    gen_type *type = gen_new_type(run, site, KS_KIND_SYMBOL);
    type->name = gen_signature(run, target->type);
    type->flags = gen_is_function_type(target->type) ? KS_TYPE_FUNCTION : 0;
    type->needs_table = !gen_take(&site->words, GEN_SYMBOL) && !type->flags;

    type->signature = ksi_index_get(&run->model->signatures, ksi_text_of(type->name));
    if (!type->signature) {
        type->signature = GEN_NEW(run, gen_signature_use);
        type->signature->pointee = target->lvalue;
        if (!site->is_skipped)
            ksi_index_put(&run->model->signatures, ksi_text_of(type->name), type->signature);
    }
    type->signature->takes_mutable |= !gen_is_const_type(target->type) && !site->is_skipped;
    return type;
}

static gen_type *describe_string(gen_run *run, const gen_site *site)
{
    gen_type *type = gen_new_type(run, site, KS_KIND_STRING);
    type->flags = take_ownership(site);
    type->address = type->flags ? "&ks_type_owned_string" : "&ks_type_string";
    return type;
}

static gen_type *describe_list(gen_run *run, const gen_site *site, gen_site element)
{
    gen_word *blob = gen_take(&site->words, GEN_BLOB);
    gen_take(&site->words, GEN_CAPACITY);
    if (is_void(element.type) && !blob)
        return gen_new_fault(run, site, "counts elements of unknown type: add KS(blob)");
    gen_type *type = gen_new_type(run, site, KS_KIND_LIST);
    type->flags = take_ownership(site);
    if (blob)
        element.words.of[GEN_BLOB] = blob;
    type->element = is_void(element.type) ? gen_byte_type(run) : gen_describe(run, element);
    return type;
}

/* A POINTER, or a CHAIN whose links gen_link finds. */
static gen_type *describe_owner(gen_run *run, const gen_site *site, gen_site target,
                                const gen_word *chain_word)
{
    gen_type *type = gen_new_type(run, site, chain_word ? KS_KIND_CHAIN : KS_KIND_POINTER);
    type->flags = take_ownership(site);
    target.words.of[GEN_LIST] = target.words.of[GEN_RING] = NULL;
    type->element = gen_describe(run, target);
    type->element->is_pointee = true;
    if (chain_word) {
        type->flags |= chain_word->id == GEN_RING ? KS_TYPE_RING : 0;
        type->chain_word = chain_word;
        GEN_PUSH(run, &run->model->chains, type);
    }
    return type;
}

static gen_type *describe_chain(gen_run *run, const gen_site *site, gen_site target)
{
    const gen_word *word = gen_take(&site->words, site->words.of[GEN_LIST] ? GEN_LIST : GEN_RING);
    if (is_object_type(run, target.type) && !site->words.of[GEN_OWNED] && !site->outer_owned)
        return gen_new_fault(run, site,
                             "would save copies of objects: remove the word, so that the links are "
                             "references, or make the nodes KS_TYPE(value) if they are none");
    return describe_owner(run, site, target, word);
}

/* Offers only the words that would fit this target, in this place. */
static gen_type *describe_unknown(gen_run *run, const gen_site *site, CXType target)
{
    const char *problem = site->depth ? "holds pointers" : "is a pointer";
    if (!is_record_type(target) || gen_is_standard(run, target) ||
        gen_is_soft_reference(run, target))
        return gen_new_fault(run, site, "%s of unknown meaning: add %s, KS(interior) or KS(skip)",
                             problem, site->depth ? "KS(each(owned))" : "KS(count(n)), KS(owned)");
    const char *name = gen_type_text(run, target);
    if (gen_is_system_internal(run, gen_definition(target)))
        return gen_new_fault(
            run, site, "%s to the system's type %s: add KS(asset), KS(codec(name)) or KS(skip)",
            problem, name);
    return gen_new_fault(
        run, site,
        "%s of unknown meaning: give %s a KS_TYPE if it is an object, or add %s, "
        "KS(interior), KS(asset) or KS(skip)",
        problem, name, site->depth ? "KS(each(owned))" : "KS(count(n)), KS(owned), KS(list(next))");
}

static gen_type *describe_unmarked(gen_run *run, const gen_site *site, const gen_site *target)
{
    bool is_record = is_record_type(target->type);
    bool is_incomplete = is_record && clang_Cursor_isNull(gen_definition(target->type));
    if (gen_is_char_type(target->type))
        return describe_string(run, site);
    if (is_void(target->type))
        return gen_new_fault(run, site,
                             "is a void pointer: add KS(reference), KS(asset), KS(interior), "
                             "KS(count(n), blob) or KS(skip)");
    if (site->words.of[GEN_OWNED])
        return describe_owner(run, site, *target, NULL);
    if (is_object_type(run, target->type) || (is_incomplete && !gen_is_standard(run, target->type)))
        return describe_reference(run, site, *target);
    if (is_record && site->outer_owned)
        return describe_owner(run, site, *target, NULL);
    if (is_record && gen_is_const_type(target->type))
        return describe_symbol(run, site, target);
    return describe_unknown(run, site, target->type);
}

gen_type *gen_describe_pointer(gen_run *run, const gen_site *site)
{
    const gen_words *words = &site->words;
    gen_site target =
        gen_element_site(site, gen_element_of(site->type), gen_format(run, "(*%s)", site->lvalue));
    if (gen_is_function_type(target.type))
        return describe_symbol(run, site, &target);
    if (gen_take(words, GEN_COUNT))
        return describe_list(run, site, target);
    if (words->of[GEN_BLOB])
        return gen_new_fault(run, site, "is a blob of unknown size: add KS(count(n))");
    if (words->of[GEN_REFERENCE])
        return describe_reference(run, site, target);
    if (gen_take(words, GEN_ASSET))
        return describe_asset(run, site, &target);
    if (gen_take(words, GEN_INTERIOR))
        return describe_interior(run, site, target);
    if (words->of[GEN_SYMBOL] && !is_void(target.type))
        return describe_symbol(run, site, &target);
    if ((words->of[GEN_LIST] || words->of[GEN_RING]) && is_record_type(target.type))
        return describe_chain(run, site, target);
    return describe_unmarked(run, site, &target);
}
