#include <stdexcept>

#include "algorithm/primitive_cases.hpp"

namespace rondo::bench {

namespace {

constexpr std::size_t most_primitive_items_on_cpu = std::size_t{1} << 24;

template <class T>
Buffer<T> primitive_input(const Queue& queue, Primitive primitive, std::size_t count) {
    if (queue.device().info().type == DeviceType::cpu && count > most_primitive_items_on_cpu) {
        throw Skipped("a CPU is measured up to 2^24 items");
    }
    require_room(queue.device(), count * sizeof(T), 3);
    Buffer<T> in(queue.device(), count);
    const std::string index = primitive == Primitive::unique ? "(x + scramble(x / 4) % 4) / 4" : "x";
    const std::string code = "scramble(" + index + (std::is_integral_v<T> ? ")" : ") % 0x1000000 * 0x1p-24f");
    tabulate(queue, in, Op{code}.with_definitions(std::string(source("algorithm/scramble.cl"))));
    queue.finish();
    return in;
}

template <class T>
T first_of(const Queue& queue, const Buffer<T>& buffer) {
    T value{};
    queue.read(buffer.slice(0, 1), std::span(&value, 1));
    return value;
}

template <class T>
bool are_equal(const Queue& queue, const Buffer<T>& first, const Buffer<T>& second, std::size_t count) {
    const Op either{"a | b"};
    return transform_reduce<int>(queue, first.slice(0, count), second.slice(0, count), 0, either, Op{"a != b"}) == 0;
}

}  // namespace

template <class T>
PrimitiveProblem<T>::PrimitiveProblem(const Device& device, Primitive chosen, std::size_t count)
    : primitive(chosen),
      queue(device),
      in(primitive_input<T>(queue, chosen, count)),
      out(device, count),
      total(device, 1),
      least(device, 1),
      kept(device, 1),
      bins(device, histogram_bins) {}

template <class T>
void PrimitiveProblem<T>::run_rondo(const Tuning& tuning) const {
    const auto is_low = [] { return Op{"x < middle"}.with("middle", middle_value<T>); };
    switch (primitive) {
        case Primitive::sum:
            return sum_into(queue, in, total, tuning);
        case Primitive::reduce:
            return reduce_into(queue, in, out, 0, Op{"max(a, b)"}, tuning);
        case Primitive::argmin:
            return argmin_into(queue, in, least, tuning);
        case Primitive::scan:
            return inclusive_scan(queue, in, out, Op{"a + b"}, tuning);
        case Primitive::select:
            return select_if_into(queue, in, out, kept, is_low(), tuning);
        case Primitive::partition:
            return partition_into(queue, in, out, kept, is_low(), tuning);
        case Primitive::unique:
            return unique_into(queue, in, out, kept, tuning);
        case Primitive::transform:
            return transform(queue, out, Op{"x * 3 + 1"}, in, tuning);
        case Primitive::histogram:
            return histogram(queue, in, bins, 0, middle_value<T>, tuning);
    }
}

template <class T>
void PrimitiveProblem<T>::check_peer() const {
    if (std::is_floating_point_v<T> && (primitive == Primitive::sum || primitive == Primitive::scan)) return;
    PrimitiveProblem own = *this;
    own.out = Buffer<T>(queue.device(), out.size());
    own.kept = Buffer<std::uint64_t>(queue.device(), 1);
    own.bins = Buffer<std::uint32_t>(queue.device(), bins.size());
    own.run_rondo();

    bool agree = false;
    if (primitive == Primitive::sum) {
        agree = static_cast<T>(first_of(queue, total)) == first_of(queue, out);
    } else if (primitive == Primitive::argmin) {
        agree = first_of(queue, least) == Indexed<T>{first_of(queue, kept), first_of(queue, out)};
    } else if (primitive == Primitive::histogram) {
        agree = are_equal(queue, bins, own.bins, bins.size());
    } else if (primitive == Primitive::select || primitive == Primitive::partition || primitive == Primitive::unique) {
        const std::size_t count = first_of(queue, own.kept);
        agree = count == first_of(queue, kept) && are_equal(queue, out, own.out, count);
    } else {
        agree = are_equal(queue, out, own.out, primitive == Primitive::reduce ? 1 : out.size());
    }
    if (!agree) throw std::runtime_error("the peer's result is not Rondo's");
}

template struct PrimitiveProblem<std::uint32_t>;
template struct PrimitiveProblem<std::uint64_t>;
template struct PrimitiveProblem<float>;

namespace {

const Registration primitive_registration([] {
    for_each_primitive_case([]<class T>(const std::string& name, T, Primitive primitive, std::size_t count) {
        add_rondo(name, [=](const Device& device) {
            const PrimitiveProblem<T> problem(device, primitive, count);
            return problem.work([=] {
                problem.run_rondo();
                problem.queue.finish();
            });
        });
    });
});

}  // namespace

}  // namespace rondo::bench
