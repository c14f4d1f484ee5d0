add_library(test-tasks STATIC ${CMAKE_CURRENT_LIST_DIR}/fixture.c ${CMAKE_CURRENT_LIST_DIR}/kernels.c)
target_link_libraries(test-tasks PUBLIC test-host)
add_custom_target(tasks-tests)

file(GLOB programs CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*_test.c)
foreach(program IN LISTS programs)
    string(REGEX REPLACE ".*/(.*)_test\\.c" "\\1" name ${program})
    target_link_libraries(tasks_${name}_test PRIVATE test-tasks)
    add_dependencies(tasks-tests tasks_${name}_test)
    set_property(TEST tasks/${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION HEDDLE_DEVICE=set:heddle)
    set_property(TEST tasks/${name} APPEND PROPERTY LABELS tasks)
endforeach()

foreach(name device failure misuse policy random submit threads)
    add_dependencies(threading-tests tasks_${name}_test)
    set_property(TEST tasks/${name} APPEND PROPERTY LABELS threading)
endforeach()

foreach(name device failure random)
    heddle_add_test(tasks/${name}/gpu-forms tasks_${name}_test)
    set_property(TEST tasks/${name}/gpu-forms APPEND PROPERTY ENVIRONMENT_MODIFICATION
                 HEDDLE_DEVICE=set:heddle HEDDLE_DEBUG=set:gpu-forms)
    set_property(TEST tasks/${name}/gpu-forms APPEND PROPERTY LABELS tasks)
endforeach()

foreach(name data device random)
    heddle_add_test(tasks/${name}/pocl tasks_${name}_test)
    set_property(TEST tasks/${name}/pocl APPEND PROPERTY ENVIRONMENT_MODIFICATION ${on_pocl})
    set_property(TEST tasks/${name}/pocl APPEND PROPERTY LABELS tasks)
endforeach()
# The second to run finds their program in the caches.
set_property(TEST tasks/data/pocl tasks/device/pocl PROPERTY RESOURCE_LOCK pocl-tasks)

target_compile_definitions(tasks_models_test PRIVATE FIXTURES="${CMAKE_CURRENT_LIST_DIR}/fixtures")
