#include "rondo/lz4.hpp"

#include "bindings.hpp"
#include "pooled_queue.hpp"
#include "python_file.hpp"
#include "worker.hpp"

namespace rondo::python {

namespace {

/// The front of a span of the bound's size.
std::size_t compress_span(const PooledQueue& queue, const Span& in, const Span& out, bool has_block_checksums,
                          bool has_content_checksum) {
    return interruptibly([=] {
        return lz4::compress(queue, in.read_on<std::uint8_t>(queue), out.write_on<std::uint8_t>(queue),
                             {{has_block_checksums, has_content_checksum}});
    });
}

/// Without `out`, it only gives the size.
std::size_t decompress_span(const PooledQueue& queue, const Span& in, const std::optional<Span>& out) {
    return interruptibly([=] {
        const Buffer<const std::uint8_t> frames = in.read_on<std::uint8_t>(queue);
        return out ? lz4::decompress(queue, frames, out->write_on<std::uint8_t>(queue))
                   : lz4::decompressed_size(queue, frames);
    });
}

/// The files' own calls answer signals, once for each piece.
std::uint64_t convert_stream(const Device& device, py::handle from, py::handle to, bool compresses) {
    const lz4::Source source{[file = PythonFile(from)](std::span<std::uint8_t> into) { return file.read(into); }};
    const lz4::Sink sink = [file = PythonFile(to)](std::span<const std::uint8_t> bytes) { file.write(bytes); };
    const Unlocked unlocked;
    return compresses ? lz4::compress_stream(device, source, sink) : lz4::decompress_stream(device, source, sink);
}

}  // namespace

void bind_lz4(py::module_& module) {
    module.def("lz4_bound", lz4::compress_bound);
    module.def("lz4_compress", compress_span);
    module.def("lz4_decompress", decompress_span);
    module.def("lz4_stream", convert_stream);
}

}  // namespace rondo::python
