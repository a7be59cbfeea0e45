#include "lz4/decoder.hpp"
#include "lz4/samples.hpp"

using namespace rondo::test;

namespace {

/// 1 MiB of zeros with an index of version 1. Every later Rondo must read it.
Data stored_frame() {
    Data frame{0x04, 0x22, 0x4D, 0x18, 0x68, 0x40, 0x00, 0x00, 0x10, 0x00, 0x00, 0x00, 0x00, 0x00, 0xCE};
    const Data header{0x0B, 0x01, 0x00, 0x00};
    for (int block = 0; block < 16; ++block) {
        frame = joined({frame, header, {0x1F, 0x00, 0x01, 0x00}, Data(256, 0xFF), {0xE7, 0x50, 0, 0, 0, 0, 0}});
    }
    frame = joined({frame, {0, 0, 0, 0}, {0x5D, 0x2A, 0x4D, 0x18, 72, 0, 0, 0, 'R', 'N', 'D', 'O', 1, 0, 0, 0}});
    for (int block = 0; block < 16; ++block) frame = joined({frame, header});
    return frame;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(lz4)
BOOST_AUTO_TEST_SUITE(block_index)

RONDO_DEVICE_TEST(an_index_is_confirmed_only_where_it_agrees_with_its_frame) {
    const auto is_confirmed = [&](const Data& frame, const rondo::lz4::Tuning& tuning) {
        const auto layout =
            rondo::lz4::index_layout(std::span(frame).first<rondo::lz4::max_header_size>(), frame.size());
        return rondo::lz4::Decoder(queue, to_device(frame), tuning).confirm(layout.value());
    };
    Data shifted = stored_frame();  // the last two entries move a byte from one block to the other
    ++shifted[shifted.size() - 8];
    --shifted[shifted.size() - 4];
    for (const rondo::lz4::Tuning& tuning : lz4_tunings(device)) {
        BOOST_TEST(is_confirmed(stored_frame(), tuning));
        BOOST_TEST(!is_confirmed(shifted, tuning));
    }
}

RONDO_DEVICE_TEST_IF(version_one_is_written_and_read_as_documented, real_device) {
    const Data zeros(1 << 20);
    BOOST_TEST(rondo_compress(queue, zeros) == stored_frame(), boost::test_tools::per_element());
    BOOST_TEST((liblz4_decompress(stored_frame()) == zeros));

    const rondo::Counters before = device.counters();
    BOOST_TEST((rondo_decompress(queue, stored_frame(), zeros.size()) == zeros));
    // The index was used: the host read no block's header, but only the test's own output.
    BOOST_TEST(device.counters().downloaded_bytes - before.downloaded_bytes < zeros.size() + 200);
}

RONDO_DEVICE_TEST(entries_that_point_outside_the_input_are_not_followed) {
    for (const std::uint32_t entry : {0U, 266U, 65536U, 0x80010000U, 0x7FFFFFFFU}) {
        Data damaged = stored_frame();
        const Data field = fields({entry});
        std::copy(field.begin(), field.end(), damaged.end() - 12);
        BOOST_TEST(rondo_content_size(queue, damaged) == 1U << 20);
    }
}

RONDO_DEVICE_TEST_IF(a_damaged_or_lying_index_changes_nothing, real_device) {
    const Data content = joined({sample(Sample::picture, 9 * lz4_block), sample(Sample::text, 8 * lz4_block + 5)});
    const Data frame = rondo_compress(queue, content);
    const std::size_t entries = frame.size() - 18 * 4;
    const auto check = [&](const Data& input, const Data& expected) {
        BOOST_TEST((rondo_decompress(queue, input, expected.size() + 9) == expected));
        BOOST_TEST(rondo_content_size(queue, input) == expected.size());
    };
    for (std::size_t at = entries - 8; at < frame.size(); at += 3) {
        Data damaged = frame;
        damaged[at] ^= 0x81;
        check(damaged, content);
    }

    Data swapped = frame;
    std::swap_ranges(&swapped[entries], &swapped[entries + 4], &swapped[entries + 40]);
    check(swapped, content);

    // An index that passes a second frame off as the end of the last block.
    const Data extra = sample(Sample::noise, 50);
    const Data second = rondo_compress(queue, extra);
    const auto index = frame.begin() + entries - 16;
    const Data hiding = joined({{frame.begin(), index},
                                second,
                                {index, frame.end() - 4},
                                fields({static_cast<std::uint32_t>(5 + second.size())})});
    check(hiding, joined({content, extra}));

    check({frame.begin(), index}, content);
    check(joined({frame, frame}), joined({content, content}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
