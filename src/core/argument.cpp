#include "rondo/argument.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "backends/launch_abi.hpp"
#include "common/access.hpp"
#include "common/refuse.hpp"

namespace rondo {

void Argument::hold_value(const void* value) {
    const DataType& type = data_.type;
    const auto* const bytes = static_cast<const std::byte*>(value);
    if (type.size <= data_.small_value.size()) {
        std::copy_n(bytes, type.size, data_.small_value.begin());
    } else {
        const auto copy = std::make_shared<const std::vector<std::byte>>(bytes, bytes + type.size);
        data_.object = {copy, copy->data()};
    }
}

Argument::Argument(const Image& image) {
    data_.kind = detail::ArgumentKind::image;
    data_.object = detail::Access::state(image);
}

Argument::Argument(const Sampler& sampler) {
    namespace bit = backend::sampler_bits;
    const bool normalized = sampler.coordinates == Coordinates::normalised;
    if (!normalized &&
        (sampler.addressing == Addressing::repeat || sampler.addressing == Addressing::mirrored_repeat)) {
        detail::refuse("Sampler: repeating needs normalised coordinates; set Coordinates::normalised");
    }
    constexpr std::array addressing{bit::address_none, bit::clamp_to_edge, bit::clamp, bit::repeat,
                                    bit::mirrored_repeat};
    const std::uint32_t bits = (normalized ? bit::normalized : 0) |
                               addressing.at(static_cast<std::size_t>(sampler.addressing)) |
                               (sampler.filter == Filter::linear ? bit::linear : bit::nearest);
    data_.kind = detail::ArgumentKind::sampler;
    std::memcpy(data_.small_value.data(), &bits, sizeof(bits));
}

}  // namespace rondo
