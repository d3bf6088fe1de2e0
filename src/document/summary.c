#include "document/summary.h"

#include "document/definition.h"
#include "format/metadata.h"

static size_t metadata_index(const ks_document *document, const char *key)
{
    size_t index = 0;
    while (index < document->metadata.count &&
           strcmp(document->metadata.entries[index].key, key) != 0)
        index++;
    return index;
}

static void put_metadata(ks_document *document, size_t index, const char *key, ks_value value)
{
    ks_metadata_entry entry = { ksi_document_keep(document, ksi_text_of(key)), value };
    if (value.kind == KS_KIND_STRING && value.as.string.data) {
        entry.value.as.string.data =
            ksi_document_keep(document, (ksi_text){ value.as.string.data, value.as.string.size });
    }
    if (!ksi_document_ok(document))
        return;
    if (index < document->metadata_entries.count)
        document->metadata_entries.items[index] = entry;
    else
        ksi_document_allocated(document,
                               KSI_PUSH(&document->allocator, &document->metadata_entries, entry));
}

static void publish_metadata(ks_document *document)
{
    document->metadata.entries = document->metadata_entries.items;
    document->metadata.count = document->metadata_entries.count;
}

void ksi_summary_read_metadata(ks_document *document, const ksi_source *source)
{
    ks_metadata stored;
    ksi_metadata_read(&stored, source, &document->allocator, &document->error);
    for (size_t i = 0; i < stored.count; i++)
        put_metadata(document, i, stored.entries[i].key, stored.entries[i].value);
    publish_metadata(document);
    ks_metadata_free(&stored);
}

void ksi_summary_share_metadata(ks_document *document, const ks_metadata *metadata)
{
    document->metadata_entries.count = 0;
    for (size_t i = 0; i < metadata->count; i++) {
        ksi_document_allocated(document, KSI_PUSH(&document->allocator, &document->metadata_entries,
                                                  metadata->entries[i]));
    }
    publish_metadata(document);
}

const ks_metadata *ks_document_metadata(const ks_document *document)
{
    return &document->metadata;
}

/* By writing it alone, so that the rules are in one place. */
static void check_metadata(ks_document *document, size_t index, ks_metadata_entry entry)
{
    if (index == KS_MAX_METADATA_COUNT) {
        ksi_fail(&document->error, KS_ERROR_LIMIT, "the metadata has more than %d entries",
                 KS_MAX_METADATA_COUNT);
        return;
    }
    ksi_out_reset(&document->scratch);
    ksi_metadata_write(&document->scratch, &entry, 1, &document->error);
}

void ks_document_set_metadata(ks_document *document, const char *key, const ks_value *value)
{
    if (!key)
        ksi_fail(&document->error, KS_ERROR_ARGUMENT, "the metadata key is NULL");
    if (!key || !ksi_document_ok(document))
        return;
    size_t index = metadata_index(document, key);
    if (value) {
        check_metadata(document, index, (ks_metadata_entry){ key, *value });
        if (ksi_document_ok(document))
            put_metadata(document, index, key, *value);
    } else if (index < document->metadata_entries.count) {
        ks_metadata_entry *removed = &document->metadata_entries.items[index];
        memmove(removed, removed + 1,
                (--document->metadata_entries.count - index) * sizeof *removed);
    }
    publish_metadata(document);
}

bool ksi_document_add_counter(ks_document *document, ksi_text type_name, uint64_t value)
{
    if (!ksi_document_check_name(document, "a counter", type_name))
        return false;
    size_t count = document->counter_names.keys.count;
    uint32_t number = ksi_index_add(&document->counter_names, type_name);
    if (!ksi_document_allocated(document, number != KSI_NONE))
        return false;
    ksi_counter counter = { document->counter_names.keys.items[number].text.data, value };
    if (number < count)
        ksi_fail(&document->error, KS_ERROR_DUPLICATE, "%s has two counters", counter.type_name);
    else if (value > INT64_MAX)
        ksi_fail(&document->error, KS_ERROR_VALUE, "the counter of %s is too large",
                 counter.type_name);
    else
        ksi_document_allocated(document,
                               KSI_PUSH(&document->allocator, &document->counters, counter));
    document->manifest.counters = document->counters.items;
    document->manifest.counter_count = document->counters.count;
    return ksi_document_ok(document);
}
