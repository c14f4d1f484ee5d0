# `compare` builds its own copy with the Makefile, so that the harness needs nothing of Heddle's.
# These rules only let the linters see the same files.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "/(sparse|solvers|ranks|gpu)/[^/]*$")
add_library(bench-objects OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(bench-objects PRIVATE harness)
add_library(task-peer-objects OBJECT EXCLUDE_FROM_ALL tasks/peers/openmp.c tasks/peers/starpu.c)
set(peers ${PROJECT_BINARY_DIR}/linters/peers/usr) # scripts/lint unpacks them
target_include_directories(task-peer-objects SYSTEM PRIVATE
                           ${peers}/include/starpu/1.3 ${peers}/lib/llvm-22/lib/clang/22/include)
target_compile_options(task-peer-objects PRIVATE -fopenmp)
if(HEDDLE_MPI)
    add_library(ranks-objects OBJECT EXCLUDE_FROM_ALL
                ranks/cholesky.c ranks/heddle.c ranks/starpu.c solvers/ranks.c)
    target_include_directories(ranks-objects PRIVATE harness)
    target_include_directories(ranks-objects SYSTEM PRIVATE ${peers}/include/starpu/1.3)
    target_link_libraries(ranks-objects PRIVATE heddle-mpi)
endif()

add_subdirectory(sparse)

add_executable(host-overhead host/overhead.c)
set_target_properties(host-overhead PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(host-overhead PRIVATE harness)
target_link_libraries(host-overhead PRIVATE heddle)

add_executable(fma-peak EXCLUDE_FROM_ALL peak/fma.c)
set_target_properties(fma-peak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(fma-peak PRIVATE harness)
target_compile_options(fma-peak PRIVATE -march=native -ffp-contract=fast)
target_link_libraries(fma-peak PRIVATE pthread)
