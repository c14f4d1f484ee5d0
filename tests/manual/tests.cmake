foreach(name reference snippets)
    heddle_add_test(manual/${name} /usr/bin/python3 -B ${CMAKE_CURRENT_LIST_DIR}/${name}.py
                    ${PROJECT_BINARY_DIR} "${CMAKE_EXE_LINKER_FLAGS}")
    set_property(TEST manual/${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION
                 LSAN_OPTIONS=set:detect_leaks=0 OMP_WAIT_POLICY=set:passive)
endforeach()
