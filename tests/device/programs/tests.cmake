add_library(test-programs STATIC ${CMAKE_CURRENT_LIST_DIR}/fixture.c)
target_link_libraries(test-programs PUBLIC test-support)
foreach(name binary cache contest link print process spirv variants)
    target_link_libraries(device_programs_${name}_test PRIVATE test-programs)
endforeach()

target_link_libraries(device_programs_binary_test PRIVATE heddle-base)
target_sources(device_programs_verdict_test PRIVATE
    ${PROJECT_SOURCE_DIR}/src/device/programs/verdict.c)

set(fixtures ${CMAKE_CURRENT_LIST_DIR}/fixtures)
target_compile_definitions(device_programs_binary_test PRIVATE
    FIXTURES="${fixtures}" DEVICE_LIBRARY="$<TARGET_FILE:heddle-opencl>")

target_compile_definitions(device_programs_cache_test PRIVATE
    COMPILER="${PROJECT_BINARY_DIR}/bin/heddle-compile")

target_compile_definitions(device_programs_contest_test PRIVATE
    COMPILER="${PROJECT_BINARY_DIR}/bin/heddle-compile"
    DEVICE_LIBRARY="$<TARGET_FILE:heddle-opencl>")

set(spirv ${CMAKE_CURRENT_BINARY_DIR}/portable.spv)
target_compile_definitions(device_programs_spirv_test PRIVATE PORTABLE_SPIRV="${spirv}")
find_program(HEDDLE_CLANG clang-22)
if(HEDDLE_CLANG)
    add_custom_command(OUTPUT ${spirv} DEPENDS ${fixtures}/portable.cl
        COMMAND ${HEDDLE_CLANG} --target=spirv64v1.3 -cl-std=CL2.0 -O1
                -mllvm -spirv-ext=+SPV_KHR_integer_dot_product -c ${fixtures}/portable.cl
                -o ${spirv} VERBATIM)
    target_sources(device_programs_spirv_test PRIVATE ${spirv})
endif()
