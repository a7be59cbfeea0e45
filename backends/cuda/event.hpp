#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <vector>

#include "backends/backend.hpp"
#include "backends/cuda/driver.hpp"

namespace rondo::backend::cuda {

/// The events of one stream. Making one costs as much as recording it, so they are used again.
class EventPool : public std::enable_shared_from_this<EventPool> {
public:
    explicit EventPool(CUcontext context) : context_(context) {}
    EventPool(const EventPool&) = delete;
    EventPool& operator=(const EventPool&) = delete;
    ~EventPool();

    CUcontext context() const { return context_; }
    std::unique_ptr<Marker> record(CUstream stream, Timing timing);
    void give_back(CUevent event, Timing timing);

private:
    CUevent take(Timing timing);

    CUcontext context_;
    std::mutex mutex_;
    std::array<std::vector<CUevent>, 2> idle_;  ///< By Timing.
};

CUevent handle_of(const Marker& marker);

}  // namespace rondo::backend::cuda
