target_sources(faults_memory_test PRIVATE ${CMAKE_CURRENT_LIST_DIR}/starve.c)
# A sanitizer allocates before it is ready for instrumented code, and must see who calls malloc.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/starve.c PROPERTIES
                            COMPILE_OPTIONS "-O2;-fno-sanitize=all")
target_compile_definitions(faults_memory_test PRIVATE HD_SUPERLU=$<BOOL:${HEDDLE_SUPERLU}>)
string(COMPARE EQUAL "${HEDDLE_SANITIZE}" "" capped)
target_compile_definitions(faults_capped_test PRIVATE HD_CAPPED=${capped})
foreach(name memory disk capped)
    target_link_libraries(faults_${name}_test PRIVATE test-programs heddle-sparse heddle-base)
endforeach()

heddle_add_test(faults/limits /usr/bin/python3 -B ${CMAKE_CURRENT_LIST_DIR}/limits.py
                ${PROJECT_BINARY_DIR})
set_property(TEST faults/limits APPEND PROPERTY ENVIRONMENT_MODIFICATION
             PYTHONPATH=set:${CMAKE_CURRENT_SOURCE_DIR}/cli)
# A sanitizer takes more address space than the cap.
if(HEDDLE_SANITIZE)
    set_property(TEST faults/limits PROPERTY DISABLED ON)
endif()
set_property(TEST faults/memory faults/disk faults/limits faults/capped APPEND PROPERTY
             ENVIRONMENT_MODIFICATION OMP_WAIT_POLICY=set:passive)
# Each thread takes address space, and so does each of OpenBLAS's.
set_property(TEST faults/limits faults/capped APPEND PROPERTY ENVIRONMENT_MODIFICATION
             HEDDLE_THREADS=set:2 OMP_NUM_THREADS=set:2 OPENBLAS_NUM_THREADS=set:1)
