# It takes the back end's names for OpenCL's functions, and its neighbours take the loader's.
set_source_files_properties(backends/sub_group_layout_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
