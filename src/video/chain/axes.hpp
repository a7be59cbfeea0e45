#pragma once

// Where the samples of a pass's source and target lie along each axis, and the filters between them.

#include <optional>

#include "video/chain/job.hpp"

namespace rondo::video::fusion {

/// The samples of luma or chroma along one axis of a surface: all of them, or those of one field.
class Sampling {
public:
    /// `parity` counts only down.
    Sampling(const Surface& surface, std::size_t kind, std::size_t axis, std::optional<std::size_t> parity);

    std::ptrdiff_t count() const { return (total_ - parity_ + fields_ - 1) / fields_; }
    std::ptrdiff_t parity() const { return parity_; }
    /// Pixels from one to the next.
    double pitch() const { return static_cast<double>(step_ * fields_); }
    /// From the surface's edge, so that its first pixel is at 0.5.
    double position(std::ptrdiff_t sample) const { return first_pixel(sample) + site_ + 0.5; }
    /// The same of the middle of the pixels that it covers.
    double middle(std::ptrdiff_t sample) const { return first_pixel(sample) + static_cast<double>(step_) / 2; }
    /// Those that cover any of these pixels.
    Span covering(Span pixels) const;

private:
    double first_pixel(std::ptrdiff_t sample) const {
        return static_cast<double>((sample * fields_ + parity_) * step_);
    }

    std::ptrdiff_t step_;
    std::ptrdiff_t total_;
    std::ptrdiff_t fields_;
    std::ptrdiff_t parity_;
    double site_;
};

/// The rows that one job writes and reads: all, or those of one parity.
struct FieldChoice {
    std::optional<std::size_t> target;
    std::optional<std::size_t> source;
};

/// With no tiling yet.
FilterJob filter_job(const Pass& pass, const Layer& layer, const FieldChoice& fields);

/// For runs.cl and blur.cl.
RepeatingWeights run_weights(const Pass& pass, const Layer& layer);
RepeatingWeights bell_weights(const FilterJob& filter);

}  // namespace rondo::video::fusion
