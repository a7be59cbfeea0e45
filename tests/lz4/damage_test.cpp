#include <random>

#include "lz4/decoder.hpp"
#include "lz4/format.hpp"
#include "lz4/samples.hpp"

using namespace rondo::test;

namespace {

Data frame_of_blocks(const rondo::lz4::FrameHeader& header, std::initializer_list<Data> blocks) {
    Data frame = rondo::lz4::header_bytes(header);
    for (const Data& block : blocks) frame = joined({frame, fields({static_cast<std::uint32_t>(block.size())}), block});
    return joined({frame, fields({0})});
}

void check_rejection(const rondo::Queue& queue, const Data& frames, std::initializer_list<std::string_view> words) {
    for (const rondo::lz4::Tuning& tuning : lz4_tunings(queue.device())) {
        BOOST_TEST(refused<rondo::CorruptData>([&] { rondo_decompress(queue, frames, 200000, tuning); }, words));
        BOOST_TEST(
            refused<rondo::CorruptData>([&] { rondo_decompress_stream(queue.device(), frames, tuning); }, words));
    }
}

void mutate(Data& bytes, std::mt19937& random) {
    const std::size_t at = random() % bytes.size();
    const auto from_there = bytes.begin() + at;
    const std::size_t count = std::min<std::size_t>(1 + random() % 4, bytes.size() - at);
    switch (random() % 8) {
        case 0:
            bytes.resize(at + 1);
            break;
        case 1:  // long lengths and far offsets
            std::fill_n(from_there, count, 255);
            break;
        case 2:
            std::fill_n(from_there, count, 0);
            break;
        case 3:
            bytes[at] = static_cast<std::uint8_t>(bytes[at] + (random() % 2 == 0 ? 1 : 255));
            break;
        case 4:  // the frame's header, or the first block's
            bytes[at % 20] ^= static_cast<std::uint8_t>(1 << random() % 8);
            break;
        default:
            bytes[at] ^= static_cast<std::uint8_t>(1 << random() % 8);
    }
}

/// Whether Rondo took the frames. It must then have given what liblz4 gives.
bool refuses_or_agrees(const rondo::Queue& queue, const Data& frames, std::size_t room,
                       const rondo::lz4::Tuning& tuning) {
    try {
        const Data content = rondo_decompress(queue, frames, room, tuning);
        BOOST_TEST((liblz4_decompress(frames) == content));
        return true;
    } catch (const rondo::CorruptData&) {
    } catch (const rondo::Unsupported&) {
    } catch (const rondo::InvalidArgument&) {
        BOOST_TEST(liblz4_decompress(frames).value_or(Data()).size() > room);
    }
    return false;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(lz4)
BOOST_AUTO_TEST_SUITE(damage)

RONDO_DEVICE_TEST(every_proper_prefix_is_an_error) {
    const Data content = sample(Sample::text, 150);
    LZ4F_frameInfo_t linked{};
    for (const Data& frame : {rondo_compress(queue, content), rondo_compress(queue, content, {true, true}),
                              liblz4_compress(content, linked, 60), rondo_compress(queue, {})}) {
        for (auto end = frame.begin() + 1; end != frame.end(); ++end) {
            const Data prefix(frame.begin(), end);
            BOOST_TEST(refused<rondo::CorruptData>([&] { rondo_decompress(queue, prefix, 150); }, {"the input ends"}));
            BOOST_TEST(refused<rondo::CorruptData>([&] { rondo_content_size(queue, prefix); }, {"the input ends"}));
        }
        const Data without_last_field(frame.begin(), frame.end() - 4);
        check_rejection(queue, without_last_field, {"the input ends"});
    }
}

RONDO_DEVICE_TEST(a_faulty_block_is_named_with_the_reason) {
    const Data good{0x50, 'a', 'b', 'c', 'd', 'e'};
    const auto check = [&](const Data& block, std::string_view reason) {
        check_rejection(queue, frame_of_blocks({}, {good, block}), {"block 1 of the frame at byte 0", reason});
    };
    check(joined({{0x10, 'a', 0, 0}, good}), "offset 0");
    check(joined({{0x10, 'a', 2, 0}, good}), "dictionary");
    check({0x50, 'a', 'b'}, "inside a sequence");
    check({0xF0, 255, 255}, "inside a sequence");
    check({0x10, 'a', 1}, "inside a sequence");
    check({0x1F, 'a', 1, 0, 255}, "inside a sequence");
    check({0x10, 'a', 1, 0}, "too near its end");
    check({0x10, 'a', 1, 0, 0x10, 'b'}, "too near its end");
    check(joined({{0x1F, 'a', 1, 0}, Data(257, 255), {0}, good}), "more than the frame's block size");
    check(Data(65537), "at most 65536");

    // A linked block may use the five bytes before it, but nothing of the frame before.
    const Data fine = frame_of_blocks({.is_linked = true}, {good, joined({{0x00, 5, 0}, good})});
    BOOST_TEST((rondo_decompress(queue, fine, 14) == liblz4_decompress(fine)));
    check_rejection(queue, joined({fine, frame_of_blocks({.is_linked = true}, {good, joined({{0x00, 6, 0}, good})})}),
                    {"block 1 of the frame at byte 34", "before the start"});
}

RONDO_DEVICE_TEST(a_faulty_frame_is_named_with_the_reason) {
    const Data frame = rondo_compress(queue, sample(Sample::text, 500), {.blocks = true, .content = true});
    const auto flipped = [&](std::size_t at) {
        Data damaged = frame;
        damaged[at] ^= 64;
        return damaged;
    };
    check_rejection(queue, flipped(0), {"magic number"});
    check_rejection(queue, flipped(4), {"version 0"});
    check_rejection(queue, flipped(8), {"header checksum"});
    check_rejection(queue, flipped(30), {"block 0", "block checksum"});
    check_rejection(queue, flipped(frame.size() - 1), {"content checksum"});
    check_rejection(queue, joined({frame, Data(9, 'x')}), {"byte " + std::to_string(frame.size()), "magic number"});
    check_rejection(queue, frame_of_blocks({.content_size = 2}, {{0x10, 'a'}}), {"size of 2 bytes", "hold 1"});
}

RONDO_DEVICE_TEST(a_block_that_changes_after_its_check_is_an_error) {
    const auto with_match = [](std::uint8_t length) { return Data{0x1F, 'a', 1, 0, length, 0x50, 1, 2, 3, 4, 5}; };
    constexpr std::uint32_t block_size = 11;
    constexpr std::uint64_t content_size = 1 + 4 + 15 + 200 + 5;
    for (const rondo::lz4::Tuning& tuning : lz4_tunings(device)) {
        for (const bool is_linked : {false, true}) {
            const rondo::lz4::Batch as_measured{
                .blocks = {{.header = block_size, .limit_bits = 16, .is_linked = is_linked}, {.target = content_size}},
                .parts = {},
                .cuts = {}};
            // Stale scratch memory, which as links would lead far outside it.
            queue.fill(queue.scratch<std::uint32_t>(1024), 0x7FFF0000);
            const rondo::Buffer<std::uint8_t> out(device, content_size);
            const auto decode = [&](std::uint8_t length) {
                rondo::lz4::Decoder(queue, to_device(with_match(length)), tuning).decode(as_measured, out);
                queue.finish();
            };
            BOOST_TEST(refused<rondo::CorruptData>([&] { decode(0); }, {"changed", "another size"}));
            decode(200);
            BOOST_TEST(to_host(out) == joined({Data(content_size - 5, 'a'), Data{1, 2, 3, 4, 5}}));
        }
    }
}

RONDO_DEVICE_TEST(a_size_in_a_header_is_not_believed) {
    const Data frame = frame_of_blocks({.content_size = std::uint64_t{1} << 60}, {{0x10, 'a'}});
    check_rejection(queue, frame, {"1152921504606846976"});
    BOOST_TEST(refused<rondo::CorruptData>([&] { rondo_content_size(queue, frame); }, {"at most 510"}));
    check_rejection(queue, fields({0x184D2A50, 0xFFFFFFFF, 0}), {"skippable"});
}

RONDO_DEVICE_TEST(mutations_give_an_error_or_the_bytes_of_liblz4) {
    const bool is_slow = is_simulator(device.info());
    const std::size_t part = is_slow ? 90 : 1500;
    const Data content = joined(
        {sample(Sample::text, part), Data(300, 9), sample(Sample::picture, part), sample(Sample::patchwork, part)});
    LZ4F_frameInfo_t independent{};
    independent.blockMode = LZ4F_blockIndependent;
    const std::vector<Data> frames{rondo_compress(queue, content), liblz4_compress(content, independent, 4 * part),
                                   liblz4_compress(content, {}, 2 * part),
                                   rondo_compress(queue, content, {true, true})};
    std::mt19937 random(44);
    const int count = is_slow ? 48 : device.info().type == rondo::DeviceType::cpu ? 1000 : 200;
    int taken = 0;
    for (int round = 0; round < count; ++round) {
        Data damaged = frames[round % frames.size()];
        for (std::size_t changes = 1 + random() % 2; changes > 0; --changes) mutate(damaged, random);
        BOOST_TEST_CONTEXT("round " << round) {
            const auto tunings = lz4_tunings(device);
            const bool is_taken = refuses_or_agrees(queue, damaged, content.size() + 50, tunings[0]);
            for (const auto& other : std::span(tunings).subspan(1)) {
                BOOST_TEST(refuses_or_agrees(queue, damaged, content.size() + 50, other) == is_taken);
            }
            taken += is_taken ? 1 : 0;
        }
    }
    BOOST_TEST(taken > count / 10);
    BOOST_TEST(taken < count * 9 / 10);
}

// With an index, blocks are decoded without having been measured.
RONDO_DEVICE_TEST_IF(mutations_of_an_indexed_frame_do_the_same, real_device) {
    Data content(16 * lz4_block - 1000);
    const Data patch = sample(Sample::patchwork, 3000);
    for (std::size_t at = 0; at < content.size(); at += lz4_block) std::copy(patch.begin(), patch.end(), &content[at]);
    const Data frame = rondo_compress(queue, content);
    std::mt19937 random(45);
    for (int round = 0; round < 60; ++round) {
        Data damaged = frame;
        mutate(damaged, random);
        refuses_or_agrees(queue, damaged, content.size(), rondo::lz4::tuning_for(device));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
