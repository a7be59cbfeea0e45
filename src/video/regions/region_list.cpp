#include "video/regions/region_list.hpp"

#include <algorithm>
#include <bit>

#include "core/refuse.hpp"
#include "core/rounding.hpp"
#include "library/checks.hpp"
#include "library/small_transfers.hpp"

namespace rondo::video {

void check_regions(const char* action, const Queue& queue, const RegionList& regions) {
    if (regions.size() > max_regions) {
        detail::refuse("{}: there are {} regions, past the limit of {}; make several calls", action, regions.size(),
                       max_regions);
    }
    library::check_device(action, queue, "the regions", regions.on_device());
    if (!regions.count()) return;
    if (regions.count()->empty()) detail::refuse("{}: the count is an empty buffer; give it one element", action);
    library::check_device(action, queue, "the count", *regions.count());
}

void check_regions_apart(const char* action, const RegionList& regions, const Buffer<std::uint8_t>& written) {
    if (regions.on_device().overlaps(written) || (regions.count() && regions.count()->slice(0, 1).overlaps(written))) {
        detail::refuse("{}: the regions or their count overlap what is written; give them memory of their own", action);
    }
}

Argument count_argument(const RegionList& regions) {
    return regions.count() ? Argument(*regions.count()) : Argument(nullptr);
}

Tables::Place Tables::add_bytes(std::span<const std::byte> table) {
    constexpr std::size_t any_alignment = 16;
    bytes_.resize(round_up(bytes_.size(), any_alignment));
    bytes_.insert(bytes_.end(), table.begin(), table.end());
    return {bytes_.size() - table.size(), table.size()};
}

void Tables::upload(const Queue& queue) {
    if (bytes_.empty()) return;
    // Room for many at once, so that the lease does not grow from call to call.
    constexpr std::size_t least_lease = std::size_t{1} << 20;
    memory_ = queue.scratch(std::bit_ceil(std::max(bytes_.size(), least_lease)));
    library::upload_copy(queue, bytes_, memory_);
}

Argument Tables::operator[](Place place) const {
    return place.bytes != 0 ? Argument(memory_.slice(place.offset, place.bytes)) : Argument(nullptr);
}

Argument Tables::regions(const RegionList& list, Place place) const {
    return list.on_device().empty() ? (*this)[place] : Argument(list.on_device());
}

}  // namespace rondo::video
