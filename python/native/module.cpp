#include "bindings.hpp"

PYBIND11_MODULE(_native, module) {
    using namespace rondo::python;
    join_interpreter();
    translate_errors();
    module.attr("version") = RONDO_VERSION;
    module.attr("has_files") = static_cast<bool>(RONDO_HAS_FFMPEG);

    bind_devices(module);
    bind_queues(module);
    bind_kernels(module);
    bind_streaming(module);
    bind_dlpack(module);
    bind_algorithms(module);
    bind_lz4(module);
    bind_formats(module);
    bind_chains(module);
    bind_regions(module);
    bind_motion(module);
#if RONDO_HAS_FFMPEG
    bind_file_reader(module);
    bind_file_writer(module);
#endif
}
