/* Applies a game's redirects and migrations to a save. */
#ifndef KSI_DOCUMENT_EVOLUTION_H
#define KSI_DOCUMENT_EVOLUTION_H

#include "base/notes.h"
#include "document/document.h"

#include <keepsake/migration.h>

typedef struct ksi_evolver {
    const ks_evolution *rules;
    uint32_t game_version;
    const ksi_index *structs; /* the program's ks_types by name, old names too */
    ksi_notes *notes;
    ks_error *error;
    ks_report *report; /* counts the migrations and the fallbacks; may be NULL */
} ksi_evolver;

/* Whether the archive has to go through a document. It reads no block. If not, it has refused or
 * noted whatever differs in version, and the archive can be loaded as it is. */
bool ksi_evolution_needed(const ksi_evolver *evolver, const ksi_archive *archive);

/* Brings the document up to the program's versions. Only what a migration edits is decoded. */
void ksi_evolution_apply(const ksi_evolver *evolver, ks_document *document);

/* The part of each that concerns redirects. */
bool ksi_redirects_needed(const ksi_evolver *evolver, const ksi_archive *archive);
void ksi_redirects_apply(const ksi_evolver *evolver, ks_document *document);

#endif
