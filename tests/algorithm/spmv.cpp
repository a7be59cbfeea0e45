#include "rondo/algorithm/spmv.hpp"

#include <limits>

#include "algorithm/segment_support.hpp"

namespace rondo::test::segments {

BOOST_AUTO_TEST_SUITE(algorithm)

namespace {

template <class T>
std::vector<T> random_reals(std::size_t count, unsigned seed) {
    std::mt19937 random(seed);
    std::vector<T> values(count);
    for (T& value : values) value = std::uniform_real_distribution<T>(-1, 1)(random);
    return values;
}

/// The bound is 64 roundings of the sum of the terms' magnitudes.
template <class T, class Index, class Offset>
void check_spmv(const Queue& queue, const Tuning& tuning, std::size_t count) {
    constexpr std::size_t columns = 1009;
    constexpr T alpha = -1.5;
    constexpr T beta = 0.25;
    const std::vector<T> x = random_reals<T>(columns, 1);
    std::mt19937 random(2);
    for (const std::vector<std::size_t>& lengths : length_mixes(count, 120)) {
        const std::size_t rows = lengths.size();
        const auto offsets = offsets_of<Offset>(lengths, 0);
        const std::vector<T> values = random_reals<T>(offsets.back(), 3);
        std::vector<Index> indices(values.size());
        for (Index& index : indices) index = static_cast<Index>(random() % columns);
        const CsrMatrix<T, Index, Offset> matrix{rows, columns, Guarded(queue, offsets).buffer(),
                                                 Guarded(queue, indices).buffer(), Guarded(queue, values).buffer()};
        const std::vector<T> before = random_reals<T>(rows, 4);
        const auto product = [&] {
            const Guarded y(queue, before);
            spmv(queue, matrix, Guarded(queue, x).buffer(), y.buffer(), alpha, beta, tuning);
            return y.read();
        };

        const std::vector<T> found = product();
        std::size_t wrong_rows = 0;
        for (std::size_t row = 0; row < rows; ++row) {
            long double sum = beta * before[row];
            long double magnitude = std::abs(sum);
            for (Offset i = offsets[row]; i < offsets[row + 1]; ++i) {
                const long double term = static_cast<long double>(alpha) * values[i] * x[indices[i]];
                sum += term;
                magnitude += std::abs(term);
            }
            if (!(std::abs(found[row] - sum) <= 32 * std::numeric_limits<T>::epsilon() * magnitude)) ++wrong_rows;
        }
        BOOST_TEST(wrong_rows == 0U, wrong_rows << " of " << rows << " rows are wrong");
        expect_same_bits(product(), found);
    }
}

std::string spmv_has_double(const DeviceInfo& info) {
    return unless(info.has_double, "the device has no double");
}

}  // namespace

RONDO_DEVICE_TEST(spmv_does_not_read_y_when_beta_is_zero) {
    const CsrMatrix<float> matrix{3, 2, to_device<int>({0, 1, 1, 3}), to_device<int>({0, 0, 1}),
                                  to_device<float>({2, 1, 3})};
    const auto y = to_device<float>({NAN, NAN, NAN});
    spmv(queue, matrix, to_device<float>({10, 1}), y);
    BOOST_TEST(to_host(y) == (std::vector<float>{20, 0, 13}));

    queue.fill(y, NAN);
    spmv(queue, CsrMatrix<float>{3, 0, to_device<int>({0, 0, 0, 0}), {}, {}}, Buffer<float>(), y);
    BOOST_TEST(to_host(y) == (std::vector<float>{0, 0, 0}));
    spmv(queue, CsrMatrix<float>{}, Buffer<float>(), Buffer<float>());
    queue.finish();
}

RONDO_DEVICE_TEST(spmv_takes_any_mix_of_rows) {
    check_spmv<float, std::int32_t, std::int32_t>(queue, {}, many(device));
}

RONDO_DEVICE_TEST_IF(spmv_takes_doubles_and_other_indices, spmv_has_double) {
    check_spmv<double, std::uint16_t, std::int64_t>(queue, {}, many(device));
}

RONDO_DEVICE_TEST(spmv_is_right_in_small_tiles) {
    check_spmv<float, std::int32_t, std::int32_t>(queue, small_tiles(device), some(device, 5003));
}

RONDO_DEVICE_TEST(spmv_works_in_place_and_refuses_wrong_sizes) {
    const CsrMatrix<float> swap{2, 2, to_device<int>({0, 1, 2}), to_device<int>({1, 0}), to_device<float>({1, 1})};
    const auto x = to_device<float>({3, 5, 7});
    spmv(queue, swap, x, x, 1, 10);
    BOOST_TEST(to_host(x) == (std::vector<float>{35, 53, 7}));

    const Buffer<float> y(device, 2);
    BOOST_TEST(refused([&] { spmv(queue, swap, x, x.slice(1, 2)); }, {"overlaps"}));
    BOOST_TEST(refused([&] { spmv(queue, swap, x.slice(0, 1), y); }, {"x has 1 elements, but the matrix 2 columns"}));
    BOOST_TEST(refused([&] { spmv(queue, swap, x, y.slice(0, 1)); }, {"needs 2"}));
    CsrMatrix<float> wrong = swap;
    wrong.rows = 1;
    BOOST_TEST(refused([&] { spmv(queue, wrong, x, y); }, {"1 rows and 3 row_offsets"}));
    wrong = swap;
    wrong.values = x;
    BOOST_TEST(refused([&] { spmv(queue, wrong, x, y); }, {"3 elements in values, but 2"}));
    BOOST_TEST(spmv_scratch_bytes<float>(device, 1 << 30, std::size_t{1} << 33) < 1U << 20);
}

RONDO_DEVICE_TEST(spmv_reports_wrong_indices) {
    const auto x = to_device<float>({1, 2, 3});
    const Guarded y(queue, std::vector<float>(2));
    const auto indices = to_device(std::vector<int>(5003, 2));
    CsrMatrix<float> matrix{2, 3, to_device<int>({0, 7, 5003}), indices, to_device(std::vector<float>(5003, 1))};
    const auto expect_report = [&](const std::string& words) {
        for (const Tuning& tuning : {Tuning{}, small_tiles(device)}) {
            spmv(queue, matrix, x, y.buffer(), 1, 0, tuning);
            BOOST_TEST(refused([&] { y.read(); }, {words}));
        }
    };
    for (const auto& [position, column] : {std::pair{0, 3}, {2500, -1}, {5002, INT32_MAX}}) {
        queue.fill(indices.slice(position, 1), column);
        expect_report("spmv: column_indices[" + std::to_string(position) + "] is " + std::to_string(column) +
                      ", but must be at least 0 and less than the 3 columns");
        queue.fill(indices, 2);
    }
    matrix.columns = 0;
    expect_report("less than the 0 columns");
    matrix.columns = 3;
    spmv(queue, matrix, x, y.buffer());
    BOOST_TEST(y.read() == (std::vector<float>{21, 3 * 4996}));
    matrix.row_offsets = to_device<int>({0, 7, 5004});
    expect_report("row_offsets[2] is 5004, but must be from 0 to 5003 to lie within the entries");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test::segments
