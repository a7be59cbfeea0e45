#pragma once

// The hidden arguments: what a launch passes, and what each back end's generated source expects.

#include <array>
#include <cstdint>

namespace rondo::backend {

/// The last argument of every kernel, by value; on OpenCL, the start of it. A range too large for one grid runs as
/// several pieces, each a native launch with at most 2^31 work-items a dimension. With `local_id` and `group_id` the
/// native ones, and `i = group_id * local_size + local_id` in 32 bits:
///
///     get_global_id(d) = first_item[d] + i         get_group_id(d)   = first_group[d] + group_id
///     get_global_size(d) = size[d]                 get_num_groups(d) = groups[d]
///     get_global_offset(d) = offset[d]             get_work_dim()    = dimensions
///
/// A kernel without Signature::uses_groups starts by returning where `i >= items[d]` for any d.
struct RangePiece {
    std::array<std::uint64_t, 3> first_item;
    std::uint32_t is_padded;  ///< Whether there is any such work-item.
    std::array<std::uint32_t, 3> items;
    std::array<std::uint64_t, 3> first_group;
    std::array<std::uint64_t, 3> size;
    std::array<std::uint64_t, 3> groups;
    std::array<std::uint64_t, 3> offset;
    std::uint64_t dimensions;

    friend bool operator==(const RangePiece&, const RangePiece&) = default;
};

/// A sampler's value, as in every OpenCL C compiler's headers.
namespace sampler_bits {
constexpr std::uint32_t normalized = 1;
constexpr std::uint32_t address_mask = 0xE;
constexpr std::uint32_t address_none = 0;
constexpr std::uint32_t clamp_to_edge = 2;
constexpr std::uint32_t clamp = 4;
constexpr std::uint32_t repeat = 6;
constexpr std::uint32_t mirrored_repeat = 8;
constexpr std::uint32_t nearest = 0x10;
constexpr std::uint32_t linear = 0x20;
}  // namespace sampler_bits

/// An image argument on CUDA, where a texture object holds its sampler: there is one for each distinct sampler.
struct CudaImage {
    /// Indexed by `2 * mode + linear`. Modes 0 and 1 are clamp to edge (also for no addressing) and clamp, in texels;
    /// 2 to 5 are clamp to edge, clamp, repeat and mirrored repeat, normalised.
    std::array<std::uint64_t, 12> textures;
    std::uint64_t surface;
    std::int32_t width;
    std::int32_t height;
    std::int32_t depth;  ///< Or the layers of an array.
    std::int32_t channels;
    std::int32_t channel_order;      ///< CLK_R, CLK_RG or CLK_RGBA.
    std::int32_t channel_data_type;  ///< CLK_UNORM_INT8 and so on; writes convert to it.
};

}  // namespace rondo::backend
