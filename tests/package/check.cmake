# Installs the build in BUILD, moves the installation, and builds and runs the project in this folder against it.
set(folder ${BUILD}/tests/package)
set(prefix "${folder}/moved prefix")
file(REMOVE_RECURSE ${folder})

execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --prefix ${folder}/first
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${folder}/first ${prefix})
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/check-libraries ${prefix} COMMAND_ERROR_IS_FATAL ANY)
execute_process(
    COMMAND ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B ${folder}/build -G ${GENERATOR}
            -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${COMPILER} "-DCMAKE_CXX_FLAGS=${FLAGS}"
            -DWITH_FFMPEG=${WITH_FFMPEG} -DEACH_HEADER=$ENV{RONDO_BIG_TESTS}
    COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} --build ${folder}/build COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_CTEST_COMMAND} --test-dir ${folder}/build --output-on-failure --no-tests=error
    COMMAND_ERROR_IS_FATAL ANY)
