#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rondo/algorithm/op.hpp"
#include "rondo/half.hpp"
#include "rondo/queue.hpp"
#include "rondo/vec.hpp"
#include "rondo/video/chain_mapping.hpp"
#include "rondo/video/chain_options.hpp"
#include "rondo/video/frame.hpp"
#include "rondo/video/frame_list.hpp"
#include "rondo/video/lut.hpp"
#include "rondo/video/region.hpp"
#include "rondo/video/stage_info.hpp"

namespace rondo::detail {
class ChainStage;
class ChainState;
}  // namespace rondo::detail

namespace rondo::video {

inline constexpr std::size_t max_chain_stages = 256;
inline constexpr std::size_t max_chain_text_bytes = std::size_t{1} << 20;

/// The types of samples.
template <class T>
concept TensorElement =
    std::same_as<T, float> || std::same_as<T, half> || std::same_as<T, std::uint8_t> || std::same_as<T, std::uint16_t>;

/// Stages that turn one frame into another, fused into as few kernels as possible, usually one.
///
///     const Chain chain = Chain().letterbox(640, 640).convert(PixelFormat::rgb_planar_float);
///
/// A chain never changes: each stage gives a longer one. Copies are cheap, and any number of threads and queues may run
/// one at once. Nothing is rounded or subsampled between stages. Each keeps the frame's description true: its light,
/// fields, pixel aspect and orientation. A refused call throws InvalidArgument, or Unsupported for a matrix that cannot
/// be converted.
class RONDO_API Chain {
public:
    /// No stages: it copies.
    Chain();

    // No move: a handle is never empty.
    Chain(const Chain&) = default;
    Chain& operator=(const Chain&) = default;

    /// From text such as "upright,letterbox=640x640,convert=rgb_planar_float": see `stages()`. Text can name a file to
    /// read and hold kernel code to run, so trust it as you would a program.
    ///
    /// @throws InvalidArgument, naming the place, the word and the nearest valid one.
    static Chain parse(std::string_view text);
    /// This chain, and then the stages of such a text.
    [[nodiscard]] Chain followed_by(std::string_view text) const;

    /// Keeps a part, which may start at any pixel.
    [[nodiscard]] Chain crop(const Rectangle& part) const;
    /// One side may be 0: it then keeps the shape that is shown, with square pixels.
    [[nodiscard]] Chain resize(std::size_t width, std::size_t height, const ResizeOptions& options = {}) const;
    /// Resizes to the largest picture of the shown shape that fits, and fills the rest. See `mapping`.
    [[nodiscard]] Chain letterbox(std::size_t width, std::size_t height, const LetterboxOptions& options = {}) const;
    /// Puts the picture, as it is, into a larger one.
    [[nodiscard]] Chain pad(std::size_t width, std::size_t height, const PadOptions& options = {}) const;
    /// Left and right change places.
    [[nodiscard]] Chain flip_horizontally() const;
    [[nodiscard]] Chain flip_vertically() const;
    /// Clockwise; a negative number turns the other way.
    [[nodiscard]] Chain turn(int quarter_turns) const;
    /// Applies the frame's orientation, to the nearest quarter turn.
    [[nodiscard]] Chain upright() const;
    /// Takes each pixel through `matrix` into a picture of that size. As in OpenCV, the matrix goes from the input to
    /// the output, and a pixel's centre is at its index.
    [[nodiscard]] Chain warp(std::size_t width, std::size_t height, const Homography& matrix,
                             const WarpOptions& options = {}) const;
    /// The same with nine floats for each region, or for each frame of a batch, which are read at every run. A matrix
    /// that cannot be inverted gives the fill.
    [[nodiscard]] Chain warp(std::size_t width, std::size_t height, const Buffer<const float>& matrices,
                             const WarpOptions& options = {}) const;
    /// `coordinates` say where each pixel of the result comes from, row by row, and are read at every run. A pixel's
    /// centre is at its index. Those that are not finite give the fill.
    [[nodiscard]] Chain remap(std::size_t width, std::size_t height, const Buffer<const Vec<float, 2>>& coordinates,
                              const RemapOptions& options = {}) const;
    /// Lays `frame` over the picture, by its alpha. It may have any format, and is read at every run.
    [[nodiscard]] Chain overlay(const ConstDeviceFrame& frame, const OverlayOptions& options = {}) const;
    /// A `colour` names the matrix, the range and the siting, and its other parts where they are specified. See
    /// ConvertOptions for what becomes of the rest.
    [[nodiscard]] Chain convert(PixelFormat pixels, const std::optional<Colour>& colour = std::nullopt) const;
    /// A template, so that braces which could be either are a Colour.
    template <class = void>
    [[nodiscard]] Chain convert(PixelFormat pixels, const ConvertOptions& options) const {
        return convert_with(pixels, options);
    }
    /// `(value - mean) / deviation` for each of the first three components, where white is 1.
    [[nodiscard]] Chain normalise(const std::array<float, 3>& mean, const std::array<float, 3>& deviation) const;
    /// A Gaussian of `2 * radius + 1` taps each way. The radius is at most 255, and by default `3 * sigma` rounded up.
    [[nodiscard]] Chain blur(double sigma, std::optional<std::size_t> radius = std::nullopt) const;
    /// An unsharp mask: adds `amount` times the difference from a blur. Alpha stays.
    [[nodiscard]] Chain sharpen(double amount = 1, const SharpenOptions& options = {}) const;
    /// Gives each square of `size` pixels a side, counted from the top left, its mean colour.
    [[nodiscard]] Chain pixelate(std::size_t size) const;
    [[nodiscard]] Chain adjust(const AdjustOptions& options) const;
    /// Takes R, G and B through a table, a 3D one by tetrahedral interpolation. YUV goes to RGB for it, and back.
    [[nodiscard]] Chain lut(const Lut& table, const LutOptions& options = {}) const;
    /// Reads the file now. Throws as Lut's constructor.
    [[nodiscard]] Chain lut(const std::filesystem::path& path, const LutOptions& options = {}) const {
        return lut(Lut(path), options);
    }
    /// Replaces each pixel by the `float4` that `op` gives. It sees `float4 x`, which is R, G, B, A or Y, U, V, A, with
    /// U and V from -0.5 to 0.5 and the others from 0 to 1; and `float2 position` and `frame_size`, in pixels.
    [[nodiscard]] Chain map(const Op& op) const;

    /// The filter that moves chroma to the output's grid where no resize does. The default is bilinear.
    [[nodiscard]] Chain with_chroma_filter(ResizeFilter filter) const;
    /// For the whole chain, when it runs on regions.
    [[nodiscard]] Chain with_regions(const RegionOptions& options) const;
    /// The same chain with another value, of the same type, for the parameter `name` of its operators. The two share
    /// their kernels and tables.
    template <class Value>
    [[nodiscard]] Chain with(const std::string& name, const Value& value) const {
        return with_parameter(Op("").with(name, value));
    }

    /// What it makes of such a frame.
    FrameFormat output_format(const FrameFormat& input) const;
    /// The same of a region of such a frame.
    FrameFormat region_format(const FrameFormat& input) const;
    /// Whether it has neither a remap nor matrices on the device, which `mapping` and `map_to_input` refuse.
    bool has_mapping() const;
    Mapping mapping(const FrameFormat& input) const;
    /// Queues the way back for boxes that were found in what it makes of `inputs`. Each becomes the box around its four
    /// corners, in the front of `mapped`, which may be `regions`.
    void map_to_input(const Queue& queue, FrameList inputs, const RegionList& regions,
                      const Buffer<Region>& mapped) const;
    /// The launches that a run of one upright, progressive frame takes.
    std::size_t kernel_count() const;

    /// Compiles what upright, progressive SDR frames of `pixels` need, whatever their size; `prepare_batch` does so for
    /// batches.
    ///
    /// @throws CompileError for an operator that does not compile.
    void prepare(const Device& device, PixelFormat pixels) const;
    void prepare_batch(const Device& device, PixelFormat pixels) const;
    /// The same for frames that are described like `input`, whose light, orientation and fields may need other kernels.
    void prepare(const Device& device, const FrameFormat& input) const;
    void prepare_batch(const Device& device, const FrameFormat& input) const;
    /// For the regions of that many frames at a time: up to four have other kernels than more.
    void prepare_regions(const Device& device, const FrameFormat& input, std::size_t frames = 1) const;

    /// Queues the work. `output` must have `output_format(input.format())` and share no byte with `input`; the bytes
    /// between its rows are not touched. A new size neither compiles nor waits.
    void run(const Queue& queue, const ConstDeviceFrame& input, const DeviceFrame& output) const;
    /// A batch, whose frames share each launch as far as the device's limits allow. The inputs have any formats and
    /// pitches; those that need other kernels get launches of their own.
    void run(const Queue& queue, FrameList inputs, std::span<const DeviceFrame> outputs) const;
    /// A batch into the front of `tensor`, as packed frames of one size, one after another: NCHW for planar RGB. `T`
    /// is the type of the output's samples.
    template <TensorElement T>
    void run(const Queue& queue, FrameList inputs, const Buffer<T>& tensor) const {
        run_into_tensor(queue, inputs, tensor.template as<std::uint8_t>(), data_type_of<T>);
    }
    /// Each region into a slot of `tensor`, as a crop in front of the chain. A resize, letterbox, warp, remap, crop or
    /// pad must give it a fixed size before any other filter, overlay or operator. A region that is empty, not finite,
    /// outside its frame or in no frame gets the fill, which goes through the rest of the chain.
    template <TensorElement T>
    void run(const Queue& queue, FrameList inputs, const RegionList& regions, const Buffer<T>& tensor) const {
        run_regions(queue, inputs, regions, tensor.template as<std::uint8_t>(), data_type_of<T>);
    }
    /// The same for the first `count[0]` regions. The other slots keep their contents, but the tensor must have them.
    template <TensorElement T>
    void run(const Queue& queue, FrameList inputs, const RegionList& regions, const Buffer<const std::uint64_t>& count,
             const Buffer<T>& tensor) const {
        run(queue, inputs, RegionList(regions, count), tensor);
    }
    /// Into a part of a larger frame, as for a mosaic. The result is turned upright, letterboxed and converted as
    /// far as the canvas needs it. The part must hold whole chroma samples.
    void run_into(const Queue& queue, const ConstDeviceFrame& input, const DeviceFrame& canvas,
                  const Rectangle& part) const;
    /// Gives every pixel that a region touches the value that it has in the chain's result for the whole frame, so
    /// regions may overlap. The chain must keep the format, and move nothing.
    void run_in_place(const Queue& queue, WritableFrameList frames, const RegionList& regions) const;

private:
    friend detail::ChainState;

    Chain then(std::shared_ptr<const detail::ChainStage> stage) const;
    Chain convert_with(PixelFormat pixels, const ConvertOptions& options) const;
    Chain with_parameter(const Op& holder) const;
    void run_into_tensor(const Queue& queue, FrameList inputs, const Buffer<std::uint8_t>& tensor,
                         const DataType& type) const;
    void run_regions(const Queue& queue, FrameList inputs, const RegionList& regions,
                     const Buffer<std::uint8_t>& tensor, const DataType& type) const;

    std::shared_ptr<detail::ChainState> state_;
    /// The values of the operators' parameters, which `with` changes.
    std::vector<detail::OpParameter> parameters_;
};

/// Text that `Chain::parse` makes the same chain of.
///
/// @throws InvalidArgument for what has no text: a Lut that is not from a file, a stage that holds device memory,
/// or an operator's parameter of another type than `float`, a Vec of up to four of them, `double`, `int` and
/// `unsigned`.
RONDO_API std::string to_string(const Chain& chain);

}  // namespace rondo::video
