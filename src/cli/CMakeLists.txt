# The heddle command, and heddle-solve, which alone loads the sparse library.
file(GLOB shared CONFIGURE_DEPENDS cli.c common/*.c)
file(GLOB solving CONFIGURE_DEPENDS solve/*.c)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${shared} ${solving})

add_library(heddle-cli STATIC ${shared})
target_link_libraries(heddle-cli PUBLIC heddle-support heddle heddle-base OpenCL yajl m)

list(FILTER solving EXCLUDE REGEX "/(alone|ranks)\\.c$")
add_library(heddle-solving OBJECT ${solving})
add_executable(heddle-solve solve/alone.c)
target_link_libraries(heddle-solve PRIVATE heddle-solving heddle-cli heddle-sparse)

add_executable(heddle-command ${sources})
set_target_properties(heddle-command PROPERTIES OUTPUT_NAME heddle)
target_compile_definitions(heddle-command PRIVATE XXH_INLINE_ALL HD_MPI=$<BOOL:${HEDDLE_MPI}>)
target_link_libraries(heddle-command PRIVATE heddle-cli)

set_target_properties(heddle-command heddle-solve PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS heddle-command heddle-solve RUNTIME DESTINATION bin)
install(FILES heddle.bash DESTINATION share/bash-completion/completions RENAME heddle)

if(HEDDLE_MPI)
    add_executable(heddle-solve-mpi solve/ranks.c)
    target_link_libraries(heddle-solve-mpi PRIVATE heddle-solving heddle-cli heddle-mpi)
    set_target_properties(heddle-solve-mpi PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
    install(TARGETS heddle-solve-mpi RUNTIME DESTINATION bin)
endif()

set(page ${PROJECT_BINARY_DIR}/share/man/man1/heddle.1)
add_custom_command(OUTPUT ${page} DEPENDS heddle-command heddle-solve heddle.1.in man_page.cmake
    COMMAND ${CMAKE_COMMAND} -D HEDDLE=$<TARGET_FILE:heddle-command> -D VERSION=${PROJECT_VERSION}
            -D OUTPUT=${page} -P ${CMAKE_CURRENT_SOURCE_DIR}/man_page.cmake VERBATIM)
add_custom_target(man-page ALL DEPENDS ${page})
install(FILES ${page} DESTINATION share/man/man1)
