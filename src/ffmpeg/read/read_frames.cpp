// Reader::read_frames: a Reader of its own for each thread, all with copies of one index.

#include <atomic>
#include <future>
#include <thread>

#include "ffmpeg/read/reader_state.hpp"

namespace rondo::ffmpeg {

namespace {

constexpr const char* gathering = "Reader::read_frames";
/// Each has a decoder's memory.
constexpr std::size_t most_gatherers = 16;

/// Runs of `numbers`, which rise, that are decoded from one key frame.
std::vector<std::span<const std::size_t>> groups_of(std::span<const std::size_t> numbers, FrameIndex& index) {
    const auto key_of = [&](std::size_t number) {
        const std::optional<FrameIndex::Key> key = index.key_for(*index.frame(number));
        return key ? key->anchor.serial : 0;
    };
    std::vector<std::span<const std::size_t>> groups;
    while (!numbers.empty()) {
        std::size_t count = 1;
        while (count < numbers.size() && key_of(numbers[count]) == key_of(numbers[0])) ++count;
        groups.push_back(numbers.first(count));
        numbers = numbers.subspan(count);
    }
    return groups;
}

}  // namespace

std::vector<DecodedFrame> Reader::State::read_frames(std::span<const std::size_t> numbers) {
    FrameIndex& index = idle_cursor(gathering).index(gathering);
    std::vector<std::size_t> rising(numbers.begin(), numbers.end());
    std::ranges::sort(rising);
    rising.erase(std::ranges::unique(rising).begin(), rising.end());
    if (rising.empty()) return {};
    if (rising.back() >= cursor.frame_count()) {
        refuse("{}: there is no frame {} in {}, which has {}", gathering, rising.back(), feed->outline().info.name,
               index.count());
    }
    const std::vector<std::span<const std::size_t>> groups = groups_of(rising, index);

    Source source = *feed->source();
    const std::size_t cores = options.threads > 0 ? options.threads : std::max(std::thread::hardware_concurrency(), 1U);
    const std::size_t gatherers = source.is_remote() ? 1 : std::min({groups.size(), cores, most_gatherers});
    source.options.threads = std::min(cores / gatherers, most_gatherers);
    source.options.held_frames = 2;
    source.options.on_device = source.options.prefers_device = source.options.live = false;

    std::vector<DecodedFrame> found(rising.size());
    std::atomic<std::size_t> next_group = 0;
    const auto gather = [&] {
        State own(queue, source.options, [&](const ReaderOptions&) { return source; });
        own.cursor.index(gathering).adopt(index);
        for (std::size_t group = next_group++; group < groups.size(); group = next_group++) {
            for (const std::size_t& number : groups[group]) found[&number - rising.data()] = own.frame_at(number);
        }
        if (own.feed->damage().has_damage()) {
            feed->damage().report(DamageLog::Finder::message, own.feed->damage().losses().damage);
        }
    };
    std::vector<std::future<void>> runs(gatherers);
    for (auto& run : runs) run = std::async(std::launch::async, gather);
    for (auto& run : runs) run.get();

    std::vector<DecodedFrame> frames;
    frames.reserve(numbers.size());
    for (const std::size_t number : numbers)
        frames.push_back(found[std::ranges::lower_bound(rising, number) - rising.begin()]);
    return frames;
}

DecodedFrame Reader::State::frame_at(std::size_t number) {
    cursor.seek_frame(number);
    const SourceFrame next = cursor.read();
    check_not_cancelled();
    if (next.frame) return frame_of(next);
    check_ending();
    refuse<CorruptData>("{}: frame {} of {} does not decode", gathering, number, feed->outline().info.name);
}

}  // namespace rondo::ffmpeg
