# The linker sends the library's system calls through system_calls.c.
if(NOT (CMAKE_SYSTEM_NAME STREQUAL "Linux"
        AND TARGET keepsake-gen AND TARGET keepsake::json AND TARGET keepsake::sqlite))
    message(STATUS "Leaving out the sweeps: they need Linux, the generator, JSON and SQLite")
    return()
endif()

add_library(test-sweeps-faults OBJECT faults.c sqlite_calls.c trials.c)
target_include_directories(test-sweeps-faults PRIVATE ..)
target_link_libraries(test-sweeps-faults PUBLIC
    keepsake-internal keepsake::sqlite keepsake::sqlite3 PkgConfig::criterion)

keepsake_add_test(test-sweeps
    call_limits.c cap.c damage.c documents.c draft.c kills.c loads.c manager.c outage.c partitions.c
    power.c samples.c save_limits.c saves.c slots.c stage.c store_damage.c sweep.c system_calls.c
    town.c)
target_link_libraries(test-sweeps PRIVATE
    test-sweeps-faults test-archive-games test-store-support keepsake::json)
if(KEEPSAKE_SANITIZE)
    target_compile_definitions(test-sweeps PRIVATE IS_SANITIZED)
endif()
keepsake_reflect(test-sweeps SCHEMA town HEADERS town.h)
foreach(call close flock fstat64 fsync mkdir openat64 opendir pread64 readdir64 readlinkat renameat
        rmdir stat64 unlink unlinkat write)
    target_link_options(test-sweeps PRIVATE LINKER:--wrap=${call})
endforeach()

# A program of its own, since its game has the names of the archive's.
keepsake_add_test(test-sweeps-profiles
    profiles.c steady_clock.c ../profiles/fixture.c ../profiles/wire.c)
target_link_libraries(test-sweeps-profiles PRIVATE test-sweeps-faults test-profiles-game)
target_link_options(test-sweeps-profiles PRIVATE
    LINKER:--wrap=clock_gettime LINKER:--wrap=nanosleep)
