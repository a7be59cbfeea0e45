#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "file_frames.hpp"
#include "worker.hpp"

namespace rondo::python {

/// A batch that a FileReader has been asked for.
struct BatchRequest {
    struct Result {
        FrameBatch batch;
        ffmpeg::Losses losses;
    };

    Request request;
    std::shared_ptr<Result> result;
    /// Follows each batch that Python has taken, and not those that are made ahead.
    Queue handover;
};

/// One opening of a video, on a thread of its own. Dropping it cancels what it waits for.
class FileReader {
public:
    /// `source` is what `options["kind"]` says.
    FileReader(const Device& device, py::handle source, const ReadingChain& chain, const py::dict& options);

    /// Throws as Reader's constructor does. No other call may come before.
    void wait_until_open() const { opened_->wait(); }

    /// The result of `task(FileFrames&)` on that thread.
    template <class Task>
    auto call(Task task) const {
        return worker_.call([frames = frames_, task] { return task(frames->value()); });
    }
    BatchRequest request(std::function<FrameBatch(FileFrames&)> make) const;
    void close() const { worker_.stop(); }

private:
    using Slot = std::optional<FileFrames>;
    FileReader(const Device& device, std::shared_ptr<Slot> frames);

    Slot* frames_;  ///< For the worker's tasks alone.
    Worker worker_;
    PooledQueue queue_;
    Queue fence_;
    Queue handover_;
    std::optional<Request> opened_;
};

/// Has Readers notice the damage that FFmpeg only logs, and keeps that log off the terminal.
void listen_to_ffmpeg();

}  // namespace rondo::python
