#pragma once

// What a file of src/video/stages/ provides. docs/architecture.md shows how to add one.

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rondo/video/chain.hpp"
#include "video/chain/lowering.hpp"
#include "video/chain/option_text.hpp"

namespace rondo::video::fusion {

/// A stage's name, options and help, and how to add it to a chain from its text.
struct StageKind {
    StageInfo info;
    Chain (*parse)(const Chain& chain, const GivenOptions& given);
};

/// In the order of the manual.
std::span<const StageKind* const> stage_kinds();

using Parameters = std::span<const detail::OpParameter>;

}  // namespace rondo::video::fusion

namespace rondo::detail {

/// One stage of a chain, with its options checked.
class ChainStage {
public:
    virtual ~ChainStage() = default;

    virtual const video::fusion::StageKind& kind() const = 0;
    /// Each option's value as text, in the order of the kind's. `parameters` are the present values of its own.
    virtual std::vector<std::string> values([[maybe_unused]] video::fusion::Parameters parameters) const { return {}; }
    /// Adds its steps, and describes its result. @throws InvalidArgument for a picture that it cannot take.
    virtual void lower(video::fusion::Lowering& picture) const = 0;

    // What the stages before it may need to know.

    /// The pixel format that it sets.
    virtual std::optional<video::PixelFormat> pixels() const { return std::nullopt; }
    /// Whether its results no longer stand for light.
    virtual bool ends_light() const { return false; }
    virtual std::optional<video::RegionOptions> region_options() const { return std::nullopt; }
    /// Whether only the device knows where it puts each pixel.
    virtual bool maps_on_device() const { return false; }
    /// Those that `Chain::with` may change, with their first values.
    virtual video::fusion::Parameters parameters() const { return {}; }
};

}  // namespace rondo::detail

namespace rondo::video::fusion {

/// A stage of this kind that holds these options.
template <class Options, const StageKind& Kind>
struct StageOf : detail::ChainStage {
    explicit StageOf(Options given = {}) : options(std::move(given)) {}

    const StageKind& kind() const final { return Kind; }

    const Options options;
};

}  // namespace rondo::video::fusion
