#include "backends/cuda/event.hpp"

#include <utility>

namespace rondo::backend::cuda {
namespace {

class CudaEvent final : public Marker {
public:
    CudaEvent(std::shared_ptr<EventPool> pool, CUevent handle, Timing timing)
        : pool_(std::move(pool)), handle_(handle), timing_(timing) {}
    ~CudaEvent() override { pool_->give_back(handle_, timing_); }

    CUevent handle() const { return handle_; }

    bool reached() const override {
        const BesideCapture current(pool_->context());
        const CUresult result = driver().cuEventQuery(handle_);
        if (result == CUDA_ERROR_NOT_READY) return false;
        check(result, "finish its work");
        return true;
    }

    void wait() const override {
        const Current current(pool_->context());
        check(driver().cuEventSynchronize(handle_), "finish its work");
    }

    bool is_timed() const override { return timing_ == Timing::on; }

    double seconds_since(const Marker& start) const override {
        const Current current(pool_->context());
        float milliseconds = 0;
        check(driver().elapsed_time(&milliseconds, handle_of(start), handle_), "time two events");
        return milliseconds / 1e3;
    }

private:
    std::shared_ptr<EventPool> pool_;
    CUevent handle_;
    Timing timing_;
};

}  // namespace

EventPool::~EventPool() {
    const Current current(context_);
    for (const std::vector<CUevent>& events : idle_) {
        for (CUevent event : events) driver().cuEventDestroy(event);
    }
}

std::unique_ptr<Marker> EventPool::record(CUstream stream, Timing timing) {
    const Current current(context_);
    auto event = std::make_unique<CudaEvent>(shared_from_this(), take(timing), timing);
    check(driver().cuEventRecord(event->handle(), stream), "record an event");
    return event;
}

CUevent EventPool::take(Timing timing) {
    CUevent event = nullptr;
    std::unique_lock lock(mutex_);
    std::vector<CUevent>& idle = idle_.at(static_cast<std::size_t>(timing));
    if (idle.empty()) {
        lock.unlock();
        check(driver().cuEventCreate(&event, timing == Timing::on ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING),
              "make an event");
    } else {
        event = idle.back();
        idle.pop_back();
    }
    return event;
}

void EventPool::give_back(CUevent event, Timing timing) {
    const std::lock_guard lock(mutex_);
    idle_.at(static_cast<std::size_t>(timing)).push_back(event);
}

CUevent handle_of(const Marker& marker) {
    return static_cast<const CudaEvent&>(marker).handle();
}

}  // namespace rondo::backend::cuda
