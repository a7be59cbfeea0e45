# The package `rondo`. pip builds it through pyproject.toml; any other build leaves it in BUILD/python, for PYTHONPATH.
if(SKBUILD)
    set(need REQUIRED)
else()
    set(need QUIET)
endif()
find_package(Python 3.10 ${need} COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
    find_package(pybind11 2.10 ${need} CONFIG)
endif()
if(NOT pybind11_FOUND)
    message(STATUS "Rondo's Python package: OFF")
    return()
endif()
message(STATUS "Rondo's Python package: ON, for ${Python_EXECUTABLE}")

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
if(NOT RONDO_HAS_FFMPEG)
    list(FILTER sources EXCLUDE REGEX "/file_[^/]*$")
endif()
set(package ${CMAKE_CURRENT_BINARY_DIR}/rondo)
Python_add_library(rondo_python MODULE WITH_SOABI ${sources})
set_target_properties(rondo_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
rondo_build_by_folder(rondo_python)
rondo_set_warnings(rondo_python)
target_compile_definitions(rondo_python PRIVATE RONDO_VERSION="${PROJECT_VERSION}"
    RONDO_HAS_CUDA=$<BOOL:${RONDO_HAS_CUDA}> RONDO_HAS_FFMPEG=$<BOOL:${RONDO_HAS_FFMPEG}>)
target_link_libraries(rondo_python PRIVATE
    rondo::rondo $<TARGET_NAME_IF_EXISTS:rondo::ffmpeg> pybind11::headers Boost::headers)
# The glue takes far longer to optimise than to run.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    target_compile_options(rondo_python PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

if(SKBUILD)
    target_link_options(rondo_python PRIVATE LINKER:--exclude-libs,ALL)
    install(TARGETS rondo_python LIBRARY DESTINATION rondo)
    return()
endif()

file(GLOB package_files CONFIGURE_DEPENDS rondo/*.py rondo/*.pyi rondo/*.cl rondo/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS package_files)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(RONDO_BUILD_TESTS)
    # scripts/count-tests reads the report.
    add_test(NAME python COMMAND Python::Interpreter -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/tests
        --junitxml=${PROJECT_BINARY_DIR}/tests/python.report.xml)
    set_tests_properties(python PROPERTIES
        ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1;RONDO_CACHE_DIR=off")
endif()
