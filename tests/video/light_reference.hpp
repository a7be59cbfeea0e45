#pragma once

// Changes of light in double precision, one pixel at a time, from the formulas of ITU-R BT.2100 and BT.2390.

#include <array>
#include <cstdint>
#include <vector>

#include "rondo/video/colour.hpp"

namespace rondo::test::reference {

using Rgb = std::array<double, 3>;

struct Light {
    video::Primaries primaries;
    video::Transfer transfer;
    double peak_nits = video::reference_white_nits;

    /// What a display shows for a signal, in nits; and the way back.
    Rgb nits_of(Rgb signal) const;
    Rgb signal_of(Rgb nits) const;
};

double pq_nits(double signal);
double pq_signal(double nits);

/// The same colour, which may lie outside the new gamut.
Rgb in_primaries(const Rgb& nits, video::Primaries from, video::Primaries to);
/// BT.2390's curve, with black at 0.
double tone_mapped(double nits, double from_peak, double to_peak);
/// With the largest channel through the tone curve where `to` has the lower peak, and then fitted into `to`'s gamut.
Rgb converted(const Rgb& signal, const Light& from, const Light& to);

/// A row of packed `rgb48` pixels, and back.
std::vector<std::uint8_t> rgb48_bytes(const std::vector<Rgb>& signals);
std::vector<Rgb> rgb48_signals(const std::vector<std::uint8_t>& bytes);
/// Signals that `rgb48` holds exactly: a ramp of greys, the corners of the cube, and random colours.
std::vector<Rgb> test_signals(std::size_t count);

}  // namespace rondo::test::reference
