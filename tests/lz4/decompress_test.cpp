#include "lz4/samples.hpp"

using namespace rondo::test;

namespace {

/// Bits 0 to 3 choose linked blocks, the two checksums and the content size.
LZ4F_frameInfo_t frame_options(unsigned bits, LZ4F_blockSizeID_t block_size, std::size_t content_size) {
    LZ4F_frameInfo_t frame{};
    frame.blockSizeID = block_size;
    frame.blockMode = (bits & 1) != 0 ? LZ4F_blockLinked : LZ4F_blockIndependent;
    frame.blockChecksumFlag = (bits & 2) != 0 ? LZ4F_blockChecksumEnabled : LZ4F_noBlockChecksum;
    frame.contentChecksumFlag = (bits & 4) != 0 ? LZ4F_contentChecksumEnabled : LZ4F_noContentChecksum;
    frame.contentSize = (bits & 8) != 0 ? content_size : 0;
    return frame;
}

void check_every_reader(const rondo::Queue& queue, const Data& frames, const Data& content) {
    BOOST_TEST(rondo_content_size(queue, frames) == content.size());
    BOOST_TEST((rondo_decompress(queue, frames, content.size() + 100) == content));
    for (const rondo::lz4::Tuning& tuning : lz4_tunings(queue.device())) {
        BOOST_TEST((rondo_decompress(queue, frames, content.size(), tuning) == content),
                   "serial: " << tuning.is_serial);
        BOOST_TEST((rondo_decompress_stream(queue.device(), frames, tuning) == content),
                   "serial: " << tuning.is_serial);
    }
}

std::string real_gpu(const rondo::DeviceInfo& info) {
    return is_simulator(info) ? real_device(info) : runs_both_schedules(info);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(lz4)
BOOST_AUTO_TEST_SUITE(decompress)

RONDO_DEVICE_TEST_IF(reads_every_kind_and_size_from_liblz4, real_device) {
    unsigned bits = 0;
    for (const Sample kind : all_samples) {
        for (const std::size_t size : {0, 1, 12, 13, 65535, 65536, 65537}) {
            BOOST_TEST_CONTEXT("kind " << static_cast<int>(kind) << ", size " << size) {
                const Data content = sample(kind, size);
                check_every_reader(queue, liblz4_compress(content, frame_options(bits++, LZ4F_max64KB, size)), content);
            }
        }
    }
}

RONDO_DEVICE_TEST_IF(reads_every_block_size_and_option, real_device) {
    const Data content = joined({sample(Sample::text, 1 << 20), sample(Sample::noise, 1 << 20),
                                 sample(Sample::zeros, 1 << 20), sample(Sample::patchwork, (1 << 20) + 70000)});
    for (const auto block_size : {LZ4F_max64KB, LZ4F_max256KB, LZ4F_max1MB, LZ4F_max4MB}) {
        for (const unsigned bits : {0, 1, 6, 11, 13}) {
            const Data frame = liblz4_compress(content, frame_options(bits, block_size, content.size()));
            BOOST_TEST((rondo_decompress(queue, frame, content.size()) == content), block_size << ", " << bits);
            BOOST_TEST((rondo_decompress_stream(device, frame, lz4_tunings(device).front()) == content));
        }
    }
}

RONDO_DEVICE_TEST_IF(reads_a_large_block_in_parts, real_gpu) {
    const Data content =
        joined({sample(Sample::text, 20000), sample(Sample::noise, 60000), sample(Sample::patchwork, 30000)});
    const Data frame = liblz4_compress(content, frame_options(0, LZ4F_max256KB, 0));
    rondo::lz4::Tuning tuning = lz4_tunings(device).front();
    tuning.traced_bytes = 30000;
    BOOST_TEST((rondo_decompress(queue, frame, content.size(), tuning) == content));
}

RONDO_DEVICE_TEST(reads_short_blocks) {
    const bool is_slow = is_simulator(device.info());
    for (const Sample kind : {Sample::text, Sample::patchwork, Sample::zeros}) {
        const Data content = sample(kind, is_slow ? 300 : 150000);
        for (const unsigned bits : {6, 9}) {
            const auto options = frame_options(bits, LZ4F_max64KB, content.size());
            check_every_reader(queue, liblz4_compress(content, options, is_slow ? 111 : 5003), content);
        }
    }
}

RONDO_DEVICE_TEST(reads_concatenated_and_skippable_frames) {
    const Data first = sample(Sample::text, 100);
    const Data second = sample(Sample::patchwork, 300);
    const Data skipped = joined({fields({0x184D2A5F, 70001}), Data(70001, 4)});
    const Data nothing_stored = joined({{0x04, 0x22, 0x4D, 0x18, 0x60, 0x40, 0x82}, fields({0x80000000, 0})});
    const Data frames =
        joined({fields({0x184D2A50, 0}), rondo_compress(queue, first, {.content = true}), skipped, liblz4_compress({}),
                nothing_stored, liblz4_compress(second, frame_options(7, LZ4F_max4MB, 0), 110), skipped});
    BOOST_TEST((liblz4_decompress(frames) == joined({first, second})));
    check_every_reader(queue, frames, joined({first, second}));
    check_every_reader(queue, skipped, {});
    check_every_reader(queue, {}, {});
}

RONDO_DEVICE_TEST_IF(follows_a_chain_of_thousands_of_blocks, real_device) {
    const Data content = sample(Sample::text, 400000);
    const Data frame = liblz4_compress(content, frame_options(3, LZ4F_max64KB, 0), 41);
    BOOST_TEST((rondo_decompress(queue, joined({frame, frame}), 800000) == joined({content, content})));
}

RONDO_DEVICE_TEST_IF(a_small_output_is_refused_with_the_size_and_left_alone, real_device) {
    const Data content = sample(Sample::text, 20 * lz4_block);
    for (const Data& frame : {rondo_compress(queue, content), liblz4_compress(content)}) {
        BOOST_TEST(refused([&] { rondo_decompress(queue, frame, content.size() - 1, lz4_tunings(device).front()); },
                           {"1310720", "1310719"}));
    }
}

RONDO_DEVICE_TEST(legacy_and_dictionary_frames_are_named) {
    const Data legacy = joined({fields({0x184C2102, 2}), {0x10, 'a'}});
    BOOST_TEST(refused<rondo::Unsupported>([&] { rondo_decompress(queue, legacy, 9); }, {"legacy"}));
    LZ4F_frameInfo_t options{};
    options.dictID = 77;
    const Data frame = liblz4_compress({1, 2, 3}, options);
    BOOST_TEST(refused<rondo::Unsupported>([&] { rondo_decompress(queue, frame, 9); }, {"dictionary 77"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
