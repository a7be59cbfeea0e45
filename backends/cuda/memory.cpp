#include "backends/cuda/memory.hpp"

namespace rondo::backend::cuda {
namespace {

/// Pinned host memory, given back through `release` if that is set.
class PinnedMemory final : public HostMemory {
public:
    PinnedMemory(CUcontext context, void* pointer, CUresult (*release)(void*)) : context_(context), release_(release) {
        data = pointer;
    }
    ~PinnedMemory() override {
        const BesideCapture current(context_);
        if (release_ != nullptr) release_(data);
    }

private:
    CUcontext context_;
    CUresult (*release_)(void*);
};

}  // namespace

KnownRange known_range_from(CUcontext context, CUdeviceptr address) {
    CUmemorytype type{};
    CUdeviceptr start = 0;
    std::size_t size = 0;
    std::array attributes{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                          CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    std::array<void*, 3> values{&type, &start, &size};
    const Current current(context);
    check(driver().cuPointerGetAttributes(attributes.size(), attributes.data(), values.data(), address),
          "describe a pointer");
    if (type == CUmemorytype{} || address < start || address - start >= size) return {};
    return {start + size - address, type == CU_MEMORYTYPE_HOST};
}

CudaMemory::CudaMemory(CUcontext context, CUdeviceptr pointer, Ownership ownership)
    : context_(context), ownership_(ownership) {
    address = pointer;
}

CudaMemory::~CudaMemory() {
    if (ownership_ == Ownership::borrowed) return;
    const BesideCapture current(context_);
    driver().cuMemFree(address);
}

std::unique_ptr<HostMemory> allocate_pinned(CUcontext context, std::size_t bytes) {
    const Current current(context);
    void* data = nullptr;
    if (!check_allocation(driver().cuMemHostAlloc(&data, bytes, CU_MEMHOSTALLOC_PORTABLE), "allocate pinned memory")) {
        return nullptr;
    }
    return std::make_unique<PinnedMemory>(context, data, driver().cuMemFreeHost);
}

std::unique_ptr<Object> lock_pages(CUcontext context, const void* data, std::size_t bytes) {
    const Current current(context);
    void* const pointer = const_cast<void*>(data);
    const KnownRange known = known_range_from(context, reinterpret_cast<CUdeviceptr>(data));
    const bool is_pinned_by_program = known.is_host && bytes <= known.bytes;
    if (is_pinned_by_program) return std::make_unique<PinnedMemory>(context, pointer, nullptr);
    // The second is for pages that the process may not write, such as a mapped file's.
    for (const unsigned access : {0, CU_MEMHOSTREGISTER_READ_ONLY}) {
        if (driver().cuMemHostRegister(pointer, bytes, CU_MEMHOSTREGISTER_PORTABLE | access) == CUDA_SUCCESS) {
            return std::make_unique<PinnedMemory>(context, pointer, driver().cuMemHostUnregister);
        }
    }
    return nullptr;
}

}  // namespace rondo::backend::cuda
