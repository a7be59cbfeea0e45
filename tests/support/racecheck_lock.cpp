#include "support/racecheck_lock.hpp"

#include <mutex>

#if RONDO_HAS_CUDA
#include "backends/cuda/driver.hpp"
#endif

namespace rondo::test {

#if RONDO_HAS_CUDA

namespace {

using backend::cuda::Driver;

std::mutex racecheck_turn;

template <auto Function>
void put_in_turn(Driver& driver) {
    static const auto next = driver.*Function;
    driver.*Function = [](auto... arguments) {
        const std::lock_guard lock(racecheck_turn);
        return next(arguments...);
    };
}

}  // namespace

void keep_cuda_frees_from_launches() {
    auto& driver = const_cast<Driver&>(backend::cuda::driver());
    put_in_turn<&Driver::cuLaunchKernel>(driver);
    put_in_turn<&Driver::cuMemFree>(driver);
    put_in_turn<&Driver::cuMemFreeHost>(driver);
    put_in_turn<&Driver::cuMemHostUnregister>(driver);
    put_in_turn<&Driver::cuArrayDestroy>(driver);
    put_in_turn<&Driver::cuModuleUnload>(driver);
}

#else

void keep_cuda_frees_from_launches() {}

#endif

}  // namespace rondo::test
