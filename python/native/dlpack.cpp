// DLPack's capsules, in both directions.

#include "bindings.hpp"
#include "dlpack_abi.hpp"
#include "pooled_queue.hpp"

#if RONDO_HAS_CUDA
#include "rondo/cuda.hpp"
#endif

namespace rondo::python {

namespace {

using dlpack::LegacyTensor;
using dlpack::VersionedTensor;

/// What a consumer holds. Any thread may drop it, with the GIL or without.
struct Export {
    std::shared_ptr<const void> owner;
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> strides;
    LegacyTensor legacy;
    VersionedTensor versioned;
};

template <class Managed>
py::object capsule_around(Managed& managed, const dlpack::Tensor& tensor, std::unique_ptr<Export> whole) {
    managed.tensor = tensor;
    managed.manager = whole.get();
    managed.deleter = [](Managed* done) { delete static_cast<Export*>(done->manager); };
    PyObject* const capsule = PyCapsule_New(&managed, Managed::capsule_name, [](PyObject* dropped) {
        // A consumer renames the capsule that it takes.
        if (PyCapsule_IsValid(dropped, Managed::capsule_name) == 0) return;
        auto* const unused = static_cast<Managed*>(PyCapsule_GetPointer(dropped, Managed::capsule_name));
        unused->deleter(unused);
    });
    if (capsule == nullptr) throw py::error_already_set();
    std::ignore = whole.release();
    return py::reinterpret_steal<py::object>(capsule);
}

/// `tensor` says where the elements are, and `form` what they are.
py::object make_capsule(dlpack::Tensor tensor, const py::dict& form, bool is_read_only,
                        std::shared_ptr<const void> owner) {
    auto whole = std::make_unique<Export>(Export{std::move(owner), option<std::vector<std::int64_t>>(form, "shape")});
    whole->strides.assign(whole->shape.size(), 1);
    for (std::size_t i = whole->shape.size(); i > 1; --i) {
        whole->strides[i - 2] = whole->strides[i - 1] * std::max<std::int64_t>(whole->shape[i - 1], 1);
    }
    tensor.dimensions = static_cast<std::int32_t>(whole->shape.size());
    tensor.type_code = option<std::uint8_t>(form, "type_code");
    tensor.bits = option<std::uint8_t>(form, "bits");
    tensor.shape = whole->shape.data();
    tensor.strides = whole->strides.data();

    Export& kept = *whole;
    if (!option<bool>(form, "is_versioned")) return capsule_around(kept.legacy, tensor, std::move(whole));
    kept.versioned.flags = (is_read_only ? VersionedTensor::is_read_only : 0) |
                           (option<bool>(form, "is_copied") ? VersionedTensor::is_copied : 0);
    return capsule_around(kept.versioned, tensor, std::move(whole));
}

py::object host_capsule(py::handle array, const py::dict& form) {
    const HostView<std::byte> view = writable_bytes(array);
    return make_capsule({view.data(), dlpack::on_cpu}, form, false, view.owner());
}

#if RONDO_HAS_CUDA

/// The consumer may queue work until it lets go, so the memory counts as lent again then.
std::shared_ptr<const void> lend(const std::shared_ptr<Storage>& storage) {
    storage->note_lent();
    return {storage.get(), [storage](const void*) { storage->note_lent(); }};
}

/// DLPack's numbers for the default streams are CUDA's own handles.
py::object device_capsule(const Span& span, std::optional<std::uintptr_t> stream, const py::dict& form) {
    const dlpack::Tensor place{cuda::pointer(span.bytes), dlpack::on_cuda, cuda::ordinal(span.bytes.device())};
    if (stream) {
        const Unlocked unlocked;
        for (const Event& use : span.storage->mark_uses()) cuda::hold_back(reinterpret_cast<CUstream>(*stream), use);
    }
    return make_capsule(place, form, span.is_read_only, lend(span.storage));
}

/// A tensor that has been taken out of its capsule.
struct Import {
    dlpack::Tensor tensor;
    bool is_read_only = false;
    std::shared_ptr<void> owner;
};

template <class Managed>
Managed* in_capsule(py::handle capsule) {
    if (PyCapsule_IsValid(capsule.ptr(), Managed::capsule_name) == 0) return nullptr;
    return static_cast<Managed*>(PyCapsule_GetPointer(capsule.ptr(), Managed::capsule_name));
}

/// A producer's deleter may take the GIL, so it runs where that is held already.
template <class Managed>
std::shared_ptr<void> take_over(py::handle capsule, Managed* managed) {
    PyCapsule_SetName(capsule.ptr(), Managed::used_name);
    return python_owner(managed, [](void* held) {
        if (auto* const done = static_cast<Managed*>(held); done->deleter != nullptr) done->deleter(done);
    });
}

Import open_capsule(py::handle capsule) {
    if (auto* const legacy = in_capsule<LegacyTensor>(capsule)) {
        return {legacy->tensor, false, take_over(capsule, legacy)};
    }
    auto* const versioned = in_capsule<VersionedTensor>(capsule);
    if (versioned == nullptr || versioned->major != 1) throw WrongType("__dlpack__ gave no new capsule of DLPack 1");
    return {versioned->tensor, (versioned->flags & VersionedTensor::is_read_only) != 0, take_over(capsule, versioned)};
}

py::tuple describe_import(const Import& taken) {
    const dlpack::Tensor& tensor = taken.tensor;
    const auto list_of = [&](const std::int64_t* values) {
        return values != nullptr ? std::vector(values, values + std::max(tensor.dimensions, 0))
                                 : std::vector<std::int64_t>();
    };
    return py::make_tuple(tensor.type_code, tensor.bits, tensor.lanes, list_of(tensor.shape), list_of(tensor.strides));
}

/// The producer has had `arrivals` wait for its work.
Span span_of_import(const Import& taken, const PooledQueue& arrivals, std::size_t bytes, std::string_view type) {
    std::byte* const first = static_cast<std::byte*>(taken.tensor.data) + taken.tensor.byte_offset;
    const auto storage =
        std::make_shared<Storage>(cuda::wrap_memory(arrivals.device(), first, bytes, taken.owner), arrivals);
    return Span{storage, storage->memory(), nullptr, taken.is_read_only}.view(0, bytes, element_named(type));
}

#endif

}  // namespace

void bind_dlpack(py::module_& module) {
    module.def("host_capsule", host_capsule);
#if RONDO_HAS_CUDA
    module.def("device_capsule", device_capsule);
    module.def("cuda_stream",
               [](const PooledQueue& queue) { return reinterpret_cast<std::uintptr_t>(cuda::stream(queue)); });
    py::class_<Import>(module, "Import")
        .def(py::init(&open_capsule))
        .def("describe", describe_import)
        .def("span", span_of_import);
#endif
}

}  // namespace rondo::python
