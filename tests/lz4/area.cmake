# liblz4 is the oracle.
find_library(RONDO_LZ4_LIBRARY lz4 REQUIRED)
target_link_libraries(rondo_tests PRIVATE ${RONDO_LZ4_LIBRARY})
