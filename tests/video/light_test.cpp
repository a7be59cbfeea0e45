// Chains that change a picture's light, against light_reference.hpp.

#include <algorithm>
#include <cmath>

#include "support/device_test.hpp"
#include "support/frames.hpp"
#include "support/refusal.hpp"
#include "video/chain_support.hpp"
#include "video/light_reference.hpp"

BOOST_AUTO_TEST_SUITE(video)
BOOST_AUTO_TEST_SUITE(light)

using namespace rondo;
using namespace rondo::video;
using namespace test::reference;
using test::FrameBytes;
using test::refused;
using test::run_chain;

namespace {

constexpr Light sdr{Primaries::bt709, Transfer::bt1886};
constexpr Light hlg{Primaries::bt2020, Transfer::hlg, 1000};

constexpr Light pq(double peak_nits) {
    return {Primaries::bt2020, Transfer::pq, peak_nits};
}

Colour colour_in(const Light& light) {
    const bool is_sdr = light.peak_nits == reference_white_nits;
    const ColourMatrix matrix = light.primaries == Primaries::bt2020 ? ColourMatrix::bt2020 : ColourMatrix::bt709;
    return {matrix, {}, {}, light.primaries, light.transfer, is_sdr ? 0 : static_cast<float>(light.peak_nits)};
}

/// Within half a code value of ten bits. A channel that a change of primaries all but cancels is instead within a
/// thousandth of the largest one's light.
void check_light(const Queue& queue, const Light& from, const Light& to) {
    const std::vector<Rgb> signals = test_signals(3000);
    const FrameFormat format{PixelFormat::rgb48, signals.size(), 1, colour_in(from)};
    const Chain chain = Chain().convert(PixelFormat::rgb48, colour_in(to));
    BOOST_TEST_INFO_SCOPE(to_string(format) << " to " << to_string(chain.output_format(format)));
    const std::vector<Rgb> found = rgb48_signals(run_chain(queue, chain, format, rgb48_bytes(signals)));
    for (std::size_t i = 0; i < signals.size(); ++i) {
        const Rgb expected = converted(signals[i], from, to);
        const Rgb nits = to.nits_of(expected);
        for (std::size_t c = 0; c < 3; ++c) {
            const bool is_cancelled = from.primaries != to.primaries &&
                                      std::abs(to.nits_of(found[i])[c] - nits[c]) < std::ranges::max(nits) / 1000;
            if (is_cancelled || std::abs(found[i][c] - expected[c]) < 0.5 / 1023) continue;
            BOOST_ERROR("pixel " << i << ", channel " << c << " is " << found[i][c] << ", not " << expected[c]);
            return;
        }
    }
    BOOST_TEST(found.size() == signals.size());
}

/// A flat picture of limited range and BT.2020's matrix.
FrameBytes flat_p010(const FrameFormat& format, const Rgb& signal) {
    const double luma = 0.2627 * signal[0] + 0.678 * signal[1] + 0.0593 * signal[2];
    const Rgb codes{64 + 876 * luma, 512 + 896 * (signal[2] - luma) / 1.8814, 512 + 896 * (signal[0] - luma) / 1.4746};
    FrameBytes bytes;
    for (std::size_t c = 0; c < 3; ++c) test::paint(format, bytes, c, [&](auto, auto) { return codes[c] / 1023; });
    return bytes;
}

Colour colour_after(std::string_view text, PixelFormat pixels, const Colour& colour) {
    return Chain::parse(text).output_format({pixels, 16, 16, colour}).colour;
}

}  // namespace

RONDO_DEVICE_TEST(pq_is_tone_mapped_from_any_peak) {
    for (const double peak : {250, 400, 1000, 4000, 10000}) check_light(queue, pq(peak), sdr);
    check_light(queue, {Primaries::display_p3, Transfer::pq, 600}, {Primaries::bt709, Transfer::srgb});
    check_light(queue, pq(4000), {Primaries::display_p3, Transfer::pq, 600});
}

RONDO_DEVICE_TEST(hlg_is_tone_mapped) {
    check_light(queue, hlg, sdr);
}

RONDO_DEVICE_TEST(pq_and_hlg_become_each_other) {
    check_light(queue, hlg, pq(1000));
    check_light(queue, pq(4000), hlg);
}

RONDO_DEVICE_TEST(sdr_changes_its_curve_and_its_gamut) {
    check_light(queue, {Primaries::bt2020, Transfer::bt1886}, sdr);
    check_light(queue, {Primaries::display_p3, Transfer::srgb}, {Primaries::bt601_625, Transfer::gamma28});
    check_light(queue, {Primaries::bt601_525, Transfer::gamma22}, {Primaries::bt709, Transfer::srgb});
    check_light(queue, sdr, pq(1000));
}

RONDO_DEVICE_TEST(linear_floats_hold_all_of_the_light) {
    const std::vector<Rgb> signals = test_signals(1000);
    const FrameFormat format{PixelFormat::rgb48, signals.size(), 1, colour_in(pq(10000))};
    const Chain chain = Chain::parse("convert=rgb_planar_float:transfer=linear:primaries=bt709");
    const std::vector<double> found =
        samples_of(chain.output_format(format), run_chain(queue, chain, format, rgb48_bytes(signals)));
    double largest = 0;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        const Rgb nits = in_primaries(pq(10000).nits_of(signals[i]), Primaries::bt2020, Primaries::bt709);
        for (std::size_t c = 0; c < 3; ++c) {
            const double error = found[c * signals.size() + i] * reference_white_nits - nits[c];
            largest = std::max(largest, std::abs(error) / (std::ranges::max(nits) + 0.1));
        }
    }
    BOOST_TEST(largest < 1e-4);
}

RONDO_DEVICE_TEST(a_red_patch_in_hdr_is_red_by_default) {
    const Rgb nits = Light{Primaries::bt709, Transfer::srgb}.nits_of({200 / 255.0, 40 / 255.0, 40 / 255.0});
    for (const Light& from : {hlg, pq(1000)}) {
        FrameFormat format{PixelFormat::p010, 6, 4, colour_in(from)};
        format.colour.peak_nits = 0;
        const Rgb signal = from.signal_of(in_primaries(nits, Primaries::bt709, from.primaries));
        const FrameBytes rgb = run_chain(queue, Chain().convert(PixelFormat::rgb), format, flat_p010(format, signal));
        BOOST_TEST((rgb[0] > 170 && rgb[1] < 60 && rgb[2] < 60));
        const Rgb expected = converted(signal, from, sdr);
        for (std::size_t i = 0; i < rgb.size(); ++i) BOOST_TEST(std::abs(rgb[i] - 255 * expected[i % 3]) < 1.5);
    }
}

RONDO_DEVICE_TEST(every_device_gives_the_same_tone_mapped_bytes) {
    const FrameFormat format{PixelFormat::p010, 531, 45, colour_in(pq(1500))};
    const FrameBytes bytes = test::random_frame_bytes(format, 5);
    for (const std::size_t padding : {0, 1}) {
        const FrameBytes result = run_chain(queue, Chain().convert(PixelFormat::nv12), format, bytes, padding);
        BOOST_TEST(test::checksum_of(result) == 414983504U);
    }
}

RONDO_DEVICE_TEST(a_fill_is_sdr_in_any_light) {
    const Chain chain = Chain().pad(2, 1, {0, 0, {0.8F, 0.4F, 0.1F}});
    for (const Light& light : {hlg, pq(1000), Light{Primaries::display_p3, Transfer::srgb}}) {
        const FrameFormat format{PixelFormat::rgb48, 1, 1, colour_in(light)};
        const Rgb found = rgb48_signals(run_chain(queue, chain, format, FrameBytes(6))).back();
        const Rgb expected = converted({0.8, 0.4, 0.1}, sdr, light);
        for (std::size_t c = 0; c < 3; ++c) BOOST_TEST(std::abs(found[c] - expected[c]) < 2e-5);
    }
}

RONDO_DEVICE_TEST(sdr_pixels_are_not_touched) {
    const Chain chain = Chain().convert(PixelFormat::rgb);
    FrameFormat format{PixelFormat::nv12, 64, 16};
    const FrameBytes bytes = test::random_frame_bytes(format, 1);
    const FrameBytes plain = run_chain(queue, chain, format, bytes);
    for (const Primaries primaries : {Primaries::bt709, Primaries::bt601_525, Primaries::bt601_625}) {
        for (const Transfer transfer : {Transfer::bt1886, Transfer::srgb, Transfer::gamma22, Transfer::gamma28}) {
            format.colour.primaries = primaries;
            format.colour.transfer = transfer;
            BOOST_TEST(run_chain(queue, chain, format, bytes) == plain);
            BOOST_TEST((chain.output_format(format).colour == format.colour));
        }
    }
    format.colour = colour_in(pq(1000));
    format.colour.matrix = ColourMatrix::bt709;
    BOOST_TEST(run_chain(queue, Chain::parse("convert=rgb:transfer=keep"), format, bytes) == plain);
}

RONDO_DEVICE_TEST(tone_mapped_floats_are_clipped_as_sdr_is) {
    const FrameFormat format{PixelFormat::rgb48, 4, 1, colour_in(pq(1000))};
    const Chain chain = Chain::parse("convert=rgb_planar_float,resize=16x1:filter=lanczos");
    const FrameBytes edge = rgb48_bytes({{0, 0, 0}, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}});
    const auto [least, most] =
        std::ranges::minmax(samples_of(chain.output_format(format), run_chain(queue, chain, format, edge)));
    BOOST_TEST(least == 0);
    BOOST_TEST(most == 1);
}

BOOST_AUTO_TEST_CASE(a_results_peak_is_true) {
    const auto peak_after = [](const char* text, Transfer transfer, float peak) {
        return colour_after(text, PixelFormat::rgb_planar_float, {.transfer = transfer, .peak_nits = peak}).peak_nits;
    };
    BOOST_TEST(peak_after("convert=rgb48:transfer=linear", Transfer::linear, 1000) == 0);
    BOOST_TEST(peak_after("convert=yuv444p10", Transfer::linear, 1000) == 0);
    BOOST_TEST(peak_after("convert=rgb_planar_half:transfer=linear", Transfer::pq, 700) == 700);
    BOOST_TEST(peak_after("convert=rgb48:transfer=pq", Transfer::linear, 0) == 0);
    BOOST_TEST(peak_after("convert=rgb48:transfer=pq", Transfer::bt1886, 0) == reference_white_nits);
    BOOST_TEST(peak_after("convert=nv12:peak_nits=600", Transfer::pq, 0) == 0);
    BOOST_TEST(peak_after("convert=p010:transfer=hlg:peak_nits=4000", Transfer::pq, 4000) == 1000);
}

RONDO_DEVICE_TEST(one_kernel_converts_any_matrix_to_a_named_one) {
    const Chain chain = Chain::parse("convert=nv12:matrix=bt709");
    chain.prepare(device, PixelFormat::nv12);
    const auto compiled = device.counters().compilations;
    const FrameFormat format{PixelFormat::nv12, 8, 2};
    const FrameBytes bytes = test::random_frame_bytes(format, 1);
    BOOST_TEST(run_chain(queue, chain, format, bytes) == bytes);
    BOOST_TEST(run_chain(queue, chain, {PixelFormat::nv12, 8, 2, {ColourMatrix::bt601}}, bytes) != bytes);
    BOOST_TEST(device.counters().compilations == compiled);
}

BOOST_AUTO_TEST_CASE(the_last_convert_decides_the_light) {
    const Colour hdr = colour_in(pq(4000));
    const auto after = [&](std::string_view text) { return colour_after(text, PixelFormat::p010, hdr); };
    for (const char* text : {"convert=nv12", "convert=rgb48", "convert=rgb_planar_float", "convert=p016,convert=grey"})
        BOOST_TEST((after(text) == colour_in(sdr)), text);
    for (const char* text :
         {"resize=8x8", "convert=yuv444p16", "convert=rgb,convert=p010", "convert=nv12:transfer=keep"})
        BOOST_TEST((after(text) == hdr), text);
    BOOST_TEST((after("convert=p010:transfer=hlg") == colour_in(hlg)));
    BOOST_TEST((after("convert=p010:peak_nits=600") == colour_in(pq(600))));
    BOOST_TEST((after("convert=rgb:primaries=display_p3").primaries == Primaries::display_p3));
    BOOST_TEST((colour_after("convert=rgb", PixelFormat::nv12, {}) == Colour{}));
}

RONDO_DEVICE_TEST(ycgco_is_converted_and_other_matrices_are_refused) {
    FrameFormat format{PixelFormat::yuv444p, 1, 1, {ColourMatrix::ycgco, ColourRange::full}};
    const Chain chain = Chain().convert(PixelFormat::rgb);
    // R = Y - Cg + Co, G = Y + Cg, B = Y - Cg - Co.
    BOOST_TEST(run_chain(queue, chain, format, {100, 128 + 30, 128 - 20}) == FrameBytes({50, 130, 90}));
    format.colour.matrix = ColourMatrix::ictcp;
    BOOST_TEST(refused<Unsupported>([&] { chain.output_format(format); }, {"ictcp"}));
    format.colour.matrix = ColourMatrix::bt2020_constant_luminance;
    BOOST_TEST(refused<Unsupported>([&] { chain.output_format(format); }, {"bt2020_constant_luminance"}));
    BOOST_TEST((Chain().resize(2, 2).output_format(format).colour == format.colour));
}

BOOST_AUTO_TEST_CASE(normalising_before_a_conversion_is_refused) {
    const auto normalised_to = [](const char* last, PixelFormat pixels, const Colour& colour) {
        return [=] { colour_after(std::string("normalise=0.5/0.5/0.5:deviation=1/1/1,") + last, pixels, colour); };
    };
    BOOST_TEST(refused(normalised_to("convert=rgb_planar_float", PixelFormat::nv12, {}), {"put convert first"}));
    BOOST_TEST(refused(normalised_to("convert=rgb_planar_float", PixelFormat::rgb48, colour_in(hlg)), {"light"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
