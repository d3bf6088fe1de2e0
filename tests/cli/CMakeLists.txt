if(NOT TARGET keepsake-cli OR NOT KEEPSAKE_BUILD_GENERATOR)
    return()
endif()

# Two releases of one small game, which make the saves that the tests look into.
add_executable(quest quest/quest.cpp)
keepsake_reflect(quest SCHEMA quest HEADERS quest/quest.hpp)
add_executable(quest-patched quest/patched.cpp)
keepsake_reflect(quest-patched SCHEMA patched HEADERS quest/patched.hpp)
target_link_libraries(quest PRIVATE keepsake::keepsake)
target_link_libraries(quest-patched PRIVATE keepsake::keepsake)

file(GLOB sources CONFIGURE_DEPENDS *.c)
keepsake_add_test(test-cli ${sources})
add_dependencies(test-cli keepsake-cli quest quest-patched)
target_compile_definitions(test-cli PRIVATE
    "PROGRAM_FOLDERS=\"$<TARGET_FILE_DIR:keepsake-cli>:$<TARGET_FILE_DIR:quest>\""
    "MANUAL=\"${PROJECT_SOURCE_DIR}/src/cli/keepsake.1\""
    "SAMPLE_FOLDER=\"${PROJECT_SOURCE_DIR}/tests/encodings\"")
if(TARGET keepsake::sqlite)
    target_compile_definitions(test-cli PRIVATE CLI_HAS_SQLITE)
    target_link_libraries(test-cli PRIVATE keepsake::sqlite)
endif()
