# rondo_build_by_folder(<target>): compiles the C++ sources of each folder as one unit, unless RONDO_UNITY_BUILD is off.
# Most of a source's time goes on headers that its neighbours read too.
function(rondo_build_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${RONDO_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    list(FILTER sources EXCLUDE REGEX "(_peer|/embedded_files)\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    # GCC takes the sources of a unit for headers.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endfunction()
