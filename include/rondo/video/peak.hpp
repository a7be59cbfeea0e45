#pragma once

#include "rondo/video/colour.hpp"

namespace rondo::video {

/// HDR is no darker than SDR's display. Less is a placeholder, or a number in the wrong unit.
constexpr bool is_sensible_peak(double nits) {
    return nits >= 100 && nits <= max_peak_nits;
}

/// The `peak_nits` of an HDR stream: its MaxCLL, else its mastering display's peak, else 1,000. Values that make no
/// sense are passed over, so give 0 for one that it lacks.
constexpr float peak_nits_from(double max_cll, double display_peak) {
    if (is_sensible_peak(max_cll)) return static_cast<float>(max_cll);
    return is_sensible_peak(display_peak) ? static_cast<float>(display_peak) : 1000;
}

}  // namespace rondo::video
