#include <atomic>
#include <latch>
#include <stdexcept>

#include "support/device_test.hpp"
#include "support/probe.hpp"
#include "support/refusal.hpp"
#include "video/limited_device.hpp"

namespace rondo::test {
namespace {

/// Has the core split sources on any driver, and lets a test hold one kernel's compilation up.
class SideBySideContext final : public LimitedContext {
public:
    SideBySideContext(const Device& real, std::function<void(const std::string&)> before_compiling)
        : LimitedContext(real, SIZE_MAX), before_compiling_(std::move(before_compiling)) {}

    bool compiles_side_by_side() const override { return true; }
    std::unique_ptr<backend::Module> compile_in_background(const language::Source& source,
                                                           const language::Outline& outline) override {
        for (const Signature& kernel : outline.kernels) before_compiling_(kernel.name);
        return compile(source, outline);
    }

private:
    std::function<void(const std::string&)> before_compiling_;
};

Device side_by_side_device(const Device& real, const std::function<void(const std::string&)>& before_compiling) {
    static std::atomic<std::uint64_t> count = 0;
    return detail::wrapped_device(real.info(), {reinterpret_cast<std::uintptr_t>(&count), ++count},
                                  [&] { return std::make_unique<SideBySideContext>(real, before_compiling); });
}

constexpr const char* two_kernels = R"(
    constant int table[] = {20, 30};
    static int twice(int x) { return 2 * x; }
    static int entry(int i) { return table[i]; }
    kernel void first(global int* out) { *out = twice(entry(0)); }
    kernel void second(global int* out) { *out = entry(1); })";

int result_of(const Queue& queue, const Kernel& kernel) {
    const Buffer<int> out(queue.device(), 1);
    std::vector<int> result(1);
    queue.launch(kernel, {1}, out);
    queue.read(out, result);
    return result[0];
}

}  // namespace

BOOST_AUTO_TEST_SUITE(core)
BOOST_AUTO_TEST_SUITE(preparing)

RONDO_DEVICE_TEST(work_runs_side_by_side_on_queues_of_its_own) {
    std::latch both_have_started(2);
    std::array<std::optional<Queue>, 2> queues;
    std::atomic<int> finished = 0;
    Preparation ahead(device);
    BOOST_TEST(ahead.is_done());
    for (std::optional<Queue>& seen : queues) {
        BOOST_TEST(ahead.is_done() == (&seen == queues.data()));
        ahead.add([&](const Queue& own) {
            both_have_started.arrive_and_wait();
            seen = own;
            own.on_done([&] { ++finished; });
        });
    }
    ahead.wait();
    BOOST_TEST(ahead.is_done());
    BOOST_TEST(finished == 2);
    BOOST_TEST((queues[0] != queues[1] && queues[0]->device() == device));
    BOOST_TEST(refused([&] { ahead.add({}); }, {"Preparation::add", "empty"}));
}

RONDO_DEVICE_TEST(wait_throws_the_earliest_error_once_all_work_has_ended) {
    std::atomic<int> ended = 0;
    {
        Preparation ahead(device);
        ahead.add([](const Queue& own) { own.verify([] { throw InvalidArgument("of the queue"); }); });
        ahead.add([](const Queue&) { throw std::runtime_error("of the work"); });
        ahead.add([&](const Queue&) { ++ended; });
        BOOST_TEST(refused([&] { ahead.wait(); }, {"of the queue"}));
        BOOST_TEST(ended == 1);
        ahead.wait();

        ahead.add([](const Queue& own) { Program(own.device(), "kernel void k() { nonsense; }"); });
        BOOST_TEST(refused<CompileError>([&] { ahead.wait(); }, {"nonsense"}));
        ahead.add([&](const Queue& own) {
            own.on_done([&] { ++ended; });
            throw std::runtime_error("dropped");
        });
    }
    BOOST_TEST(ended == 2);
}

/// The probe counts the files in PoCL's cache too, where a kernel's first launch leaves one.
RONDO_DEVICE_TEST(a_prepared_call_compiles_nothing_and_no_kernel_is_compiled_twice) {
    const Probe probe(device);
    const std::string prepared = "POCL_CACHE_DIR=$PWD/pocl RONDO_CACHE_DIR=cache rondo_probe prepared; ";
    BOOST_TEST(probe.printed("mkdir pocl; " + prepared + prepared) == "42 1\n42 1\n0 new\n42 0\n42 0\n0 new\n");
    BOOST_TEST(std::stoi(probe.printed("find pocl -name '*.so' | wc -l")) <= 1);
}

RONDO_DEVICE_TEST(a_process_that_exits_lets_its_preparations_end) {
    BOOST_TEST(Probe(device).printed("rondo_probe exit-while-preparing") == "42 1\n");
}

RONDO_DEVICE_TEST(a_kernel_in_the_background_waits_for_no_other) {
    std::latch second_may_compile(1);
    std::atomic<int> compiled = 0;
    const Device split = side_by_side_device(device, [&](const std::string& kernel) {
        if (kernel == "second") second_may_compile.wait();
        ++compiled;
    });
    const Program in_parts(split, two_kernels, {.in_background = true});
    BOOST_TEST(in_parts.signatures().size() == 2U);
    BOOST_TEST(result_of(Queue(split), in_parts.kernel("first")) == 40);
    BOOST_TEST(compiled == 1);
    second_may_compile.count_down();
    BOOST_TEST(result_of(Queue(split), in_parts.kernel("second")) == 30);
    BOOST_TEST(compiled == 2);
    BOOST_TEST(split.counters().compilations == 1U);
}

RONDO_DEVICE_TEST(an_error_in_the_background_reaches_whoever_asks_for_the_kernel) {
    const auto is_failing = std::make_shared<std::atomic<bool>>(true);  // nothing here waits for the second kernel
    const Device split = side_by_side_device(device, [=](const std::string&) {
        if (*is_failing) throw DeviceError("for now");
    });
    const Program in_parts(split, two_kernels, {.in_background = true});
    BOOST_TEST(refused<DeviceError>([&] { in_parts.kernel("first"); }, {"for now"}));
    *is_failing = false;
    BOOST_TEST(result_of(Queue(split), in_parts.kernel("first")) == 40);

    const std::string faulty = "kernel void k(global int* out) {\n *out = nonsense; }";
    for (const Device& each : {device, split}) {
        BOOST_TEST(
            refused<CompileError>([&] { Program(each, faulty, {.name = "my.cl", .in_background = true}).kernel("k"); },
                                  {"my.cl:2", "nonsense"}));
        BOOST_TEST(refused<CompileError>([&] { Program(each, faulty); }, {"nonsense"}));
    }
}

RONDO_DEVICE_TEST(threads_share_the_kernels_of_a_program_in_the_background) {
    std::array<int, 4> results{};
    Preparation ahead(device);
    for (std::size_t i = 0; i < results.size(); ++i) {
        ahead.add([&, i](const Queue& own) {
            const Program shared(device, two_kernels, {.in_background = true});
            results[i] = result_of(own, shared.kernel(i % 2 == 0 ? "first" : "second"));
        });
    }
    ahead.wait();
    BOOST_TEST(results == (std::array{40, 30, 40, 30}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
