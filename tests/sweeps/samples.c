#define _XOPEN_SOURCE 700

#include "samples.h"

#include "archive/shapes.h"
#include "base/hash.h"

#include <keepsake/json.h>

ks_buffer samples[SAMPLE_COUNT];

static void derive(sample_kind kind, void (*edit)(ks_document *), const ks_encoding *encoding)
{
    const ks_buffer *whole = &samples[SAMPLE_WHOLE];
    ks_document *save = ks_document_open_memory(whole->data, whole->size, NULL);
    edit(save);
    cr_assert_eq(ks_document_write_memory(save, &samples[kind], encoding, NULL), KS_OK, "%s",
                 ks_document_error(save)->message);
    ks_document_free(save);
}

void samples_make(void)
{
    const ks_allocator heap = shapes_heap;
    shapes_heap = (ks_allocator){ 0 };
    ks_world *world = town_new((ks_world_options){ 0 }, settings.has_shapes);
    ks_save_options options = stage_saving();
    options.baseline = ks_baseline_new(world);
    town_play(world, 1);
    MUST(ks_save_memory(world, &samples[SAMPLE_WHOLE], &options, NULL) == KS_OK);
    town_play_on(world);
    MUST(ks_baseline_identity(options.baseline) != 0);
    MUST(ks_save_memory(world, &samples[SAMPLE_DELTA], &options, NULL) == KS_OK);
    ks_world_free(world);
    shapes_heap = heap;

    derive(SAMPLE_OLDER, town_make_older, NULL);
    derive(SAMPLE_MODDED, town_make_modded, NULL);
    derive(SAMPLE_TEXT, town_make_modded, &ks_encoding_text);
    derive(SAMPLE_JSON, town_make_modded, &ks_encoding_json);
    derive(SAMPLE_MESSAGEPACK, town_make_modded, &ks_encoding_messagepack);
}

uint64_t digest_bytes(ks_buffer bytes)
{
    return bytes.size ? ksi_hash(bytes.data, bytes.size, 0) : 0;
}

uint64_t digest_file(void)
{
    return digest_bytes(file_read("save.ks"));
}

uint64_t digest_output(void)
{
    return digest_bytes(stage.output);
}

uint64_t digest_world(ks_world *world)
{
    ks_buffer bytes = { 0 };
    if (world && ks_save_memory(world, &bytes, NULL, NULL) != KS_OK)
        cr_assert_fail("the world cannot be saved: %s", ks_world_error(world)->message);
    const uint64_t digest = digest_bytes(bytes);
    ks_buffer_free(&bytes);
    return digest;
}

static uint64_t load_and_digest(const ks_source *links, size_t count)
{
    ks_world *world = town_new((ks_world_options){ .allocator = shapes_heap }, settings.has_shapes);
    if (ks_load_chain(world, links, count, NULL, NULL) != KS_OK)
        cr_assert_fail("the save does not load: %s", ks_world_error(world)->message);
    const uint64_t digest = digest_world(world);
    ks_world_free(world);
    return digest;
}

/* A sweep meets the same few chains again and again. */
uint64_t digest_chain(const ks_source *links, size_t count)
{
    static struct {
        uint64_t hash;
        uint64_t digest;
    } known[61];
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = ksi_hash(links[i].data, links[i].size, hash);
    const size_t at = hash % (sizeof known / sizeof *known);
    if (known[at].hash != hash) {
        known[at].hash = hash;
        known[at].digest = load_and_digest(links, count);
    }
    return known[at].digest;
}

static uint64_t digest_entry(ks_slots *slots, const char *slot, const char *entry, uint64_t digest)
{
    ks_slot_outcome outcome;
    const ks_slot_load_options options = { .entry = entry, .outcome = &outcome };
    ks_slot_content content;
    MUST(ks_slot_read(slots, slot, &content, &options, NULL) == KS_OK);
    MUST(!outcome.fell_back && outcome.damage.status == KS_OK);
    for (size_t i = 0; i < content.count; i++)
        digest = ksi_hash(content.links[i].data, content.links[i].size, digest);
    ks_slot_content_free(&content);
    return digest;
}

uint64_t digest_slots(void)
{
    ks_slots *slots = ks_slots_new(stage.store, NULL, NULL);
    ks_slot_listing list;
    MUST(ks_slots_list(slots, &list, NULL) == KS_OK);
    uint64_t digest = 0;
    for (size_t i = 0; i < list.count; i++) {
        const ks_slot_info *info = list.items[i];
        MUST(ks_slot_verify(slots, info->name, 0, NULL) == KS_OK);
        digest = ksi_hash(info->name, strlen(info->name), digest + info->generation);
        for (size_t j = 0; j < info->entry_count; j++)
            digest = digest_entry(slots, info->name, info->entries[j].name, digest);
    }
    ks_slot_listing_free(&list);
    ks_slots_free(slots);
    return digest;
}
