#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "rondo/video.hpp"
#include "support/bench.hpp"

namespace rondo::bench {

/// The jobs that have peers on CUDA; and those that read every sample once, whose peer is the copy floor.
enum class ChainJob : std::uint8_t { tensor, rgb, lanczos, blur, beside_floor, other };

struct ChainCase {
    std::string name;
    ChainJob job;
    video::FrameFormat input;
    video::Chain chain;
    /// FFmpeg's filters for the same job, if it has some; and how far their result may be from Rondo's, in 8-bit codes.
    std::string ffmpeg_filters;
    double ffmpeg_distance = 3;
};

inline constexpr std::array<float, 3> tensor_mean{0.485F, 0.456F, 0.406F};
inline constexpr std::array<float, 3> tensor_deviation{0.229F, 0.224F, 0.225F};
/// A CPU gets fewer frames and calls than a GPU.
inline constexpr std::size_t cpu_frames_bytes = std::size_t{64} << 20;
inline constexpr std::size_t cpu_calls = 10;
inline constexpr std::size_t gpu_frames_bytes = std::size_t{400} << 20;
inline constexpr std::size_t gpu_calls = 100;

std::vector<ChainCase> chain_cases();
/// The weights of the case that blurs.
std::vector<float> blur_taps();

/// A packed frame of waves and noise, whose colours RGB can hold.
std::vector<std::uint8_t> chain_picture(const video::FrameFormat& format);

/// The frames of a case: together far more than a cache holds.
class ChainFrames {
public:
    using Call = std::function<void(const video::DeviceFrame& input, const video::DeviceFrame& output)>;

    ChainFrames(const Queue& queue, const ChainCase& of);

    /// Makes 100 calls, each on the next frames, and waits once.
    Work work(const Call& call) const;

    const video::DeviceFrame& input(std::size_t index) const { return inputs_[index]; }
    const video::DeviceFrame& output(std::size_t index) const { return outputs_[index]; }

private:
    Queue queue_;
    std::vector<video::DeviceFrame> inputs_;
    std::vector<video::DeviceFrame> outputs_;
};

std::vector<std::uint8_t> packed_bytes(const Queue& queue, const video::ConstDeviceFrame& frame);

/// @throws std::runtime_error unless a peer's packed result is within `limit` of Rondo's on average, in 8-bit codes.
void check_same_work(const Queue& queue, const ChainCase& of, const std::vector<std::uint8_t>& result, double limit);

}  // namespace rondo::bench
