# Usage: cmake -D HEDDLE=PROGRAM -D VERSION=X -D OUTPUT=FILE -P man_page.cmake
# Fills heddle.1.in with what the command says of itself under --help.

function(read_help variable)
    execute_process(COMMAND ${HEDDLE} ${ARGN} --help
                    OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    string(REPLACE "\\" "\\e" text "${text}")
    string(REPLACE "-" "\\-" text "${text}")
    string(REPLACE "^" "\\(ha" text "${text}")
    string(REPLACE "~" "\\(ti" text "${text}")
    string(REPLACE "'" "\\(aq" text "${text}")
    set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# An indented line is a term, two spaces and a description; a deeper one is a term within that.
function(mark_up variable)
    set(text "${${variable}}")
    set(term "([^ \n]+( [^ \n]+)*)")
    string(REGEX REPLACE "\n      +" " " text "${text}")
    string(REGEX REPLACE "\n    ${term}  +([^\n]*)" "\n.RS\n.TP\n\\\\fB\\1\\\\fR\n\\\\&\\3\n.RE"
           text "${text}")
    string(REGEX REPLACE "\n  ${term}  +" "\n.TP\n\\\\fB\\1\\\\fR\n\\\\&" text "${text}")
    string(REPLACE "\n\n.TP" "\n.TP" text "${text}")
    string(REPLACE "\n\n" "\n.PP\n" text "${text}")
    string(REPLACE "\\e " "" text "${text}")
    set(${variable} "${text}" PARENT_SCOPE)
endfunction()

read_help(help)
string(REGEX MATCH "\n  [a-z].*" SUMMARIES "${help}")
string(REGEX MATCHALL "\n  [a-z]+" names "${SUMMARIES}")
mark_up(SUMMARIES)
string(STRIP "${SUMMARIES}" SUMMARIES)
foreach(name IN LISTS names)
    string(STRIP ${name} name)
    read_help(help ${name})
    mark_up(help)
    string(REGEX REPLACE "^Usage: " ".SS " help "${help}")
    string(APPEND COMMANDS "${help}\n")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
file(READ ${CMAKE_CURRENT_LIST_DIR}/heddle.1.in page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${OUTPUT} "${page}")
