#include "bindings.hpp"
#include "pooled_queue.hpp"
#include "worker.hpp"

#if RONDO_HAS_CUDA
#include "rondo/cuda.hpp"
#endif

namespace rondo::python {

namespace {

py::dict as_dict(const DeviceInfo& info) {
    py::dict fields;
    fields["backend"] = to_string(info.backend);
    fields["index"] = info.index;
    fields["name"] = info.name;
    fields["vendor"] = info.vendor;
    fields["driver"] = info.driver;
    fields["type"] = info.type == DeviceType::gpu ? "gpu" : info.type == DeviceType::cpu ? "cpu" : "other";
    fields["compute_units"] = info.compute_units;
    fields["total_memory"] = info.total_memory;
    fields["max_allocation"] = info.max_allocation;
    fields["local_memory"] = info.local_memory;
    fields["max_group_size"] = info.max_group_size;
    fields["has_double"] = info.has_double;
    return fields;
}

py::dict counters_of(const Device& device) {
    const Counters counters = device.counters();
    py::dict fields;
    fields["device_allocations"] = counters.device_allocations;
    fields["host_allocations"] = counters.host_allocations;
    fields["host_copied_bytes"] = counters.host_copied_bytes;
    fields["pageable_bytes"] = counters.pageable_bytes;
    fields["uploaded_bytes"] = counters.uploaded_bytes;
    fields["downloaded_bytes"] = counters.downloaded_bytes;
    fields["launches"] = counters.launches;
    fields["compilations"] = counters.compilations;
    return fields;
}

py::list list_devices() {
    py::list all;
    for (const DeviceInfo& info : interruptibly(devices)) all.append(as_dict(info));
    return all;
}

Device open_device(const std::string& backend_name, std::optional<std::size_t> index) {
    if (!index) {
        const std::optional<Backend> backend = parse_backend(backend_name);
        return backend ? Device::open(*backend) : Device::open();
    }
    const std::vector<DeviceInfo> all = devices();
    if (*index < all.size()) return Device::open(all[*index]);
    throw InvalidArgument("Device.open: there is no device " + std::to_string(*index) + " among " +
                          std::to_string(all.size()) + "; see rondo.devices()");
}

std::optional<int> cuda_ordinal([[maybe_unused]] const Device& device) {
#if RONDO_HAS_CUDA
    if (device.info().backend == Backend::cuda) return cuda::ordinal(device);
#endif
    return std::nullopt;
}

void trim_device(const Device& device) {
    PooledQueue::trim_all();
    Worker().post([device] { device.trim(); }).wait();
}

}  // namespace

void bind_devices(py::module_& module) {
    module.def("devices", list_devices);
    py::class_<Device>(module, "Device")
        .def_static("open", open_device, WithoutGil())
        .def("info", [](const Device& device) { return as_dict(device.info()); })
        .def("counters", counters_of)
        .def("cuda_ordinal", cuda_ordinal)
        .def("free_memory", &Device::free_memory)
        .def("trim", trim_device);
}

}  // namespace rondo::python
