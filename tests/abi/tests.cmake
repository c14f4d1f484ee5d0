add_test(NAME abi/exports
         COMMAND python3 ${CMAKE_CURRENT_LIST_DIR}/exports.py ${PROJECT_BINARY_DIR}/lib)
