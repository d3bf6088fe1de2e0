if(NOT TARGET keepsake::gen)
    return()
endif()

add_library(test-codegen-shapes STATIC shapes.c)
target_link_libraries(test-codegen-shapes PUBLIC keepsake-internal)
target_compile_definitions(test-codegen-shapes PUBLIC WITH_SHIELD)
keepsake_reflect(test-codegen-shapes SCHEMA shapes HEADERS shapes.h SOURCES shapes.c)

set(KEEPSAKE_STRUCT_SEED 1 CACHE STRING "Chooses the structs of the random round-trip test")
set(random_files random.generated.h random.c)
list(TRANSFORM random_files PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
add_executable(write-random-structs write_random_structs.c)
target_include_directories(write-random-structs PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_custom_command(OUTPUT ${random_files}
    COMMAND write-random-structs ${KEEPSAKE_STRUCT_SEED} ${random_files}
    DEPENDS write-random-structs
    VERBATIM)

keepsake_add_test(test-codegen-c descriptors.c round_trip.c mod.c random_structs.c ${random_files})
target_include_directories(test-codegen-c PRIVATE .)
target_link_libraries(test-codegen-c PRIVATE test-codegen-shapes)
keepsake_reflect(test-codegen-c SCHEMA mod HEADERS mod.h IMPORTS shapes)
list(GET random_files 0 random_header)
keepsake_reflect(test-codegen-c SCHEMA chance HEADERS ${random_header} DEPENDS ${random_header})

keepsake_add_test(test-codegen-cxx classes.cpp)
target_link_libraries(test-codegen-cxx PRIVATE test-codegen-shapes)
keepsake_reflect(test-codegen-cxx SCHEMA zoo HEADERS classes.hpp)

keepsake_add_test(test-codegen-program
    program.c command_line.c errors.c field_errors.c idle_marks.c projects.c usage.c)
add_dependencies(test-codegen-program keepsake-gen)
target_compile_definitions(test-codegen-program PRIVATE
    _XOPEN_SOURCE=700
    GENERATOR="$<TARGET_FILE:keepsake-gen>"
    CMAKE="${CMAKE_COMMAND}"
    C_COMPILER="${CMAKE_C_COMPILER}"
    CXX_COMPILER="${CMAKE_CXX_COMPILER}"
    PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
