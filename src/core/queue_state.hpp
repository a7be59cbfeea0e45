#pragma once

#include <atomic>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "core/device_state.hpp"
#include "core/scratch_pool.hpp"
#include "core/watcher.hpp"
#include "core/worker.hpp"
#include "rondo/callback.hpp"
#include "rondo/event.hpp"
#include "rondo/replay.hpp"
#include "trace/queue_track.hpp"

namespace rondo::detail {

class Recorder;
struct KernelState;

struct EventState {
    std::shared_ptr<QueueState> queue;
    std::shared_ptr<const backend::Marker> marker;
    std::uint64_t batch = 0;  ///< The last one that ends at or before the marker.
};

/// A stream, and the bookkeeping of its work in flight.
///
/// What work uses is held in batches. A launch only adds to the open batch, so it costs no event; a marker closes the
/// batch. Whoever sees the marker reached retires the batch, which releases what it holds. A watcher thread does both
/// for a queue that nobody calls, and the queue keeps itself alive until its last batch is retired.
class QueueState : public std::enable_shared_from_this<QueueState> {
public:
    /// The right to queue work, which keeps the order of the batches that of the stream.
    class Submission {
    public:
        explicit Submission(QueueState& queue);

        /// The stream, after any launches that a Replay held back have been put on it.
        backend::Stream& stream();
        /// The same for the program itself, which may put work there from now on.
        backend::Stream& expose_stream();
        /// Queues `launch`, or leaves it with a Replay. `describe` is called only while the timeline is on.
        template <class Describe>
        void launch(const std::shared_ptr<KernelState>& kernel, backend::Launch launch, const Describe& describe) {
            if (!queue_.track_) return launch_with(kernel, launch, nullptr);
            const trace::Label label = describe();
            launch_with(kernel, launch, &label);
        }
        /// Holds `object` until the work of this submission has ended. Call it before queueing that work.
        void keep(std::shared_ptr<const void> object);
        /// The same for memory. The work also follows an unmap of it, which may be waiting on another queue.
        void keep(const DeviceSpan& span);
        /// The same for one of Rondo's own objects, unless the batch is seen to hold it already.
        template <class T>
        void keep_once(const std::shared_ptr<T>& object) {
            if (!is_kept(object.get())) keep(object);
        }
        void verify(Callback check);
        /// The work up to `end_slice` or `close` is one slice of the timeline. `describe` is called only if that is on.
        template <class Describe>
        void begin_slice(const Describe& describe) {
            if (queue_.track_) open_slice(describe());
        }
        void end_slice() {
            if (slice_) close_slice(process::own(stream().mark(Timing::on)));
        }
        /// Ends the batch at `marker`, the last thing queued.
        Event close(std::unique_ptr<backend::Marker> marker);

    private:
        friend QueueState;
        Submission(QueueState& queue, std::adopt_lock_t /*the_caller_has_the_lock*/) : queue_(queue) {}

        void launch_with(const std::shared_ptr<KernelState>& kernel, backend::Launch& launch,
                         const trace::Label* label);
        bool is_kept(const void* object) const;
        void open_slice(trace::Label label);
        void close_slice(std::shared_ptr<const backend::Marker> end);

        QueueState& queue_;
        std::unique_lock<std::mutex> lock_;
        std::unique_ptr<trace::QueuedSlice> slice_;
    };

    /// With a `parent`, its side queue. `owner` keeps a program's own stream alive.
    static std::shared_ptr<QueueState> make(const Device& device, std::unique_ptr<backend::Stream> stream,
                                            QueueOptions options, QueueState* parent = nullptr,
                                            std::shared_ptr<const void> owner = nullptr);
    static std::vector<std::shared_ptr<QueueState>> all();
    static std::vector<std::shared_ptr<QueueState>> all_of(const DeviceState& device);

    const Device& device() const { return device_; }
    DeviceState& device_state() const { return device_state_; }
    const QueueOptions& options() const { return options_; }

    ScratchPool& scratch() const { return *scratch_; }

    Event mark(Timing timing);
    void on_done(Callback callback);

    /// Until `end_replay`, launches wait: in `recorder` where the stream has graphs, and else in the driver. False, and
    /// nothing changes, if the queue is in a replay already.
    bool begin_replay(Recorder& recorder, const ReplayOptions& options);
    void end_replay();
    /// The same, but it leaves an error for the next wait.
    void end_replay_quietly();
    /// For a new queue on the program's own stream.
    void note_stream_exposed() { is_stream_exposed_ = true; }
    /// A hint: another thread may change it at any time.
    bool is_recording() const { return recorder() != nullptr; }

    /// @throws InvalidArgument, naming `action`, from a callback of this queue.
    void check_may_wait(const char* action) const;
    // These throw the queue's next error.
    void wait(const EventState& event);
    bool poll(const EventState& event);
    void finish();

    // These leave errors for later.
    /// Waits for Rondo's own work so far, if there is any, and retires it.
    void settle_if_busy();
    /// The same for the callbacks too, and for the work that they queue.
    void drain();
    /// Retires what has ended, and sees to it that the rest can be. It does not wait for the device.
    void catch_up();

private:
    struct Batch {
        std::uint64_t number = 0;
        /// Null where `settle` closed the batch: it waits for the whole stream.
        std::shared_ptr<const backend::Marker> marker;
        boost::container::small_vector<std::shared_ptr<const void>, 4> kept;
        std::vector<Callback> checks;

        bool holds_nothing() const { return kept.empty() && checks.empty(); }
    };

    /// What a queue shares with its side queues.
    struct Errors {
        std::mutex mutex;
        std::exception_ptr failure;              ///< The driver's, which tells each who asks of the same one.
        std::deque<std::exception_ptr> waiting;  ///< Of callbacks and checks.
    };

    enum class Progress : std::uint8_t { running, ended, failed };

    QueueState(const Device& device, std::unique_ptr<backend::Stream> stream, QueueOptions options,
               std::shared_ptr<const void> owner);

    /// Needs `submit_mutex_`. Gives the number of the last closed batch.
    std::uint64_t close_batch(std::shared_ptr<const backend::Marker> marker);
    /// Calls `ask`, which says whether the work has ended, and notes a failure.
    template <class Ask>
    Progress observe(Ask ask);
    void retire_through(std::uint64_t batch, Progress progress);

    Recorder* recorder() const { return recorder_.load(std::memory_order_relaxed); }
    void let_go_if_idle();
    /// Waits for all that is on the stream, and retires it.
    void settle();

    void note_failure(std::exception_ptr failure);
    void note_error(std::exception_ptr error);
    void throw_error();
    std::vector<std::shared_ptr<QueueState>> with_side_queues();

    void close_unattended();
    void retire_reached();

    const Device device_;
    DeviceState& device_state_;
    const QueueOptions options_;
    const std::shared_ptr<const void> stream_owner_;
    const process::Owned<backend::Stream> stream_;
    const std::shared_ptr<ScratchPool> scratch_ = std::make_shared<ScratchPool>();
    std::shared_ptr<Errors> errors_ = std::make_shared<Errors>();
    std::shared_ptr<QueueState> parent_;        ///< Kept, so that its own parent finds this queue through it.
    std::unique_ptr<trace::QueueTrack> track_;  ///< Null unless the timeline is on.
    Worker callbacks_;
    Watcher watcher_;
    std::atomic<std::uint64_t> submissions_by_callbacks_ = 0;

    std::mutex submit_mutex_;
    Batch open_;
    std::uint64_t last_closed_ = 0;
    std::shared_ptr<QueueState> self_;  ///< While there may be a batch.
    bool is_stream_exposed_ = false;
    bool is_in_replay_ = false;
    bool stops_recording_when_exposed_ = false;
    std::atomic<Recorder*> recorder_ = nullptr;

    std::mutex lists_mutex_;  ///< Never held across a call out.
    std::deque<Batch> closed_;
    std::vector<std::weak_ptr<QueueState>> side_queues_;

    /// Held while a batch is released, so that a wait cannot overtake that. An owner's deleter may call the queue.
    std::recursive_mutex retire_mutex_;
};

}  // namespace rondo::detail
