#pragma once

// How an area adds its benchmarks. Each is named AREA/CASE/WHO. WHO is `cuda` or `opencl` for Rondo; any other is a
// peer, and a peer of one back end alone ends in its name, as `raw-cuda`.
//
//     const Registration fill_cases([] {
//         add_rondo("memory/fill", [](const Device& device) {
//             const Queue queue(device);
//             const Buffer<int> buffer(device, 1 << 24);
//             const auto fill = [=] {
//                 queue.fill(buffer, 7);
//                 queue.finish();
//             };
//             return Work{.run = fill, .amount = buffer.size_bytes(), .unit = "B"};
//         });
//     });

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "rondo/device.hpp"

namespace rondo::bench {

/// One operation, ready to be timed by the wall clock.
struct Work {
    /// Returns when the device has finished. It is called once to warm up before it is timed.
    std::function<void()> run;
    /// How much one `run` does, in `unit`s ("B", "frames", "keys"). Without a unit, the table shows the time for one.
    std::size_t amount = 1;
    std::string unit;
    /// Optional: called before each `run`, and not timed.
    std::function<void()> reset;
};

/// Thrown while preparing, where a benchmark cannot run. Anything else thrown is a failure: check results that way.
class Skipped : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class Timing : std::uint8_t {
    repeated,      ///< As many runs as fill the minimum time.
    new_process,   ///< The first run in a new process, after one in this process.
    empty_caches,  ///< The first run in a new process, for which Rondo's and the drivers' caches of kernels are empty.
};

/// Adds `area_and_case`/`who`. `prepare` is called once, if the benchmark is selected; what its Work holds is dropped
/// when the next case starts.
void add(const std::string& area_and_case, const std::string& who, std::function<Work()> prepare,
         Timing timing = Timing::repeated);

/// Adds Rondo's own benchmarks of a case, one for each back end.
void add_rondo(const std::string& area_and_case, const std::function<Work(const Device&)>& prepare,
               Timing timing = Timing::repeated);

/// Calls a function that adds benchmarks, when the program starts. Several files may add to one case.
struct Registration {
    explicit Registration(void (*add_cases)()) { add_cases(); }
};

/// The device that `backend` and its peers are measured on. @throws Skipped if there is none.
Device device_for(Backend backend);

/// @throws Skipped unless `device` can hold `count` allocations of `bytes` each.
void require_room(const Device& device, std::size_t bytes, std::size_t count = 1);

/// The text of a kernel file under bench/: "stream/mean.cl".
std::string_view source(std::string_view path);

}  // namespace rondo::bench
