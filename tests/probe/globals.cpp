// Keeps Rondo's handles in globals, and leaves work queued. Built as a program and as a plug-in.

#include <rondo/rondo.hpp>

namespace {

const rondo::Device global_device = rondo::Device::open();
const rondo::Queue global_queue(global_device);
const rondo::Buffer<unsigned> global_buffer(global_device, 1 << 16);
const rondo::Kernel global_kernel = rondo::Program(global_device, R"(
    kernel void stir(global uint* values) {
        for (int i = 0; i < 100; ++i) values[get_global_id(0)] = values[get_global_id(0)] * 3 + i;
    })")
                                        .kernel("stir");

/// Goes on using the queue from a static destructor.
const struct LastWork {
    ~LastWork() { global_queue.fill(global_buffer, 0); }
} last_work;

void call_back_for_ever() {
    global_queue.on_done([held = global_buffer] { call_back_for_ever(); });
}

}  // namespace

extern "C" int queue_work() {
    global_queue.upload(rondo::allocate_host<unsigned>(global_device, 1 << 16), global_buffer);
    global_queue.launch(global_kernel, {global_buffer.size()}, global_buffer);
    call_back_for_ever();
    return 0;
}

#ifdef RONDO_PROBE_MAIN
int main() {
    return queue_work();
}
#endif
