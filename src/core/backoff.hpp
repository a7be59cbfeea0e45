#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace rondo::detail {

/// Paces a loop that polls a device. Each pause is a fraction of the time waited so far, which bounds both the added
/// latency and the cost of a long wait. Drivers' own waits spin, and their callbacks stop after a fault.
class Backoff {
public:
    using Clock = std::chrono::steady_clock;

    void pause() const {
        using namespace std::chrono_literals;
        std::this_thread::sleep_for(std::clamp<Clock::duration>(waited() / 8, 50us, 2ms));
    }
    Clock::duration waited() const { return Clock::now() - start_; }
    void reset() { start_ = Clock::now(); }

private:
    Clock::time_point start_ = Clock::now();
};

}  // namespace rondo::detail
