if(NOT HEDDLE_MPI)
    return()
endif()
find_package(MPI REQUIRED COMPONENTS C)
add_custom_target(mpi-tests)

# heddle_add_ranks_test(NAME RANKS COMMAND [ARGUMENT...]) runs a command on ranks of this machine.
function(heddle_add_ranks_test name ranks)
    heddle_add_test(${name} ${PROJECT_SOURCE_DIR}/tests/mpi/launch ${ranks} ${ARGN})
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION
                 MPIEXEC=set:${MPIEXEC_EXECUTABLE} HEDDLE_DEVICE=set:heddle)
    set_tests_properties(${name} PROPERTIES LABELS mpi TIMEOUT 120)
endfunction()

# heddle_add_ranks_program(TARGET SOURCE...) builds a program for such a test. No source may be
# named *_test.c, which would also run without a launcher.
function(heddle_add_ranks_program target)
    add_executable(${target} ${ARGN})
    target_link_libraries(${target} PRIVATE heddle-mpi test-support)
    add_dependencies(mpi-tests ${target})
endfunction()

file(GLOB parts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*/ranks.cmake)
foreach(part IN LISTS parts)
    include(${part})
endforeach()
