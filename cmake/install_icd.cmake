# Runs during installation, when the prefix is known: heddle.icd must hold an absolute path.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
string(REGEX REPLACE "/$" "" prefix "${prefix}")
set(icd "${prefix}/etc/OpenCL/vendors/heddle.icd")
if(prefix STREQUAL "/usr")
    set(icd "/etc/OpenCL/vendors/heddle.icd")
endif()

message(STATUS "Installing: $ENV{DESTDIR}${icd}")
file(WRITE "$ENV{DESTDIR}${icd}" "${prefix}/lib/libheddle-opencl.so.0\n")
file(CHMOD "$ENV{DESTDIR}${icd}" PERMISSIONS OWNER_WRITE OWNER_READ GROUP_READ WORLD_READ)
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${icd}")
