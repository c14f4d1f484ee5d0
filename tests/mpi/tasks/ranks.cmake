set(here ${CMAKE_CURRENT_LIST_DIR})
add_library(test-ranks STATIC ${here}/fixture.c)
target_link_libraries(test-ranks PUBLIC heddle-mpi)
foreach(name random moving failing alone)
    heddle_add_ranks_program(mpi_tasks_${name} ${here}/${name}.c)
    target_link_libraries(mpi_tasks_${name} PRIVATE test-ranks)
endforeach()
foreach(name random moving failing)
    heddle_add_ranks_test(mpi/tasks/${name} 4 $<TARGET_FILE:mpi_tasks_${name}>)
endforeach()
foreach(case huge cores funneled unreleased)
    heddle_add_ranks_test(mpi/tasks/${case} 2 $<TARGET_FILE:mpi_tasks_alone> ${case})
endforeach()

heddle_add_ranks_program(mpi_tasks_example ${PROJECT_SOURCE_DIR}/examples/ranks.c)
heddle_add_test(mpi/tasks/trace /usr/bin/python3 -B ${here}/tracing.py
                $<TARGET_FILE:heddle-command> $<TARGET_FILE:mpi_tasks_example>)
set_property(TEST mpi/tasks/trace APPEND PROPERTY ENVIRONMENT_MODIFICATION
             MPIEXEC=set:${MPIEXEC_EXECUTABLE} LSAN_OPTIONS=set:detect_leaks=0)
heddle_add_test(mpi/tasks/network ${here}/network ${MPIEXEC_EXECUTABLE}
                $<TARGET_FILE:mpi_tasks_random> $<TARGET_FILE:mpi_tasks_alone>)
set_tests_properties(mpi/tasks/network PROPERTIES SKIP_RETURN_CODE 77)
set_property(TEST mpi/tasks/trace mpi/tasks/network PROPERTY LABELS mpi)
