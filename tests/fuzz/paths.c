/* The target for the small languages in the arguments of calls: paths, members, spellings of types,
 * and single values. Each line of the input is a letter and up to three words, parted by tabs. The
 * calls go to a world and to a document of it, and both must be sound afterwards. */
#include "base/bytes.h"
#include "document/encodings/print.h"
#include "shapes.ks.h"
#include "targets.h"
#include "trial.h"
#include "venue.h"
#include "verdict.h"

enum {
    MOST_LINES = 8,
    WORD_COUNT = 3
};

typedef struct call {
    ks_world *world;
    ks_document *document;
    char *words[WORD_COUNT]; /* each an allocation of its own; the first is a path or a type */
    ksi_text rest;           /* the last, with any NULs */
    void *object;            /* at that path */
    ks_item item;
} call;

static ks_value value_of(const char *word)
{
    char *end = NULL;
    long long number = strtoll(word, &end, 0);
    if (*word && !*end)
        return ks_integer(number);
    return strcmp(word, "true") == 0 ? ks_boolean(true) : ks_string(*word ? word : NULL);
}

/* A path has one spelling. */
static bool find(const call *c)
{
    size_t size = strlen(c->words[0]) + 1;
    char *path = malloc(size);
    REQUIRE(path, "");
    REQUIRE(!c->object || (ks_object_path(c->world, c->object, path, size) == size - 1 &&
                           strcmp(path, c->words[0]) == 0),
            c->words[0]);
    REQUIRE(c->item == KS_NO_ITEM ||
                (ks_document_path(c->document, c->item, path, size) == size - 1 &&
                 strcmp(path, c->words[0]) == 0),
            c->words[0]);
    free(path);
    return c->object != NULL;
}

/* Whatever can be named can be found by its path. */
static bool spawn(const call *c)
{
    char path[4 * KS_MAX_NAME_SIZE];
    void *object = ks_spawn(c->world, KS_TYPE_OF(Mark), c->object, c->words[1]);
    if (object && ks_object_path(c->world, object, path, sizeof path) < sizeof path)
        REQUIRE(ks_find(c->world, path) == object, path);
    ks_item item =
        ks_document_add(c->document, *c->words[2] ? c->words[2] : NULL, c->item, c->words[1]);
    if (item != KS_NO_ITEM && ks_document_path(c->document, item, path, sizeof path) < sizeof path)
        REQUIRE(ks_document_find(c->document, path) == item, path);
    return object != NULL;
}

static bool move(const call *c)
{
    ks_document_move(c->document, c->item, ks_document_find(c->document, c->words[1]), c->words[2]);
    return ks_move(c->world, c->object, ks_find(c->world, c->words[1]), c->words[2]) == KS_OK;
}

static bool get(const call *c)
{
    ks_value value;
    if (ks_document_has(c->document, c->item, c->words[1]))
        REQUIRE(ks_document_type_of(c->document, c->item, c->words[1]) ||
                    ks_document_role(c->document, c->item) > KS_ROLE_PLACED,
                c->words[1]);
    ks_document_get(c->document, c->item, c->words[1]);
    return ks_get(c->world, c->object, c->words[1], &value) == KS_OK;
}

static bool set(const call *c)
{
    ks_document_set(c->document, c->item, c->words[1], value_of(c->words[2]));
    return ks_set(c->world, c->object, c->words[1], value_of(c->words[2])) == KS_OK;
}

static ks_status give_property(void *context, ks_property *property)
{
    ks_property *left = context;
    *property = *left;
    left->name = NULL;
    return KS_OK;
}

static bool load_property(const call *c)
{
    const ks_property_stream stream = { &(ks_property){ c->words[1], value_of(c->words[2]) },
                                        .read = give_property };
    const ks_property_options options = { .limits = TRIAL_LIMITS };
    return ks_load_properties(c->world, c->object, &stream, &options, NULL) == KS_OK;
}

static bool point_softly(const call *c)
{
    Compass *compass = ks_find(c->world, "Root.Compass");
    if (ks_object_type(c->world, compass) != ks_world_type(c->world, "Compass") ||
        ks_soft_set_path(c->world, &compass->soft, c->words[0]) != KS_OK)
        return false;
    REQUIRE(ks_soft_get(c->world, &compass->soft, NULL) == c->object, c->words[0]);
    return true;
}

static bool stream_partition(const call *c)
{
    if (c->object && ks_partition_unload(c->world, c->object, NULL, NULL) != KS_OK)
        return false;
    ks_partition_state_of(c->world, c->words[1]);
    return ks_partition_load(c->world, c->words[1], NULL, NULL) == KS_OK &&
           ks_partition_drop(c->world, c->words[2]) == KS_OK;
}

static bool redirect(const call *c)
{
    const ks_load_options options = { .allow_loss = true,
                                      .evolution.redirects =
                                          &(ks_redirect){ c->words[0], c->words[1], 0 },
                                      .evolution.redirect_count = 1,
                                      .limits = TRIAL_LIMITS };
    return ks_load_document(c->world, c->document, &options, NULL) == KS_OK;
}

static void edit_document(const call *c, char letter)
{
    ks_document *document = c->document;
    char *const *words = c->words;
    if (letter >= '0' && letter <= '2')
        ks_document_decode(document, c->item, words[1], trial_decoders[letter - '0'], c->rest.data,
                           c->rest.size);
    else if (letter == 'a')
        ks_document_add_field(document, words[0], words[1], words[2]);
    else if (letter == 'c')
        ks_document_copy(document, c->item, words[1], c->item, words[2]);
    else if (letter == 'n')
        ks_document_rename_field(document, words[0], words[1], words[2]);
    else if (letter == 'o')
        ks_document_retype(document, c->item, words[1]);
    else if (letter == 't')
        ks_document_retype_field(document, words[0], words[1], words[2]);
    else if (letter == 'u')
        ks_document_unset(document, c->item, words[1]);
    else if (letter == 'x')
        ks_document_remove(document, c->item, ks_document_find(document, words[1]));
    else
        ksi_set_typed(document, c->item, ksi_text_of(words[1]), c->rest);
}

static bool dispatch(const call *c, char letter)
{
    static const char letters[] = "FNMGSLWPR";
    static bool (*const verbs[])(const call *) = {
        find, spawn, move, get, set, load_property, point_softly, stream_partition, redirect
    };
    const char *known = letter ? strchr(letters, letter) : NULL;
    if (known)
        return verbs[known - letters](c);
    edit_document(c, letter);
    return true;
}

static ksi_text take_until(ksi_text *text, char divider)
{
    const char *end = text->size ? memchr(text->data, divider, text->size) : NULL;
    const ksi_text part = { text->data, end ? (size_t)(end - text->data) : text->size };
    *text = end ? (ksi_text){ end + 1, text->size - part.size - 1 } : (ksi_text){ "", 0 };
    return part;
}

static bool run_line(ks_world *world, ks_document *document, ksi_text line)
{
    call c = { .world = world, .document = document };
    ksi_text verb = take_until(&line, '\t');
    for (size_t i = 0; i < WORD_COUNT; i++) {
        c.rest = i + 1 < WORD_COUNT ? take_until(&line, '\t') : line;
        c.words[i] = malloc(c.rest.size + 1);
        REQUIRE(c.words[i], "");
        ksi_text_copy(c.words[i], c.rest);
    }
    c.object = ks_find(world, c.words[0]);
    c.item = ks_document_find(document, c.words[0]);
    bool is_done = dispatch(&c, (char)(verb.size ? verb.data[0] : 'F'));
    if (ks_document_error(document)->status != KS_OK) {
        trial_check_error(ks_document_error(document));
        ks_document_clear_error(document);
        is_done = false;
    }
    for (size_t i = 0; i < WORD_COUNT; i++)
        free(c.words[i]);
    return is_done;
}

bool paths_run(const uint8_t *data, size_t size, unsigned mode)
{
    venue v;
    venue_open(&v, mode & TRIAL_OWN_OBJECTS);
    venue_populate(&v, "Root", 1);
    ks_document *document =
        ks_save_document(v.world, &(ks_save_options){ .limits = TRIAL_LIMITS }, NULL);
    REQUIRE(document, ks_world_error(v.world)->message);
    /* Setting the string that this points into frees it, as the game's own assignment would. */
    ((Finger *)ks_find(v.world, "Root.Finger"))->letter = NULL;
    ksi_text script = { (const char *)data, size };
    size_t done_count = 0;
    size_t line_count = 0;
    for (; script.size > 0 && line_count < MOST_LINES; line_count++)
        done_count += run_line(v.world, document, take_until(&script, '\n'));

    trial_check_world(v.world);
    const ks_load_options options = { .allow_loss = true, .limits = TRIAL_LIMITS };
    if (done_count > 0 && (mode & TRIAL_STREAM))
        trial_check_document(document, mode);
    else if (done_count > 0 && ks_load_document(v.world, document, &options, NULL) == KS_OK)
        trial_check_world(v.world);
    ks_document_free(document);
    venue_close(&v);
    return done_count == line_count;
}

void paths_sow(const ks_encoding *unused, seed_sink sink)
{
    static const char *const scripts[] = {
        "F\tRoot.Stock\nF\ttickets.1\nN\tRoot\ta.b\\c007\tMark\nF\tRoot.a\\.b\\\\c007",
        "M\tRoot.Shelf\tMap\tRack12\nW\tMap.Rack12\nW\tFar.Away",
        "G\tRoot.Stock\tparcels[1].content.number\nG\tRoot.Shed\tlabels[0]\nG\tscore\tvalue",
        "S\tRoot.Numbers\ttemper\tCALM\nS\tRoot.Numbers\tvotes[1]\ttrue\nS\tRoot.Stock\tcode\toak",
        "L\tRoot.Stock\tkeys[2]\t-7\nL\tRoot.Finger\tnumber.member\tkeys[1]",
        "L\tRoot.Compass\tanything\t@tunes/reel.ogg\nL\tRoot.Shelf\tmarks\t3",
        "P\tRoot.Stock\tRoot.Stock\tMap.Cave",
        "R\tRoot.Vault\tMap.Safe",
        "0\tRoot.Finger\tbead\t{object=Root.Stock;member=\"ring[1]\";}",
        "0\tRoot.Numbers\t\tknacks=SWIMS|8;f32=0.5f;recent=[1, 0x1F];flag=yes; # by hand",
        "1\tRoot.Vault\tbadges\t\x91\x82\xA4rank\x05\xA5motto\xA2hi",
        "2\tRoot.Shed\t\t{\"neighbours\": [[\"a\", \"Root.Shed\"]], \"sizes\": [1e3,],}",
        "a\tMark\textra\tmap<string,list<array<ref<Mark>,2>>>\n=\tRoot\textra\t{}",
        "t\tNumbers\tswitches\tlist<bool>\nt\tStock\twidth\tf32",
        "n\tStock\tkeys\tlocks\nc\tRoot.Stock\tlist\tring\nu\tRoot.Stock\twidth",
        "o\tRoot.Disc\tMark\nx\tRoot.Packet\tRoot\n=\tRoot.Stock\tname\tplain words",
    };
    (void)unused;
    for (size_t i = 0; i < KSI_COUNT_OF(scripts); i++)
        sink.take(sink.context, (const uint8_t *)scripts[i], strlen(scripts[i]));
}
