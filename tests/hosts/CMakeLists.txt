if(NOT TARGET keepsake-gen)
    return()
endif()

add_library(test-hosts-things STATIC things.c)
target_link_libraries(test-hosts-things PUBLIC keepsake::keepsake)
keepsake_reflect(test-hosts-things SCHEMA things HEADERS things.h)

keepsake_add_test(test-hosts
    adoption.c deltas.c engine.c enumeration.c fixture.c globals.c handles.c hooks.c links.c
    moving.c outside.c plugins.c pools.c run_time.c spawning.c stale.c threads.c)
target_link_libraries(test-hosts PRIVATE test-hosts-things)
keepsake_reflect(test-hosts SCHEMA plugin HEADERS plugin.h IMPORTS things)

# The C samples of the integration guide are compiled as they stand. Those that begin by naming
# game.h make up that header, and the rest one source file.
set(guide ${PROJECT_SOURCE_DIR}/docs/integration.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
file(READ ${guide} rest)
set(header "#pragma once\n")
set(source "")
while(rest MATCHES "\n```c\n([^`]*)```(.*)")
    set(sample "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
    if(sample MATCHES "^/\\* game\\.h")
        string(APPEND header "${sample}")
    else()
        string(APPEND source "${sample}")
    endif()
endwhile()
set(folder ${CMAKE_CURRENT_BINARY_DIR}/guide)
file(CONFIGURE OUTPUT ${folder}/game.h CONTENT "@header@" @ONLY)
file(CONFIGURE OUTPUT ${folder}/samples.c CONTENT "@source@" @ONLY)
add_library(test-hosts-guide OBJECT ${folder}/samples.c)
target_link_libraries(test-hosts-guide PRIVATE keepsake::keepsake)
target_compile_options(test-hosts-guide PRIVATE -Wno-missing-prototypes -Wno-unused-parameter)
set_target_properties(test-hosts-guide PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
keepsake_reflect(test-hosts-guide SCHEMA game HEADERS ${folder}/game.h)
