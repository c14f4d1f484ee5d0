# libheddle-opencl, the ICD. It is loaded into other people's processes, so it exports only its
# entry points, and is never unloaded, since its threads outlive every object.
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(heddle-opencl SHARED ${sources})
set_target_properties(heddle-opencl PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_compile_definitions(heddle-opencl PRIVATE
    CL_TARGET_OPENCL_VERSION=300 XXH_INLINE_ALL
    CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS
    CL_USE_DEPRECATED_OPENCL_1_2_APIS CL_USE_DEPRECATED_OPENCL_2_0_APIS
    CL_USE_DEPRECATED_OPENCL_2_2_APIS)
target_link_libraries(heddle-opencl PRIVATE heddle-base m Threads::Threads ${CMAKE_DL_LIBS})
# -Bsymbolic keeps the dispatch table from binding to the loader's functions of the same names.
target_link_options(heddle-opencl PRIVATE
    LINKER:-Bsymbolic LINKER:-z,nodelete LINKER:--exclude-libs,ALL)

set(built_in_kernels ${CMAKE_CURRENT_SOURCE_DIR}/built_in.cl)
set_source_files_properties(built_in.c PROPERTIES
    COMPILE_DEFINITIONS HD_BUILT_IN_PATH="${built_in_kernels}"
    OBJECT_DEPENDS ${built_in_kernels})

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/vendors/heddle.icd
    CONTENT "$<TARGET_SONAME_FILE:heddle-opencl>\n")
