#include <algorithm>
#include <vector>

#include "backends/cuda/memory.hpp"
#include "backends/cuda/stream.hpp"

namespace rondo::backend::cuda {
namespace {

class ManagedMemoryHints final : public MemoryHints {
public:
    ManagedMemoryHints(CUcontext context, CUdevice device) : context_(context), device_(device) {}

    void advise(const Memory& shared, std::size_t bytes, const Advice& advice) override {
        const Current current(context_);
        const auto give = [&](CUmem_advise what, CUdevice processor) {
            check(driver().advise(shared.address, bytes, what, processor), "take advice on managed memory");
        };
        const auto accessed = [](bool is_set) {
            return is_set ? CU_MEM_ADVISE_SET_ACCESSED_BY : CU_MEM_ADVISE_UNSET_ACCESSED_BY;
        };
        give(advice.read_mostly ? CU_MEM_ADVISE_SET_READ_MOSTLY : CU_MEM_ADVISE_UNSET_READ_MOSTLY, device_);
        give(advice.preferred_location ? CU_MEM_ADVISE_SET_PREFERRED_LOCATION : CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION,
             processor_at(advice.preferred_location.value_or(Location::device)));
        give(accessed(advice.accessed_by_host), CU_DEVICE_CPU);
        give(accessed(advice.accessed_by_device), device_);
    }

    SharedAttributes attributes(const Memory& shared, std::size_t bytes) override {
        const Current current(context_);
        const auto ask = [&](CUmem_range_attribute attribute, std::size_t count = 1) {
            std::vector<int> values(count);
            check(driver().cuMemRangeGetAttribute(values.data(), count * sizeof(int), attribute, shared.address, bytes),
                  "read the attributes of managed memory");
            return values;
        };
        int devices = 0;
        check(driver().cuDeviceGetCount(&devices), "count the devices");
        const std::vector<int> accessors = ask(CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, devices + 1);
        const auto accesses = [&](int processor) {
            return std::count(accessors.begin(), accessors.end(), processor) != 0;
        };
        return {{ask(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY).front() != 0,
                 location_of(ask(CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION).front()), accesses(CU_DEVICE_CPU),
                 accesses(device_)},
                location_of(ask(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION).front())};
    }

    void prefetch(Stream& stream, const Memory& shared, std::size_t bytes, Location to) override {
        const Current current(context_);
        check(driver().prefetch(shared.address, bytes, processor_at(to), handle_of(stream)), "prefetch managed memory");
    }

    void attach(Stream& stream, const Memory& shared) override {
        const Current current(context_);
        check(driver().cuStreamAttachMemAsync(handle_of(stream), shared.address, 0, CU_MEM_ATTACH_SINGLE),
              "attach managed memory to a stream");
    }

private:
    CUdevice processor_at(Location location) const { return location == Location::host ? CU_DEVICE_CPU : device_; }

    std::optional<Location> location_of(int processor) const {
        if (processor == CU_DEVICE_CPU) return Location::host;
        if (processor == device_) return Location::device;
        return std::nullopt;
    }

    CUcontext context_;
    CUdevice device_;
};

}  // namespace

std::unique_ptr<MemoryHints> make_memory_hints(CUcontext context, CUdevice device) {
    return std::make_unique<ManagedMemoryHints>(context, device);
}

}  // namespace rondo::backend::cuda
