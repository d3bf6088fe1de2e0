/* Threads on one ks_slots, and processes on one store. */
#define _XOPEN_SOURCE 700
#include "slots/faults.h"

#include "base/threads.h"

#include <sys/wait.h>
#include <unistd.h>

enum {
    PLAYER_COUNT = 3,
    ROUND_COUNT = 12
};

static const char *const players[PLAYER_COUNT] = { "a", "b", "c" };

static bool reads_back(ks_slots *own, const char *entry, int round)
{
    ks_slot_content content;
    ks_slot_outcome own_outcome;
    ks_slot_load_options options = { .entry = entry, .outcome = &own_outcome };
    bool is_right = ks_slot_read(own, "S", &content, &options, NULL) == KS_OK &&
                    own_outcome.damage.status == KS_OK &&
                    memcmp(content.links[0].data, &round, sizeof round) == 0;
    ks_slot_content_free(&content);
    return is_right;
}

/* Each has an entry of its own in one slot, so a flush that undid another's would show. */
static bool play(ks_slots *own, size_t player)
{
    bool is_right = true;
    for (int round = 1; round <= ROUND_COUNT && is_right; round++) {
        const int data[] = { round, (int)player };
        ks_slot_listing list = { 0 };
        is_right =
            ks_slot_write(own, "S", data, sizeof data,
                          &(ks_slot_save_options){ .entry = players[player] }, NULL) == KS_OK &&
            reads_back(own, players[player], round) && ks_slots_list(own, &list, NULL) == KS_OK &&
            list.count == 1;
        ks_slot_listing_free(&list);
    }
    return is_right;
}

static void check_that_no_flush_was_lost(void)
{
    cr_assert_eq(info_of("S")->generation, (uint64_t)PLAYER_COUNT * ROUND_COUNT);
    for (size_t i = 0; i < PLAYER_COUNT; i++)
        cr_assert(reads_back(slots, players[i], ROUND_COUNT));
    MUST(ks_slot_verify(slots, "S", 0, &failure));
}

static void play_on_thread(void *results, uint32_t player)
{
    /* One has slots of its own, which share no lock with the others'. */
    ks_slots *own = player == 0 ? ks_slots_new(store, NULL, NULL) : NULL;
    ((bool *)results)[player] = play(own ? own : slots, player);
    ks_slots_free(own);
}

TEST_ON_EACH_STORE(sharing, threads_lose_no_flush_and_see_no_damage)
{
    bool results[PLAYER_COUNT];
    ksi_threads_run(play_on_thread, results, PLAYER_COUNT);
    cr_assert(results[0] && results[1] && results[2], "store %d", (int)tried_kind);
    check_that_no_flush_was_lost();
}

TEST_ON_STORES(sharing, processes_lose_no_flush_and_see_no_damage, STORE_FOLDER,
               STORE_KIND_COUNT - 1)
{
    pid_t children[PLAYER_COUNT];
    use_store(ks_store_open_memory(NULL, NULL));
    for (size_t i = 0; i < PLAYER_COUNT; i++) {
        children[i] = fork();
        if (children[i] == 0)
            _exit(!play(ks_slots_new(open_store(), NULL, NULL), i));
    }
    for (size_t i = 0; i < PLAYER_COUNT; i++) {
        int status;
        cr_assert(waitpid(children[i], &status, 0) == children[i] && status == 0, "store %d",
                  (int)tried_kind);
    }
    use_store(open_store());
    check_that_no_flush_was_lost();
}
