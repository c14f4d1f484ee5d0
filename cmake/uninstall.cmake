# cmake -DBUILD=FOLDER -DPREFIX=FOLDER -P uninstall.cmake removes what installing that build there
# makes. It learns the names by installing into an empty folder, since CMake's own list is only of
# the latest installation.
get_filename_component(stage "${BUILD}/uninstalling" ABSOLUTE)
get_filename_component(prefix "${PREFIX}" ABSOLUTE)
file(REMOVE_RECURSE "${stage}")
execute_process(COMMAND ${CMAKE_COMMAND} -E env "DESTDIR=${stage}"
                        ${CMAKE_COMMAND} --install "${BUILD}" --prefix "${prefix}"
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(GLOB_RECURSE names LIST_DIRECTORIES true RELATIVE "${stage}" "${stage}/*")
file(REMOVE_RECURSE "${stage}")

# Files come before their folders, of which only Heddle's own go, and only if they are empty.
list(SORT names ORDER DESCENDING)
set(found FALSE)
foreach(name IN LISTS names)
    set(path "$ENV{DESTDIR}/${name}")
    if(IS_DIRECTORY "${path}")
        file(GLOB rest "${path}/*")
        if(NOT rest AND name MATCHES "/(include/heddle(/[a-z]+)?|cmake/Heddle|doc/heddle)$")
            file(REMOVE_RECURSE "${path}")
        endif()
    elseif(EXISTS "${path}" OR IS_SYMLINK "${path}")
        message(STATUS "Removing: ${path}")
        execute_process(COMMAND rm -f "${path}" COMMAND_ERROR_IS_FATAL ANY)
        set(found TRUE)
    endif()
endforeach()
if(NOT found)
    message(FATAL_ERROR "Heddle is not installed in $ENV{DESTDIR}${prefix}; give the same PREFIX.")
endif()
