#pragma once

// Transfer curves, and the table through which kernels/video/stages/light.cl reads them.

#include "rondo/buffer.hpp"
#include "rondo/video/colour.hpp"

namespace rondo::video::fusion {

/// The peak of the display that HLG's light is reckoned for, and of HDR that states none.
inline constexpr double nominal_peak_nits = 1000;

/// From a signal of 0 to 1. Light is in units of reference white; HLG's is the scene's, from 0 to 1.
double light_of(Transfer transfer, double signal);
double signal_of(Transfer transfer, double light);

/// What multiplies the scene's light to give the display's, by the scene's luminance; and the way back, by the
/// display's.
double hlg_display_gain(double scene_luminance);
double hlg_scene_gain(double display_luminance);

Buffer<const float> curve_table(const Device& device);

/// Where the curve from a signal to its light starts in the table, in segments. `linear` has no curves.
float place_of_light(Transfer transfer);

/// A curve of light in the table.
struct LightCurve {
    float place;
    float scale;  ///< What takes the most light that it knows to 1.
};

LightCurve signal_curve(Transfer transfer);
LightCurve display_gain_curve();
LightCurve scene_gain_curve();

}  // namespace rondo::video::fusion
