#include "core/recorder.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/scope_exit.hpp>
#include <utility>

namespace rondo::detail {
namespace {

/// A graph of fewer kernels is no quicker than their launches.
constexpr std::size_t shortest_graph = 3;
/// A longer sequence is cut, which bounds the memory and starts the device.
constexpr std::size_t longest_graph = 1024;
/// A kept graph is replaced only once this many sequences have not used it. Otherwise a program with more sequences
/// than there are graphs would build a graph on every run.
constexpr std::uint64_t graph_lifetime = 1024;

trace::Label graph_label(std::span<const trace::Label> kernels, std::size_t rebound) {
    std::vector<std::string_view> names;
    for (const trace::Label& kernel : kernels) names.push_back(kernel.name);
    return {"graph",
            fmt::format("replay of {} kernels", names.size()),
            0,
            {{"kernels", fmt::to_string(fmt::join(names, ", "))}, {"rebound", std::to_string(rebound)}}};
}

}  // namespace

void Recorder::add(QueueState::Submission& submission, const std::shared_ptr<const KernelState>& kernel,
                   const backend::Launch& launch, const trace::Label* label) {
    if (held_.size() == longest_graph) flush(submission);
    if (label != nullptr) {
        labels_.resize(held_.size());
        labels_.push_back(*label);
    }
    held_.add(kernel, launch);
    has_grown_ = true;
}

bool Recorder::has_stalled() {
    return !std::exchange(has_grown_, false);
}

void Recorder::flush(QueueState::Submission& submission) {
    if (held_.empty()) return;
    std::swap(held_, sent_);
    BOOST_SCOPE_EXIT_ALL(this) {
        sent_.clear();
        labels_.clear();
    };
    Graph* const graph = sent_.size() >= shortest_graph ? graph_for_sent(submission) : nullptr;
    if (graph == nullptr || !graph->native) return launch_each(submission);
    launch_graph(submission, *graph);
}

Recorder::Graph* Recorder::graph_for_sent(QueueState::Submission& submission) {
    ++sequences_;
    for (const auto& graph : graphs_) {
        if (graph->launches.kernels() != sent_.kernels()) continue;
        graph->last_use = sequences_;
        return graph.get();
    }
    if (!was_seen_before() || !make_room(submission)) return nullptr;

    const trace::HostSlice slice("graph", "build a graph");
    std::vector<backend::Launch> launches;
    launches.reserve(sent_.size());
    for (std::size_t i = 0; i < sent_.size(); ++i) launches.push_back(sent_.at(i));
    graphs_.push_back(
        std::make_shared<Graph>(Graph{process::own(submission.stream().make_graph(launches)), sent_, sequences_}));
    if (graphs_.back()->native) ++counters_.graphs_built;
    return graphs_.back().get();
}

bool Recorder::was_seen_before() {
    const std::size_t hash = boost::hash_range(sent_.kernels().begin(), sent_.kernels().end());
    if (std::ranges::find(seen_, hash) != seen_.end()) return true;
    seen_[seen_count_++ % seen_.size()] = hash;
    return false;
}

bool Recorder::make_room(QueueState::Submission& submission) {
    if (graphs_.size() < Replay::most_graphs) return true;
    const auto oldest = std::ranges::min_element(graphs_, {}, &Graph::last_use);
    if (sequences_ - (*oldest)->last_use < graph_lifetime) return false;
    // Its kernels must not be released while the queue is locked.
    submission.keep(*oldest);
    graphs_.erase(oldest);
    return true;
}

void Recorder::launch_graph(QueueState::Submission& submission, Graph& graph) {
    std::size_t rebound = 0;
    try {
        for (std::size_t i = 0; i < sent_.size(); ++i) {
            if (sent_.repeats(graph.launches, i)) continue;
            graph.native->rebind(i, sent_.at(i));
            ++rebound;
        }
    } catch (...) {  // the graph is only partly rebound, and cannot be used again
        std::erase_if(graphs_, [&](const auto& kept) { return kept.get() == &graph; });
        throw;
    }
    std::swap(graph.launches, sent_);
    submission.begin_slice([&] { return graph_label(labels_, rebound); });
    submission.stream().launch_graph(*graph.native);
    submission.end_slice();
    ++counters_.graph_launches;
    counters_.replayed_kernels += graph.launches.size();
    counters_.rebound_kernels += rebound;
}

void Recorder::launch_each(QueueState::Submission& submission) {
    for (std::size_t i = 0; i < sent_.size(); ++i) {
        submission.begin_slice([&] { return labels_.at(i); });
        submission.stream().launch(sent_.at(i));
        submission.end_slice();
    }
}

}  // namespace rondo::detail
