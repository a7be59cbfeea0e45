#include <fmt/format.h>

#include <functional>
#include <optional>

#include "rondo/check.hpp"
#include "rondo/rondo.hpp"
#include "target.hpp"

namespace rondo::piglit {
namespace {

void translate_build_errors(const std::function<void()>& build) {
    try {
        build();
    } catch (const CompileError& error) {
        throw BuildFailure(error.what());
    } catch (const InvalidArgument& error) {
        throw BuildFailure(error.what());
    }
}

Extent extent_of(const Sizes& sizes, unsigned dimensions) {
    if (dimensions == 1) return {sizes[0]};
    return dimensions == 2 ? Extent(sizes[0], sizes[1]) : Extent(sizes[0], sizes[1], sizes[2]);
}

Range range_of(const TestCase& test) {
    const Sizes& first = test.global_offset;
    Range range = extent_of(test.global_size, test.dimensions);
    range = range.starting_at(first[0], test.dimensions > 1 ? first[1] : 0, test.dimensions > 2 ? first[2] : 0);
    return test.local_size ? range.in_groups_of(extent_of(*test.local_size, test.dimensions)) : range;
}

class RondoTarget : public Target {
public:
    explicit RondoTarget(const DeviceInfo& device) : device_(Device::open(device)), queue_(device_) {}

    const DeviceInfo& info() const override { return device_.info(); }

    void build(const TestFile& file) override {
        translate_build_errors(
            [&] { program_ = Program::from_file(device_, file.source, {.flags = file.build_options}); });
    }

    Outputs run(const TestCase& test) override {
        try {
            return launch(program_.value().kernel(test.kernel), test);
        } catch (const DeviceError& error) {
            throw DeviceFault(error.what());
        }
    }

private:
    Outputs launch(const Kernel& kernel, const TestCase& test) {
        buffers_.clear();
        images_.clear();
        std::vector<Argument> arguments;
        arguments.reserve(test.arguments.size());
        for (const auto& [index, argument] : test.arguments) arguments.push_back(prepare(kernel, index, argument));
        queue_.launch(kernel, range_of(test), std::span<const Argument>(arguments));
        queue_.finish();
        Outputs outputs;
        for (const auto& [index, argument] : test.arguments) {
            if (!argument.expected) continue;
            Bytes& bytes = outputs[index] = Bytes(argument.bytes.size());
            if (argument.kind == TestArgument::Kind::image) {
                queue_.read(images_.at(index), bytes);
            } else {
                queue_.read(buffers_.at(index), bytes);
            }
        }
        return outputs;
    }

    Argument prepare(const Kernel& kernel, unsigned index, const TestArgument& argument) {
        const std::size_t size = argument.bytes.size();
        switch (argument.kind) {
            case TestArgument::Kind::value:
                return Argument::from_bytes(argument.bytes);
            case TestArgument::Kind::sampler:
                return argument.sampler;
            case TestArgument::Kind::null:
                if (kernel.signature().parameters.at(index).kind != ParameterKind::local_pointer) return nullptr;
                return Local<std::byte>(size);
            case TestArgument::Kind::image: {
                const Image image(device_, argument.format, {argument.width, argument.height});
                queue_.write(argument.bytes, image);
                images_.emplace(index, image);
                return image;
            }
            case TestArgument::Kind::buffer:
                break;
        }
        // A slice, so that its offset is tested too.
        constexpr std::size_t lead = 256;
        buffers_[index] = Buffer<std::byte>(device_, lead + size).slice(lead, size);
        queue_.write(argument.bytes, buffers_[index]);
        return buffers_[index];
    }

    Device device_;
    Queue queue_;
    std::optional<Program> program_;
    std::map<unsigned, Buffer<std::byte>> buffers_;
    std::map<unsigned, Image> images_;
};

class NvrtcTarget : public Target {
public:
    /// Asks the compiler for its extensions, by giving a kernel the name of each.
    NvrtcTarget() {
        std::string source;
        for (const char* extension :
             {"cl_khr_fp16", "cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics",
              "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
              "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics"}) {
            source += fmt::format("#ifdef {0}\n#undef {0}\nkernel void {0}(void) {{}}\n#endif\n", extension);
        }
        for (const Signature& kernel : check(source)) info_.extensions.push_back(kernel.name);
    }

    const DeviceInfo& info() const override { return info_; }

    void build(const TestFile& file) override {
        translate_build_errors([&] { check_file(file.source, {.flags = file.build_options}); });
    }

    Outputs run(const TestCase& /*test*/) override { throw std::logic_error("NVRTC alone cannot run a kernel"); }

private:
    DeviceInfo info_{.backend = Backend::cuda, .name = "NVRTC", .has_images = true};
};

}  // namespace

std::unique_ptr<Target> make_rondo_target(const DeviceInfo& device) {
    return std::make_unique<RondoTarget>(device);
}

std::unique_ptr<Target> make_nvrtc_target() {
    return std::make_unique<NvrtcTarget>();
}

}  // namespace rondo::piglit
