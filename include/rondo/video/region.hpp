#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "rondo/algorithm/kernel_type.hpp"
#include "rondo/buffer.hpp"

namespace rondo::video {

/// A box in one of a call's frames, in that frame's pixels: pixel `i` spans `i` to `i + 1`. Kernels have it from
/// <rondo/region.cl>.
struct Region {
    std::uint32_t frame = 0;
    float x = 0;
    float y = 0;
    float width = 0;
    float height = 0;

    friend bool operator==(const Region&, const Region&) = default;
};

/// The most regions of one call.
inline constexpr std::size_t max_regions = std::size_t{1} << 30;

/// A view of a call's regions. Those on the host are copied before the call returns.
class RegionList {
public:
    template <std::convertible_to<std::span<const Region>> Regions>
    RegionList(const Regions& regions) : host_(regions) {}
    RegionList(std::initializer_list<Region> regions) : host_(regions.begin(), regions.size()) {}
    RegionList(const Buffer<Region>& regions) : device_(regions) {}
    RegionList(Buffer<const Region> regions) : device_(std::move(regions)) {}
    /// Only the first `count[0]` of them, as `select_if_into` leaves that number.
    RegionList(RegionList regions, Buffer<const std::uint64_t> count) : RegionList(std::move(regions)) {
        count_ = std::move(count);
    }

    /// Whatever the count says.
    std::size_t size() const { return host_.size() + device_.size(); }
    /// One of these two is empty.
    std::span<const Region> on_host() const { return host_; }
    const Buffer<const Region>& on_device() const { return device_; }
    const std::optional<Buffer<const std::uint64_t>>& count() const { return count_; }

private:
    std::span<const Region> host_;
    Buffer<const Region> device_;
    std::optional<Buffer<const std::uint64_t>> count_;
};

}  // namespace rondo::video

template <>
struct rondo::KernelType<rondo::video::Region> {
    static constexpr std::string_view name = "Region";
    static constexpr std::string_view definition = "#include <rondo/region.cl>\n";
};
