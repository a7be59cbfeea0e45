// `rondo selftest` on a device that gives wrong results, and on one that fails.

#include <fmt/format.h>

#include "faults/failing_device.hpp"
#include "selftest/privacy.hpp"
#include "selftest/report.hpp"
#include "support/device_test.hpp"
#include "support/work_folder.hpp"

namespace rondo::test {
namespace {

struct SelftestRun {
    SelftestRun(const Device& device, const std::vector<selftest::Part>& parts)
        : tally(selftest::run_checks(device, parts, [this](std::string_view text) { report += text; })) {}

    bool says(std::string_view text) const { return report.find(text) != std::string::npos; }

    std::string report;
    selftest::Tally tally;
};

/// Each check passes on the device, and fails once its downloads have wrong bits.
void check_selftest_notices(const Device& device, const std::vector<std::string>& names) {
    const auto plan = std::make_shared<FaultPlan>();
    const Device decorated = failing_device(device, plan);
    const SelftestRun right(decorated, selftest::parts_named(names));
    BOOST_TEST((right.tally.passed > 0 && right.tally.failed == 0), right.report);

    for (const selftest::Part& part : selftest::parts_named(names)) {
        // LZ4 trusts the small tables that its own kernels make.
        plan->spoil_downloads(part.name == "lz4" ? 100'000 : 1);
        for (const selftest::Check& check : part.checks) {
            plan->take_calls();
            const SelftestRun wrong(decorated, {{part.name, {check}}});
            // A GPU may write a small result straight to the host's memory.
            const bool is_spoiled = plan->take_calls().contains("Stream::download");
            BOOST_TEST(wrong.tally.failed == (is_spoiled ? 1U : 0U), wrong.report);
        }
    }
    plan->spoil_downloads(1);
    const SelftestRun transfers(decorated, {selftest::transfer_part()});
    BOOST_TEST(transfers.says("WRONG"), transfers.report);
    BOOST_TEST(transfers.says("the buffer: 40 of 10000 values are wrong; number 0 is "), transfers.report);
}

std::string takes_extra_build_flags(const DeviceInfo& info) {
    return unless(info.driver.find("PoCL") != std::string::npos, "only PoCL takes build flags from the environment");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(faults)
BOOST_AUTO_TEST_SUITE(self_test)

RONDO_DEVICE_TEST(wrong_bits_fail_each_check_of_the_core) {
    check_selftest_notices(device, {"transfers", "launches", "ring", "replay"});
}

RONDO_DEVICE_TEST_IF(wrong_bits_fail_each_check_of_the_libraries, big_tests) {
    check_selftest_notices(device, {"groups", "algorithms", "chains", "motion", "measures", "lz4"});
}

RONDO_DEVICE_TEST(a_check_that_throws_is_reported_and_the_rest_go_on) {
    const auto plan = std::make_shared<FaultPlan>();
    const std::vector<selftest::Check> transfers = selftest::transfer_part().checks;
    const selftest::Check lacking{"lacking", [](const Queue&) { throw selftest::Skipped("it has no such thing"); }};
    const selftest::Check citing{"citing", [](const Queue&) { throw CompileError("/home/ada/k.cl:3: error"); }};
    plan->fail("Stream::upload", 0);
    const SelftestRun run(failing_device(device, plan), {{"mixed", {transfers[0], lacking, citing, transfers[1]}}});
    for (const char* text : {"ERROR", "the planned failure of Stream::upload", "it has no such thing",
                             " <path>:3: error", "1 passed, 2 failed, 1 skipped"}) {
        BOOST_TEST(run.says(text), text << " is not in " << run.report);
    }
}

RONDO_DEVICE_TEST(the_commands_status_tells_the_result) {
    const WorkFolder folder;
    const std::string chosen = fmt::format("RONDO_BACKEND= RONDO_DEVICE={} ", device.info().index);
    const CommandResult good = folder.run(chosen + "rondo selftest replay");
    BOOST_TEST(good.status == 0, good.out << good.err);
    for (const std::string& text : {device.info().name, device.info().driver, std::string("1 passed, 0 failed")}) {
        BOOST_TEST(good.out.find(text) != std::string::npos, text << " is not in " << good.out);
    }
    const CommandResult unknown = folder.run("rondo selftest rings");
    BOOST_TEST(unknown.status == 2);
    BOOST_TEST(unknown.err.find("'rings'; name any of transfers") != std::string::npos, unknown.err);
    const CommandResult absent = folder.run("mkdir no && CUDA_VISIBLE_DEVICES= OCL_ICD_VENDORS=$PWD/no rondo selftest");
    BOOST_TEST(absent.status == 2);
    BOOST_TEST(absent.out.find("Nothing was checked") != std::string::npos, absent.out);
}

RONDO_DEVICE_TEST_IF(the_command_fails_on_a_driver_that_builds_nothing, takes_extra_build_flags) {
    const CommandResult result =
        WorkFolder().run(fmt::format("RONDO_BACKEND= RONDO_DEVICE={} RONDO_CACHE_DIR=off "
                                     "POCL_EXTRA_BUILD_FLAGS=-D__rondo_pick=0 rondo selftest replay",
                                     device.info().index));
    BOOST_TEST(result.status == 1, result.out << result.err);
    BOOST_TEST(result.out.find("0 passed, 1 failed") != std::string::npos, result.out);
    BOOST_TEST(result.out.find("<path>") != std::string::npos, result.out);
}

BOOST_AUTO_TEST_CASE(a_report_holds_no_path_and_no_users_name) {
    const selftest::Surroundings ada{.folders = {"/home/Ada Byron"}, .users = {"ada", "user"}};
    for (const auto& [given, shown] :
         {std::pair{"/tmp/pocl/x.cl:3:1: error", "<path>:3:1: error"},
          {"in /home/Ada Byron/.cache/k.cl, line 3", "in <path>, line 3"},
          {"cannot open '/mnt/my clips/a' (/usr/lib/b.so)", "cannot open '<path>' (<path>)"},
          {"ada may not use the adapter", "<user> may not use the adapter"},
          {"kernels/lz4/common.cl:7: a / b", "kernels/lz4/common.cl:7: a / b"}}) {
        BOOST_TEST(selftest::without_private_names(given, ada) == shown);
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
}  // namespace rondo::test
