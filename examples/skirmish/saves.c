#include "saves.h"
#include "campaign.h"
#include "skirmish.ks.h"
#include "words.h"

#include <stdio.h>
#include <string.h>

#define SETTINGS_SLOT "settings"
#define PROFILE_SLOT "profile"

enum {
    TICKS_PER_SECOND = 10
};

static bool allow_in_battle(void *context, ks_activity activity)
{
    const Game *game = context;
    return activity == KS_ACTIVITY_LOADING || game->sortie;
}

static void describe(void *context, ks_slot_details *details)
{
    const Sortie *sortie = ((const Game *)context)->sortie;
    details->level = sortie->mission;
    details->play_seconds = (double)sortie->battle->tick / TICKS_PER_SECOND;
}

/* A load may spawn or destroy any object, so pointers from outside the world are found again. */
static Sortie *find_sortie(ks_world *world)
{
    Sortie *sortie = ks_next(world, NULL, KS_TYPE_OF(Sortie));
    if (!sortie || !sortie->battle || !sortie->army || !sortie->army->enemy)
        return NULL;
    sortie->mission[sizeof sortie->mission - 1] = '\0';
    return sortie;
}

static void tell_of_save(void *context, const ks_event *event)
{
    Game *game = context;
    const ks_manager_report *report = event->report;
    if (event->kind != KS_EVENT_END || event->activity != KS_ACTIVITY_SAVING)
        return;
    if (report->error.status != KS_OK) {
        printf("Could not save: %s\n", report->error.message);
        game->has_failed = true;
    } else if (report->details.level) {
        fputs("Saved ", stdout);
        words_print(report->slot);
        puts(".");
    }
}

static void tell_of_damage(const ks_manager_report *report)
{
    if (report->outcome.fell_back)
        printf("The newest save is damaged, so this is an earlier one: %s\n",
               report->outcome.damage.message);
}

static void finish_load(void *context, const ks_manager_report *report)
{
    Game *game = context;
    game->sortie = find_sortie(game->battle.world);
    if (report->error.status != KS_OK) {
        printf("Could not load: %s\n", report->error.message);
        return;
    }
    tell_of_damage(report);
    fputs("Loaded ", stdout);
    words_print(report->slot);
    puts(game->sortie ? "." : ", which holds no battle.");
}

static bool open_domain(Game *game, Domain *domain, ks_manager_options options)
{
    domain->world = ks_world_new(&skirmish_schema, NULL);
    domain->manager = ks_manager_new(domain->world, game->slots, &options);
    return domain->manager && ks_manager_listen(domain->manager, tell_of_save, game) == KS_OK;
}

/* Such a manager saves when ks_manager_autosave says that something has changed. */
static bool open_data(Game *game, Domain *domain, const char *slot)
{
    return open_domain(game, domain, (ks_manager_options){ .data = true, .autosave_slot = slot });
}

static void load_data(Domain *domain, const char *slot)
{
    ks_status status = ks_manager_load(domain->manager, slot, NULL);
    if (status == KS_OK)
        status = ks_manager_wait(domain->manager);
    if (status == KS_OK)
        tell_of_damage(ks_manager_last_report(domain->manager));
    else if (status != KS_ERROR_NOT_FOUND)
        printf("Could not load the %s, %s: %s\n", slot,
               status == KS_ERROR_CORRUPT ? "so the defaults stand"
                                          : "so changes will not be saved",
               ks_world_error(domain->world)->message);
}

bool saves_open(Game *game, const char *folder)
{
    ks_error error;
    *game = (Game){ .store = folder ? ks_store_open_folder(folder, NULL, &error)
                                    : ks_store_open_default("skirmish", NULL, &error) };
    if (game->store)
        game->slots = ks_slots_new(game->store, NULL, &error);
    const ks_manager_options battle = { .context = game,
                                        .allow = allow_in_battle,
                                        .describe = describe };
    if (game->slots && open_domain(game, &game->battle, battle) &&
        open_data(game, &game->local, SETTINGS_SLOT) &&
        open_data(game, &game->profile, PROFILE_SLOT) && campaigns_place(game->profile.world))
        game->settings = settings_place(game->local.world);
    if (!game->settings) {
        fprintf(stderr, "skirmish: %s\n", game->slots ? "out of memory" : error.message);
        return false;
    }
    load_data(&game->local, SETTINGS_SLOT);
    load_data(&game->profile, PROFILE_SLOT);
    return true;
}

void saves_close(Game *game)
{
    Domain *const domains[] = { &game->battle, &game->local, &game->profile };
    for (size_t i = 0; i < sizeof domains / sizeof *domains; i++) {
        ks_manager_free(domains[i]->manager);
        ks_world_free(domains[i]->world);
    }
    ks_slots_free(game->slots);
    ks_store_close(game->store);
}

void saves_settle(Game *game)
{
    ks_manager_wait(game->battle.manager);
    ks_manager_wait(game->local.manager);
    ks_manager_wait(game->profile.manager);
}

static bool is_games_own(const char *slot)
{
    return strcmp(slot, SETTINGS_SLOT) == 0 || strcmp(slot, PROFILE_SLOT) == 0;
}

static bool is_players(const char *slot)
{
    bool is_reserved = is_games_own(slot);
    if (is_reserved)
        puts("The game keeps its own data under that name.");
    else if (!*slot)
        puts("Give the name of a save.");
    return *slot && !is_reserved;
}

void saves_save(Game *game, const char *slot)
{
    if (is_players(slot) && ks_manager_save(game->battle.manager, slot, NULL) != KS_OK)
        puts(ks_world_error(game->battle.world)->message);
}

void saves_load(Game *game, const char *slot)
{
    const ks_request request = { .done = finish_load, .context = game };
    if (is_players(slot) && ks_manager_load(game->battle.manager, slot, &request) != KS_OK)
        puts(ks_world_error(game->battle.world)->message);
}

void saves_delete(Game *game, const char *slot)
{
    ks_error error;
    if (is_players(slot))
        puts(ks_slot_delete(game->slots, slot, &error) == KS_OK ? "Deleted." : error.message);
}

static void print_slot(const char *before, const ks_slot_info *slot)
{
    int seconds = slot->details.play_seconds < 1e9 ? (int)slot->details.play_seconds : 0;
    fputs(before, stdout);
    words_print(slot->name);
    fputs(": ", stdout);
    words_print(slot->status == KS_OK ? slot->details.level : ks_status_text(slot->status));
    printf(", %d:%02d\n", seconds / 60, seconds % 60);
}

/* Newest first. Returns how many it printed. */
static size_t print_slots(Game *game, const char *before, size_t most_count)
{
    ks_slot_listing list;
    ks_error error;
    size_t count = 0;
    if (ks_slots_list(game->slots, &list, &error) != KS_OK)
        printf("Could not list the saves: %s\n", error.message);
    for (size_t i = 0; i < list.count && count < most_count; i++) {
        /* A slot that is beyond repair has no kind. */
        if (list.items[i]->kind != KS_SLOT_DATA && !is_games_own(list.items[i]->name)) {
            print_slot(before, list.items[i]);
            count++;
        }
    }
    ks_slot_listing_free(&list);
    return count;
}

void saves_print(Game *game)
{
    if (print_slots(game, "  ", SIZE_MAX) == 0)
        puts("There are no saves.");
}

void saves_print_last(Game *game)
{
    print_slots(game, "Type continue for ", 1);
}
