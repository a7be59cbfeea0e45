#include "backends/cuda/launch.hpp"

#include <vector>

#include "backends/cuda/image.hpp"
#include "backends/cuda/module.hpp"

namespace rondo::backend::cuda {
namespace {

/// Where the driver reads `argument` from.
const void* value_of(const Argument& argument, std::uint64_t& word) {
    switch (argument.kind) {
        case ParameterKind::image:
            return &static_cast<const ArrayImage*>(argument.image)->argument();
        case ParameterKind::value:
        case ParameterKind::sampler:
            return argument.value;
        default:
            word = (argument.memory != nullptr ? argument.memory->address : 0) + argument.offset;
            return &word;
    }
}

class CudaGraph final : public Graph {
public:
    explicit CudaGraph(CUcontext context) : context_(context) {}
    /// The driver lets a launch that is under way end first, without waiting here.
    ~CudaGraph() override {
        const BesideCapture current(context_);
        if (executable_ != nullptr) driver().cuGraphExecDestroy(executable_);
        if (graph_ != nullptr) driver().cuGraphDestroy(graph_);
    }

    CUresult build(std::span<const Launch> launches) {
        const BesideCapture current(context_);
        nodes_.resize(launches.size());
        CUresult result = driver().cuGraphCreate(&graph_, 0);
        for (std::size_t i = 0; i < launches.size() && result == CUDA_SUCCESS; ++i) {
            result = driver().cuGraphAddKernelNode(&nodes_[i], graph_, i > 0 ? &nodes_[i - 1] : nullptr, i > 0 ? 1 : 0,
                                                   NativeLaunch(launches[i]).as_node());
        }
        return result == CUDA_SUCCESS ? driver().cuGraphInstantiateWithFlags(&executable_, graph_, 0) : result;
    }

    void rebind(std::size_t index, const Launch& launch) override {
        const Current current(context_);
        check(driver().cuGraphExecKernelNodeSetParams(executable_, nodes_[index], NativeLaunch(launch).as_node()),
              "rebind a kernel of a graph");
    }

    CUgraphExec handle() const { return executable_; }

private:
    CUcontext context_;
    CUgraph graph_ = nullptr;  ///< Its nodes name those of the executable graph.
    std::vector<CUgraphNode> nodes_;
    CUgraphExec executable_ = nullptr;
};

}  // namespace

NativeLaunch::NativeLaunch(const Launch& launch)
    : words_(launch.arguments.size(), boost::container::default_init),
      values_(launch.arguments.size() + 1, boost::container::default_init) {
    std::uint64_t* word = words_.data();
    const void** value = values_.data();
    for (const Argument& argument : launch.arguments) *value++ = value_of(argument, *word++);
    *value = launch.piece;

    const auto narrow = [](std::size_t size) { return static_cast<unsigned>(size); };
    node_.func = static_cast<const CudaFunction*>(launch.function)->handle;
    node_.gridDimX = narrow(launch.groups[0]);
    node_.gridDimY = narrow(launch.groups[1]);
    node_.gridDimZ = narrow(launch.groups[2]);
    node_.blockDimX = narrow(launch.group_size[0]);
    node_.blockDimY = narrow(launch.group_size[1]);
    node_.blockDimZ = narrow(launch.group_size[2]);
    node_.sharedMemBytes = narrow(launch.local_bytes);
    node_.kernelParams = const_cast<void**>(values_.data());
}

CUresult NativeLaunch::queue_on(CUstream stream) const {
    return driver().cuLaunchKernel(node_.func, node_.gridDimX, node_.gridDimY, node_.gridDimZ, node_.blockDimX,
                                   node_.blockDimY, node_.blockDimZ, node_.sharedMemBytes, stream, node_.kernelParams,
                                   nullptr);
}

std::unique_ptr<Graph> make_graph(CUcontext context, std::span<const Launch> launches) {
    auto graph = std::make_unique<CudaGraph>(context);
    // Whatever else is wrong shows when the kernels are launched one by one.
    return graph->build(launches) == CUDA_SUCCESS ? std::move(graph) : nullptr;
}

CUgraphExec handle_of(const Graph& graph) {
    return static_cast<const CudaGraph&>(graph).handle();
}

}  // namespace rondo::backend::cuda
