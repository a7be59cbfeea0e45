#include "support/copy_floor.hpp"

#include <cstdint>
#include <memory>

#include "rondo/queue.hpp"

namespace rondo::bench {

Work copy_floor(const Device& device, std::size_t traffic, std::size_t places, std::size_t calls, std::string unit) {
    const Queue queue(device);
    const std::size_t bytes = traffic / 2 / 256 * 256;
    const Buffer<std::uint8_t> memory(device, 2 * places * bytes);
    queue.fill(memory, 1);
    const auto run = [=, next = std::make_shared<std::size_t>()] {
        for (std::size_t i = 0; i < calls; ++i) {
            const std::size_t place = (*next)++ % places;
            queue.copy(memory.slice(2 * place * bytes, bytes), memory.slice((2 * place + 1) * bytes, bytes));
        }
        queue.finish();
    };
    return {.run = run, .amount = calls, .unit = std::move(unit)};
}

}  // namespace rondo::bench
