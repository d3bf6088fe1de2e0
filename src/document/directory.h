/* Finds entries by outer and name, and lists those inside an outer. A document that is only walked
 * never pays for it. */
#ifndef KSI_DOCUMENT_DIRECTORY_H
#define KSI_DOCUMENT_DIRECTORY_H

#include "document/document.h"

/* Makes the directory if there is none. The rest need it. False on failure, an earlier one too. */
bool ksi_directory_open(ks_document *document);
void ksi_directory_free(ks_document *document);

/* The entry with the outer, base and suffix of `key`, which says by its role whether it is an
 * outside name. KSI_NONE if there is none. */
uint32_t ksi_directory_find(const ks_document *document, const ksi_entry *key);

/* Appends an entry that is not there yet. KSI_NONE on failure. */
uint32_t ksi_directory_add(ks_document *document, ksi_entry entry);

/* An entry's outer and name may change only between these two. Its inners stay with it. */
void ksi_directory_detach(ks_document *document, uint32_t entry);
void ksi_directory_attach(ks_document *document, uint32_t entry);

/* Each gives KSI_NONE after the last. Outside names are in no list. */
uint32_t ksi_directory_first(const ks_document *document, uint32_t outer);
uint32_t ksi_directory_next(const ks_document *document, uint32_t entry);
/* The one after `entry` among all that are within `root`, outers first. */
uint32_t ksi_directory_walk(const ks_document *document, uint32_t root, uint32_t entry);

/* The outer, base and suffix for `name`, which is checked and kept. */
bool ksi_directory_key(ks_document *document, uint32_t outer, ksi_text name, ksi_entry *key);

#endif
