# Builds the examples against an installed Heddle:
#     cmake -S examples -B DIR -DCMAKE_PREFIX_PATH=PREFIX && cmake --build DIR
cmake_minimum_required(VERSION 3.22)
project(HeddleExamples LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(Heddle 0.1 REQUIRED)

foreach(source saxpy.c blur.c histogram.cpp cholesky.c stencil.c reduction.c)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE Heddle::Heddle m)
endforeach()

add_executable(heat heat.c)
target_link_libraries(heat PRIVATE Heddle::Sparse)

if(TARGET Heddle::MPI)
    foreach(name ranks rod)
        add_executable(${name} ${name}.c)
        target_link_libraries(${name} PRIVATE Heddle::MPI)
    endforeach()
endif()
