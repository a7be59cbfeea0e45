if(NOT video IN_LIST areas)
    file(GLOB helpers video/chain_reference*.cpp video/chain_support.cpp)
    target_sources(rondo_tests PRIVATE ${helpers})
endif()
