#pragma once

#include <cstdint>

#include "backends/backend.hpp"
#include "backends/cuda/driver.hpp"

namespace rondo::backend::cuda {

enum class Ownership : std::uint8_t { owned, borrowed };

/// Device or managed memory. Addresses are unique in the process, so all lie in one space.
class CudaMemory final : public Memory {
public:
    CudaMemory(CUcontext context, CUdeviceptr pointer, Ownership ownership);
    ~CudaMemory() override;

private:
    CUcontext context_;
    Ownership ownership_;
};

inline CUdeviceptr address_of(const Place& place) {
    return place.memory->address + place.offset;
}

struct KnownRange {
    std::size_t bytes = 0;
    bool is_host = false;
};

/// The rest of the driver's allocation from `address` on; no bytes if it has none there.
KnownRange known_range_from(CUcontext context, CUdeviceptr address);

std::unique_ptr<HostMemory> allocate_pinned(CUcontext context, std::size_t bytes);
std::unique_ptr<Object> lock_pages(CUcontext context, const void* data, std::size_t bytes);
std::unique_ptr<MemoryHints> make_memory_hints(CUcontext context, CUdevice device);

}  // namespace rondo::backend::cuda
