# Each folder but support/ is an area. In it:
#   *.cpp           Rondo's cases and the peers that are always built
#   *_cuda.cpp      peers on the CUDA driver API and NVRTC, built where the toolkit is found
#   *_peer.cpp      peers on other libraries, built with RONDO_BENCH_LIBRARY_PEERS
#   *_npp_peer.cpp  the same, where NPP is found
#   *.cu            the same, built by nvcc where there is one
#   *.cl, *.py, kernels/  text for bench::source
#   area.cmake      finds and links the libraries of its peers
option(RONDO_BENCH_LIBRARY_PEERS "Build the benchmarks' peers on CUB, cuSPARSE and Boost.Compute (slow)" ON)

find_package(benchmark 1.6 REQUIRED)

set(RONDO_BENCH_AREAS "*" CACHE STRING "The folders of bench/ to build")
set(folders support ${RONDO_BENCH_AREAS})
list(TRANSFORM folders APPEND /*.cpp OUTPUT_VARIABLE source_patterns)
list(TRANSFORM folders APPEND /*.cu OUTPUT_VARIABLE nvcc_patterns)
list(TRANSFORM folders APPEND /area.cmake OUTPUT_VARIABLE script_patterns)
file(GLOB sources CONFIGURE_DEPENDS ${source_patterns})
file(GLOB nvcc_sources CONFIGURE_DEPENDS ${nvcc_patterns})
file(GLOB area_scripts CONFIGURE_DEPENDS ${script_patterns})
file(GLOB kernel_files CONFIGURE_DEPENDS */*.cl */*.py */kernels/*)
if(NOT RONDO_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "_cuda\\.cpp$")
endif()
if(NOT RONDO_BENCH_LIBRARY_PEERS)
    list(FILTER sources EXCLUDE REGEX "_peer\\.cpp$")
endif()

find_path(RONDO_NPP_INCLUDE_DIR nppi.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
    PATH_SUFFIXES targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
set(npp_libraries "")
foreach(part nppc nppial nppicc nppidei nppif nppig)
    find_library(RONDO_${part}_LIBRARY ${part} HINTS ${CUDAToolkit_LIBRARY_DIR})
    list(APPEND npp_libraries ${RONDO_${part}_LIBRARY})
endforeach()

add_executable(rondo_bench)
if(RONDO_BENCH_LIBRARY_PEERS AND RONDO_HAS_CUDA AND RONDO_NPP_INCLUDE_DIR AND NOT npp_libraries MATCHES NOTFOUND)
    target_include_directories(rondo_bench SYSTEM PRIVATE ${RONDO_NPP_INCLUDE_DIR})
    target_link_libraries(rondo_bench PRIVATE ${npp_libraries})
else()
    list(FILTER sources EXCLUDE REGEX "_npp_peer\\.cpp$")
endif()
target_sources(rondo_bench PRIVATE ${sources})
rondo_embed(rondo_bench NAMESPACE rondo::bench BASE ${CMAKE_CURRENT_SOURCE_DIR} FILES ${kernel_files})
rondo_build_by_folder(rondo_bench)
rondo_set_warnings(rondo_bench)
target_include_directories(rondo_bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(rondo_bench PRIVATE rondo::rondo benchmark::benchmark fmt::fmt OpenCL::OpenCL ${CMAKE_DL_LIBS})
if(RONDO_HAS_CUDA)
    # Not CUDA::nvrtc, which would link the driver too.
    target_link_libraries(rondo_bench PRIVATE ${CUDA_nvrtc_LIBRARY})
endif()

if(RONDO_BENCH_LIBRARY_PEERS AND RONDO_HAS_CUDA AND CUDAToolkit_NVCC_EXECUTABLE AND nvcc_sources)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "The CUDA compiler")
    if(NOT DEFINED ENV{CUDAARCHS})
        set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The architectures that the peers are built for")
    endif()
    set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
    enable_language(CUDA)

    # CMake before 3.25.2 does not know nvcc's flag for C++20.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA_STANDARD 20)
    set(CMAKE_CUDA_EXTENSIONS OFF)

    add_library(rondo_bench_nvcc OBJECT ${nvcc_sources})
    target_compile_options(rondo_bench_nvcc PRIVATE --extended-lambda --expt-relaxed-constexpr)
    target_include_directories(rondo_bench_nvcc PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
    target_sources(rondo_bench PRIVATE $<TARGET_OBJECTS:rondo_bench_nvcc>)
    target_link_libraries(rondo_bench PRIVATE CUDA::cudart $<TARGET_NAME_IF_EXISTS:CUDA::cusparse>)
endif()

foreach(script IN LISTS area_scripts)
    include(${script})
endforeach()
