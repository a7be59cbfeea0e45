#include "backends/opencl/memory.hpp"

#include <cstdlib>

namespace rondo::backend::opencl {
namespace {

class MappedMemory final : public HostMemory {
public:
    MappedMemory(cl::CommandQueue service, cl::Buffer buffer, void* mapped)
        : service_(std::move(service)), buffer_(std::move(buffer)) {
        data = mapped;
    }
    ~MappedMemory() override {
        cl::Event unmapped;
        if (service_.enqueueUnmapMemObject(buffer_, data, nullptr, &unmapped) == CL_SUCCESS) unmapped.wait();
    }

private:
    cl::CommandQueue service_;
    cl::Buffer buffer_;
};

class PlainMemory final : public HostMemory {
public:
    explicit PlainMemory(std::size_t bytes) { data = std::malloc(bytes); }
    ~PlainMemory() override { std::free(data); }
};

/// The parent of a sub-buffer, else the buffer itself. For a buffer over shared virtual memory, Intel's CPU runtime
/// names a parent that it then refuses; that is none.
cl_mem whole_of(const cl::Buffer& buffer) {
    cl_mem parent = nullptr;
    check(
        clGetMemObjectInfo(buffer(), CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), static_cast<void*>(&parent), nullptr),
        "describe a buffer");
    if (parent == nullptr || clRetainMemObject(parent) != CL_SUCCESS) return buffer();
    clReleaseMemObject(parent);
    return parent;
}

}  // namespace

ClMemory::ClMemory(cl::Buffer buffer, std::shared_ptr<void> storage)
    : storage_(std::move(storage)), buffer_(std::move(buffer)) {
    // A wrapped buffer may be a sub-buffer. Record its parent and offset, so that overlaps with others are found.
    space = whole_of(buffer_);
    address = property<CL_MEM_OFFSET>(buffer_);
}

std::unique_ptr<Memory> allocate_svm(const cl::Context& context, std::size_t bytes) {
    void* const data = clSVMAlloc(context(), CL_MEM_READ_WRITE, bytes, 0);
    if (data == nullptr) return nullptr;
    std::shared_ptr<void> storage(data, [context](void* pointer) { clSVMFree(context(), pointer); });
    // A buffer made over shared virtual memory uses it as its storage, so all calls on buffers work on it.
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, data, &status);
    if (!check_allocation(status, "allocate shared memory")) return nullptr;
    return std::make_unique<ClMemory>(std::move(buffer), std::move(storage));
}

std::unique_ptr<HostMemory> allocate_plain(std::size_t bytes) {
    auto memory = std::make_unique<PlainMemory>(bytes);
    if (memory->data == nullptr) return nullptr;
    return memory;
}

std::unique_ptr<HostMemory> allocate_mapped(const cl::Context& context, const cl::CommandQueue& service,
                                            std::size_t bytes) {
    const char* const action = "allocate pinned memory";
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status);
    if (!check_allocation(status, action)) return nullptr;
    void* const data =
        service.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr, nullptr, &status);
    if (!check_allocation(status, action)) return nullptr;
    return std::make_unique<MappedMemory>(service, std::move(buffer), data);
}

}  // namespace rondo::backend::opencl
