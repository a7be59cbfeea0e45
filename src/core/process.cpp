#include "core/process.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "common/refuse.hpp"
#include "core/background.hpp"
#include "core/queue_state.hpp"
#include "core/registry.hpp"

namespace rondo::detail::process {
namespace {

std::atomic<bool> is_started = false;
std::atomic<bool> is_forked = false;
std::atomic<bool> is_exiting = false;
std::atomic<bool> is_drained = false;

/// Lets compilations and queued work end before the drivers shut down, and keeps Rondo's threads out of the drivers
/// from then on.
void drain_at_exit() {
    if (!is_started || is_forked) return;
    is_exiting = true;
    background::wait();
    for (const auto& queue : QueueState::all()) queue->drain();
    is_drained = true;
    for (const auto& device : open_devices()) device->releaser.flush();
    trace::flush();
}

/// The main thread's objects are destroyed before every static one. That matters to PoCL, whose threads compile a
/// kernel at its first launch, with static objects that may be younger than any `atexit` handler.
struct MainThreadExit {
    ~MainThreadExit() {
        if (gettid() == getpid()) drain_at_exit();
    }
};

const bool main_thread_watched = [] {
    thread_local const MainThreadExit watch;
    return true;
}();

/// Rondo's threads outlive its handles, so `dlclose` must not unmap their code.
void stay_loaded() {
    Dl_info self{};
    if (dladdr(&main_thread_watched, &self) != 0) dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

}  // namespace

void driver_started() {
    if (!is_started.exchange(true)) {
        pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
        stay_loaded();
    }
    std::atexit(drain_at_exit);
}

void kernel_launched() {
    // For a library that was loaded, or a process that exits, on another thread than the main one.
    [[maybe_unused]] static const int registered = std::atexit(drain_at_exit);
}

void keep_for_good(const void* object) noexcept {
    struct Kept {
        const void* object;
        const Kept* next;
    };
    static std::atomic<const Kept*> newest = nullptr;
    if (auto* kept = new (std::nothrow) Kept{object, nullptr}) kept->next = newest.exchange(kept);
}

void check_not_forked() {
    if (forked()) {
        refuse<DeviceError>(
            "this process was made by fork after Rondo had started a driver, and drivers do not survive a fork; "
            "fork before the first call, or exec in the child");
    }
}

bool forked() {
    return is_forked.load(std::memory_order_relaxed);
}

bool exiting() {
    return is_exiting;
}

bool abandoned() {
    return forked() || is_drained.load(std::memory_order_relaxed);
}

}  // namespace rondo::detail::process
