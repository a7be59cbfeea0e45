#if RONDO_HAS_CUDA

#include "backends/cuda/target.hpp"

#include <array>

#include "support/refusal.hpp"

namespace rondo::test {
BOOST_AUTO_TEST_SUITE(backends)

BOOST_AUTO_TEST_CASE(the_target_suits_both_nvrtc_and_the_driver) {
    using backend::cuda::choose_target;
    using backend::cuda::Target;
    constexpr std::array known{75, 80, 86, 90};
    BOOST_TEST((choose_target(90, known, 12040, 13000) == Target{90, false}));
    // NVRTC is older than the card.
    BOOST_TEST((choose_target(120, known, 12040, 13000) == Target{90, true}));
    // NVRTC is newer than the driver.
    BOOST_TEST((choose_target(90, known, 12080, 12020) == Target{90, false}));
    BOOST_TEST((choose_target(89, known, 12080, 12020) == Target{86, false}));
    BOOST_TEST(refused<Unsupported>([&] { choose_target(90, known, 13000, 12020); }, {"13.0", "12.2"}));
    BOOST_TEST(refused<Unsupported>([&] { choose_target(100, known, 12060, 12020); }, {"12.6", "12.2"}));
    BOOST_TEST(refused<Unsupported>([&] { choose_target(61, known, 13000, 13000); }, {"sm_61"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rondo::test

#endif
