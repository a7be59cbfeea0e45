#include "rondo/host_memory.hpp"
#include "rondo/image.hpp"
#include "rondo/shared_buffer.hpp"
#include "selftest/support.hpp"

namespace rondo::selftest {
namespace {

void check_round_trips(const Queue& queue) {
    for (const std::size_t size : {1, 4097, 5'000'011}) {
        const Bytes sent = random_values<std::uint8_t>(size, size);
        expect_equal("plain memory", to_host(queue, to_device(queue, sent)), sent);

        const auto up = allocate_host<std::uint8_t>(queue.device(), size);
        const auto down = allocate_host<std::uint8_t>(queue.device(), size);
        std::ranges::copy(sent, up.begin());
        std::ranges::fill(down, 0);
        const Buffer<std::uint8_t> buffer(queue.device(), size);
        queue.upload(up, buffer);
        queue.download(buffer, down).wait();
        expect_equal("pinned memory", down, sent);
    }
}

void check_fills_and_copies(const Queue& queue) {
    Words expected = random_values<std::uint32_t>(10'000, 1);
    const Buffer<std::uint32_t> buffer = to_device(queue, expected);
    queue.fill(buffer.slice(3, 1001), 0x01020304);
    std::fill_n(expected.begin() + 3, 1001, 0x01020304);
    queue.copy(buffer.slice(501, 2003), buffer.slice(7001, 2003));
    std::copy_n(expected.begin() + 501, 2003, expected.begin() + 7001);
    expect_equal("the buffer", to_host(queue, buffer), expected);
}

void check_pitched_transfers(const Queue& queue) {
    constexpr std::size_t width = 37;
    constexpr std::size_t height = 21;
    constexpr std::size_t host_pitch = 41;
    constexpr std::size_t device_pitch = 64;
    constexpr std::size_t start = 5;
    const auto rows = allocate_host<std::uint8_t>(queue.device(), host_pitch * height);
    const auto returned = allocate_host<std::uint8_t>(queue.device(), width * height);
    std::ranges::copy(random_values<std::uint8_t>(rows.size(), 2), rows.begin());
    Bytes expected = random_values<std::uint8_t>(start + device_pitch * height, 3);
    const Buffer<std::uint8_t> buffer = to_device(queue, expected);
    const Buffer<std::uint8_t> picture = buffer.slice(start, device_pitch * height);
    queue.upload(rows, picture, {width, height}, {host_pitch}, {device_pitch});
    queue.download(picture, returned, {width, height}, {device_pitch}, {}).wait();

    Bytes packed(width * height);
    for (std::size_t y = 0; y < height; ++y) {
        std::copy_n(&rows[y * host_pitch], width, &expected[start + y * device_pitch]);
        std::copy_n(&rows[y * host_pitch], width, &packed[y * width]);
    }
    expect_equal("the rows and their gaps", to_host(queue, buffer), expected);
    expect_equal("the rows brought back", returned, packed);
}

void check_order_between_queues(const Queue& queue) {
    const Queue other(queue.device());
    const Buffer<std::uint32_t> buffer(queue.device(), 1 << 20);
    for (std::uint32_t round = 1; round <= 8; ++round) {
        queue.fill(buffer, round);
        other.wait(queue.mark());
        expect_equal("what the other queue read", to_host(other, buffer), Words(buffer.size(), round));
    }
}

void check_images(const Queue& queue) {
    const ImageFormat format{ChannelType::uint8, 4};
    if (!Image::supported(queue.device(), format)) throw Skipped("the device has no images of four bytes");
    const Bytes texels = random_values<std::uint8_t>(std::size_t{4} * 37 * 21, 4);
    const Image image(queue.device(), format, {37, 21});
    queue.write(texels, image);
    const Buffer<std::uint8_t> out(queue.device(), texels.size());
    queue.launch(kernel_of(queue, "images.cl", "read_texels"), {37, 21}, image, out);
    expect_equal("the texels", to_host(queue, out), texels);
}

void check_shared_buffers(const Queue& queue) {
    if (!queue.device().info().has_shared_buffers) throw Skipped("the device has no shared memory");
    Words values = random_values<std::uint32_t>(10'007, 5);
    const SharedBuffer<std::uint32_t> shared(queue.device(), values.size());
    {
        const HostView<std::uint32_t> mapped = shared.map(queue);
        std::ranges::copy(values, mapped.begin());
    }
    expect_equal("what the host wrote", to_host<std::uint32_t>(queue, shared), values);
    queue.launch(kernel_of(queue, "launches.cl", "triple_and_add"), {values.size()}, shared, 7U);
    for (std::uint32_t& value : values) value = 3 * value + 7;
    expect_equal("what the kernel wrote", shared.map(queue), values);
}

}  // namespace

Part transfer_part() {
    return {"transfers",
            {{"up and down", check_round_trips},
             {"fills and copies", check_fills_and_copies},
             {"rows with a pitch", check_pitched_transfers},
             {"two queues", check_order_between_queues},
             {"images", check_images},
             {"shared memory", check_shared_buffers}}};
}

}  // namespace rondo::selftest
