// A menu of 100 saved games. The save is the durable write of one slot, and the load is the list.
#include "harness/bench.hpp"
#include "harness/process.hpp"

#include <keepsake/slots.h>
#include <keepsake/store.h>
#ifdef BENCH_HAS_SQLITE
#include <keepsake/sqlite.h>
#endif

#include <stdexcept>

namespace
{

constexpr size_t slot_count = 100;
constexpr size_t entry_size = size_t{ 256 } << 10;
constexpr size_t thumbnail_size = size_t{ 32 } << 10;

void require(bool succeeded, const ks_error &error)
{
    if (!succeeded)
        throw std::runtime_error(error.message);
}

void write_slot(ks_slots *slots, size_t number)
{
    const std::string name = "Save " + std::to_string(number);
    const std::string bytes = name + std::string(entry_size - name.size(), '.');
    ks_slot_details details = {};
    details.title = "Chapter 3";
    details.level = level_name;
    details.thumbnail = bytes.data();
    details.thumbnail_size = thumbnail_size;
    ks_slot_save_options options = {};
    options.details = &details;
    ks_error error = {};
    require(ks_slot_write(slots, name.c_str(), bytes.data(), bytes.size(), &options, &error) ==
                KS_OK,
            error);
}

void list_slots(ks_slots *slots)
{
    ks_slot_listing list = {};
    ks_error error = {};
    require(ks_slots_list(slots, &list, &error) == KS_OK, error);
    const size_t count = list.count;
    ks_slot_listing_free(&list);
    if (count != slot_count)
        throw std::runtime_error("the list has " + std::to_string(count) + " slots");
}

template <typename Open> Result measure_store(const Request &request, const char *name, Open open)
{
    const ScratchFile place;
    ks_error error = {};
    const std::unique_ptr<ks_store, void (*)(ks_store *)> store(
        open(place.path.c_str(), nullptr, &error), ks_store_close);
    require(store != nullptr, error);
    const std::unique_ptr<ks_slots, void (*)(ks_slots *)> slots(
        ks_slots_new(store.get(), nullptr, nullptr), ks_slots_free);
    if (!slots)
        throw std::bad_alloc();

    Times writes;
    Times lists;
    for (size_t i = 0; i < slot_count; i++)
        writes.time([&] { write_slot(slots.get(), i); });
    for (uint32_t run = 0; run <= request.run_count; run++)
        lists.time([&] { list_slots(slots.get()); });
    return { "keepsake",
             name,
             request.soldier_count,
             1,
             writes.summary(),
             lists.summary(),
             entry_size + thumbnail_size,
             {},
             0 };
}

Results measure(const Request &request)
{
    Results results;
    for (const Row *row : request.rows) {
        if (row->make_world != make_hosted_world)
            continue;
        results.push_back(measure_store(request, request.workload, ks_store_open_folder));
#ifdef BENCH_HAS_SQLITE
        results.push_back(measure_store(request, "slots-sqlite", ks_store_open_sqlite));
#endif
    }
    return results;
}

const Registered<Workload>
    workload({ "slots", "one slot written (save) and 100 listed (load), in a folder and in SQLite",
               measure });

} // namespace
