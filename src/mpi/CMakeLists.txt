# libheddle-mpi. Nothing else links MPI.
find_package(MPI REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED COMPONENTS C)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(heddle-mpi SHARED ${sources})
set_target_properties(heddle-mpi PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME MPI INSTALL_RPATH "$ORIGIN")
target_compile_options(heddle-mpi PRIVATE -fcx-fortran-rules -fno-math-errno)
# By path, so that a user's program gets the MPI that this was built with.
target_include_directories(heddle-mpi SYSTEM PUBLIC ${MPI_C_INCLUDE_DIRS})
target_link_libraries(heddle-mpi PUBLIC heddle heddle-sparse ${MPI_C_LIBRARIES}
                      PRIVATE heddle-support heddle-base OpenMP::OpenMP_C m)
# It is never unloaded, since MPI_Finalize calls it.
target_link_options(heddle-mpi PRIVATE
    LINKER:-Bsymbolic-functions LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
include(sparse/metis.cmake)
install(TARGETS heddle-mpi EXPORT Heddle LIBRARY DESTINATION lib)

list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_flags)
list(JOIN mpi_flags " " mpi_flags)
list(JOIN MPI_C_LIBRARIES " " mpi_libraries)
configure_file(heddle-mpi.pc.in heddle-mpi.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/heddle-mpi.pc DESTINATION lib/pkgconfig)
