// Sends data up, through a kernel and down: first one step at a time, then in pieces on three queues, so that one
// piece goes up while another comes down.

#include <fmt/format.h>

#include <chrono>
#include <numeric>
#include <string>

#include "example.hpp"

namespace {

constexpr std::size_t pieces = 16;
constexpr std::size_t piece_size = 1 << 20;

struct RoundTrip {
    void synchronous() const {
        compute.write(host, buffer);
        compute.launch(increment, {buffer.size()}, buffer);
        compute.read(buffer, host);
    }

    void overlapped() const {
        for (std::size_t first = 0; first < host.size(); first += piece_size) {
            const auto view = host.slice(first, piece_size);
            const auto piece = buffer.slice(first, piece_size);
            compute.wait(up.upload(view, piece));
            compute.launch(increment, {piece_size}, piece);
            down.wait(compute.mark(rondo::Timing::off));
            down.download(piece, view);
        }
        down.finish();
    }

    rondo::Device device;
    rondo::Kernel increment =
        rondo::Program(device, example::source("overlapped_copies/increment.cl")).kernel("increment");
    rondo::HostView<int> host = rondo::allocate_host<int>(device, pieces* piece_size);
    rondo::Buffer<int> buffer{device, host.size()};
    rondo::Queue up{device};
    rondo::Queue compute{device};
    rondo::Queue down{device};
};

template <class Way>
void time_and_check(const std::string& name, const rondo::HostView<int>& host, Way way) {
    std::iota(host.begin(), host.end(), 0);
    way();  // To warm up.
    const auto start = std::chrono::steady_clock::now();
    way();
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

    std::size_t wrong = 0;
    for (std::size_t i = 0; i < host.size(); ++i) wrong += host[i] == static_cast<int>(i) + 2 ? 0 : 1;
    example::check(wrong == 0, fmt::format("{} copies give the right result, in {:.2f} ms", name, time.count()));
}

void overlapped_copies(const rondo::Device& device) {
    const RoundTrip trip{device};
    time_and_check("synchronous", trip.host, [&] { trip.synchronous(); });
    time_and_check("overlapped", trip.host, [&] { trip.overlapped(); });
}

}  // namespace

int main() {
    return example::run(overlapped_copies);
}
