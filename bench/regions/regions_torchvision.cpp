// torchvision, in a Python that stays up and does a run when it is told to.

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "regions/region_cases.hpp"

namespace rondo::bench {
namespace {

class TorchvisionPeer {
public:
    TorchvisionPeer(std::string function, std::size_t boxes, std::size_t width, std::size_t height) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw std::runtime_error("no socket pair");
        socket_ = ends[0];
        std::array<std::string, 7> words{"python3",
                                         "-c",
                                         std::string(source("regions/kernels/torchvision_peer.py")),
                                         std::move(function),
                                         std::to_string(boxes),
                                         std::to_string(width),
                                         std::to_string(height)};
        std::array<char*, words.size() + 1> arguments{};
        std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
            posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
        if (posix_spawnp(&process_, arguments[0], &actions, nullptr, arguments.data(), environ) != 0) process_ = 0;
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
    }
    TorchvisionPeer(const TorchvisionPeer&) = delete;
    TorchvisionPeer& operator=(const TorchvisionPeer&) = delete;

    ~TorchvisionPeer() {
        close(socket_);
        if (process_ != 0) waitpid(process_, nullptr, 0);
    }

    /// Gives its answer for these boxes. @throws Skipped if it did not start.
    template <class... Parts>
    std::uint64_t start(const Parts&... parts) const {
        std::uint64_t number = (std::span(parts).size_bytes() + ...);
        if (!tell(std::span(&number, 1)) || !(tell(std::span(parts)) && ...) ||
            recv(socket_, &number, sizeof(number), MSG_WAITALL) != sizeof(number))
            throw Skipped("python3 cannot run torchvision");
        return number;
    }

    void run() const {
        char byte = 0;
        if (!tell(std::span(&byte, 1)) || recv(socket_, &byte, 1, 0) != 1) throw std::runtime_error("Python has ended");
    }

private:
    template <class T>
    bool tell(std::span<T> values) const {
        return std::cmp_equal(send(socket_, values.data(), values.size_bytes(), MSG_NOSIGNAL), values.size_bytes());
    }

    int socket_ = -1;
    pid_t process_ = 0;
};

Work torchvision_crops(const CropCase& of) {
    std::vector<video::Region> all;
    for (const auto& list : of.box_lists()) all.insert(all.end(), list.begin(), list.end());
    const auto peer = std::make_shared<TorchvisionPeer>("roi_align", of.boxes, of.width, of.height);
    if (peer->start(all) != of.elements()) throw std::runtime_error("the peer's result has another size");
    return {.run = [peer] { peer->run(); }, .amount = numbered_calls(Queue(Device::open()), {}).amount};
}

Work torchvision_suppression(const SuppressionCase& of) {
    const auto [regions, scores, classes] = of.found();
    const auto peer = std::make_shared<TorchvisionPeer>("batched_nms", SuppressionCase::boxes, 0, 0);
    if (peer->start(regions, scores, classes) != of.expected_count(Queue(Device::open())))
        throw std::runtime_error("the peer keeps another number of boxes");
    return {.run = [peer] { peer->run(); }};
}

const Registration torchvision_regions([] {
    add(few_crops.name, "torchvision", [] { return torchvision_crops(few_crops); });
    for (const SuppressionCase& each : suppression_cases)
        add(each.name, "torchvision", [=] { return torchvision_suppression(each); });
});

}  // namespace
}  // namespace rondo::bench
