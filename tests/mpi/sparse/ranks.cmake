set(here ${CMAKE_CURRENT_LIST_DIR})
add_library(test-sparse-ranks OBJECT ${here}/system.c)
target_link_libraries(test-sparse-ranks PRIVATE heddle-mpi)

foreach(name products solves failures)
    heddle_add_ranks_program(mpi_sparse_${name} ${here}/${name}.c)
    target_link_libraries(mpi_sparse_${name} PRIVATE test-sparse-ranks)
    set_target_properties(mpi_sparse_${name} PROPERTIES ENABLE_EXPORTS ON)
    heddle_add_ranks_test(mpi/sparse/${name} 4 $<TARGET_FILE:mpi_sparse_${name}>)
endforeach()

# It calls what both libraries hide.
add_executable(mpi_sparse_indices ${here}/indices.c $<TARGET_OBJECTS:test-sparse-ranks>
               ${PROJECT_SOURCE_DIR}/src/mpi/sparse/team.c ${PROJECT_SOURCE_DIR}/src/mpi/communicator.c
               ${PROJECT_SOURCE_DIR}/src/mpi/machine.c)
target_link_libraries(mpi_sparse_indices PRIVATE heddle-sparse-internals heddle-mpi test-support)
add_dependencies(mpi-tests mpi_sparse_indices)
heddle_add_ranks_test(mpi/sparse/indices 4 $<TARGET_FILE:mpi_sparse_indices>)

heddle_add_test(mpi/sparse/command /usr/bin/python3 -B ${here}/command.py ${PROJECT_BINARY_DIR}
                $<BOOL:${HEDDLE_METIS}>)
set_property(TEST mpi/sparse/command APPEND PROPERTY ENVIRONMENT_MODIFICATION
             MPIEXEC=set:${MPIEXEC_EXECUTABLE} LSAN_OPTIONS=set:detect_leaks=0)
set_tests_properties(mpi/sparse/command PROPERTIES LABELS mpi)

# This only lets the linters see the example, which the manual's test runs.
add_library(rod-object OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/rod.c)
target_link_libraries(rod-object PRIVATE heddle-mpi)
