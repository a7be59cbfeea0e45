#pragma once

// The names that the manual's samples use without declaring them: for all pages, then for each.

#include <cstdint>
#include <rondo/algorithm.hpp>
#include <rondo/rondo.hpp>
#include <string>
#include <vector>

#ifdef RONDO_SAMPLES_WITH_CUDA
#include <cublas_v2.h>

#include <rondo/cuda.hpp>
#endif

namespace pages {

using Bytes = rondo::HostView<std::uint8_t>;

extern rondo::Device device;
extern rondo::Queue queue;
extern rondo::Kernel kernel;
extern std::string source;
extern std::size_t n, size, count, width, height;
extern rondo::Buffer<int> in, out, keys, offsets;
extern rondo::Buffer<float> x, y, values;

namespace readme {
extern std::size_t frame_size;
bool read_frame(const Bytes& frame);
}  // namespace readme

namespace building_kernels {
extern std::string weights_text;
}

namespace devices_and_queues {
extern std::size_t first;
extern rondo::HostView<float> view;
extern std::vector<float> vector;
extern rondo::Buffer<float> plane;
}  // namespace devices_and_queues

namespace images_and_shared_memory {
extern rondo::ImageFormat format;
extern Bytes view;
extern std::size_t pitch;
}  // namespace images_and_shared_memory

namespace kernels {
extern rondo::Kernel reduce;
extern rondo::Range range;
extern std::vector<rondo::Argument> arguments;
}  // namespace kernels

#ifdef RONDO_SAMPLES_WITH_CUDA
namespace native_code {
extern cublasHandle_t handle;
extern rondo::Buffer<float> result;
extern std::vector<float> table;
}  // namespace native_code
#endif

namespace sorting_and_segments {
extern std::size_t rows, columns;
extern rondo::Buffer<std::int32_t> row_offsets, column_indices;
}  // namespace sorting_and_segments

namespace streaming {
extern std::uint8_t* pointer;
extern std::shared_ptr<const void> owner;
extern rondo::Buffer<std::uint8_t> buffer;
extern Bytes first_view, next_view;
extern std::size_t depth;
void write(const Bytes& frame);
}  // namespace streaming

}  // namespace pages
