# Each file in targets/ is a program. It has libFuzzer in the build that tests/fuzz/run makes, and
# in any other only replays the files that it is given.
set(here ${CMAKE_CURRENT_LIST_DIR})
set(src ${PROJECT_SOURCE_DIR}/src)
add_library(fuzz-support STATIC ${here}/fuzz.c)
target_link_libraries(fuzz-support PUBLIC heddle-support heddle heddle-base)
if(HEDDLE_SANITIZE MATCHES fuzzer)
    target_link_options(fuzz-support INTERFACE -fsanitize=fuzzer)
else()
    target_sources(fuzz-support PRIVATE ${here}/replay.c)
endif()

file(GLOB targets CONFIGURE_DEPENDS ${here}/targets/*.c)
foreach(source IN LISTS targets)
    get_filename_component(name ${source} NAME_WE)
    add_executable(fuzz-${name} ${source})
    target_link_libraries(fuzz-${name} PRIVATE fuzz-support)
endforeach()

target_link_libraries(fuzz-matrix PRIVATE heddle-sparse z)
target_link_libraries(fuzz-settings PRIVATE heddle-sparse)
target_sources(fuzz-binary PRIVATE ${here}/inner/spirv.c ${src}/device/programs/spirv.c)
target_compile_definitions(fuzz-binary PRIVATE CL_TARGET_OPENCL_VERSION=300)

# Without LLVM, only this target cannot be built.
execute_process(COMMAND llvm-config-22 --includedir OUTPUT_VARIABLE llvm_include
                OUTPUT_STRIP_TRAILING_WHITESPACE)
target_sources(fuzz-options PRIVATE
               ${here}/inner/options.c ${src}/compiler/frontend/options.c ${src}/host/options.c)
target_include_directories(fuzz-options SYSTEM PRIVATE ${llvm_include})

file(GLOB timeline CONFIGURE_DEPENDS ${src}/cli/trace.c ${src}/cli/timeline/*.c)
target_sources(fuzz-trace PRIVATE ${timeline})
target_link_libraries(fuzz-trace PRIVATE heddle-cli)
target_link_options(fuzz-trace PRIVATE LINKER:--wrap=exit,--wrap=fopen,--wrap=fclose)

heddle_add_test(fuzz/seeds /usr/bin/python3 -B ${here}/replay.py ${PROJECT_BINARY_DIR})
heddle_preload_sanitizer(fuzz/seeds)
