# Saves as a release wrote them, which every later one must read to the same values.

if(NOT TARGET keepsake::json OR NOT TARGET keepsake::sqlite)
    return()
endif()

add_library(golden-game STATIC blob_folder.c game.c)
target_include_directories(golden-game PUBLIC ..)
target_link_libraries(golden-game PUBLIC keepsake::json keepsake::sqlite)
keepsake_reflect(golden-game SCHEMA golden HEADERS game.h)
keepsake_reflect(golden-game SCHEMA camp HEADERS camp.h)
keepsake_reflect(golden-game SCHEMA old_camp HEADERS old_camp.h)

add_executable(golden-write write.c write_features.c write_menu.c write_stores.c)
target_link_libraries(golden-write PRIVATE golden-game)

add_executable(test-golden exports.c features.c files.c menu.c stores.c values.c)
target_link_libraries(test-golden PRIVATE golden-game test-support PkgConfig::criterion)

# Reads the files that the command which follows `name` puts in an empty folder.
function(add_golden_test name)
    add_test(NAME golden/${name}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/read.sh $<TARGET_FILE:test-golden> ${ARGN})
    set_tests_properties(golden/${name} PROPERTIES LABELS golden FAIL_REGULAR_EXPRESSION
        "Tested: 0 ;ERROR: [A-Za-z]+Sanitizer;: runtime error: ;crashed during its setup")
endfunction()

add_golden_test(format_1_has_its_values
    ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/format-1 .)
add_golden_test(files_that_are_written_now_have_the_same $<TARGET_FILE:golden-write>)
