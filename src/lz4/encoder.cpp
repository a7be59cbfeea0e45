#include "lz4/encoder.hpp"

#include <algorithm>
#include <utility>

#include "library/kernel_files.hpp"
#include "lz4/fitted_tuning.hpp"
#include "rondo/library/small_transfers.hpp"

namespace rondo::lz4 {
namespace {

/// A stored block with its header and its checksum.
constexpr std::size_t slot_pitch = written_block_size + 2 * field_size;

std::size_t pack_parts(const Tuning& tuning) {
    return tuning.is_serial ? 1 : 8;
}

Program compress_program(const Device& device, const Tuning& tuning) {
    return library::cached_file(device, "lz4/compress.cl",
                                {{"SERIAL", tuning.is_serial},
                                 {"GROUP_SIZE", tuning.lanes()},
                                 {"BLOCK_SIZE", written_block_size},
                                 {"SLOT_PITCH", slot_pitch},
                                 {"PACK_PARTS", pack_parts(tuning)}});
}

/// The last block may be short, so no slot lies in its place.
std::size_t first_slot(const Tuning& tuning) {
    return (tuning.spare_slots - 1) * slot_pitch;
}

}  // namespace

std::size_t Encoding::room_for(std::size_t size) {
    return size + divide_up(size, written_block_size) * (slot_pitch - written_block_size);
}

std::size_t Encoding::scratch_bytes(std::size_t size, const Tuning& tuning) {
    const std::size_t blocks = divide_up(size, written_block_size);
    return std::min(blocks, tuning.spare_slots) * written_block_size +
           blocks * (sizeof(std::uint64_t) + sizeof(std::uint32_t));
}

Encoding::Encoding(const Queue& queue, Buffer<const std::uint8_t> in, Buffer<std::uint8_t> out, const Tuning& tuning)
    : queue_(queue),
      tuning_(fitted_tuning(queue.device(), tuning, compress_program)),
      program_(compress_program(queue.device(), tuning_)),
      in_(std::move(in)),
      out_(std::move(out)),
      headers_(divide_up(in_.size(), written_block_size)),
      slots_in_output_(headers_.size() - std::min(headers_.size(), tuning.spare_slots)) {
    const std::size_t blocks = headers_.size();
    const auto scratch = queue.scratch<std::uint8_t>(scratch_bytes(in_.size(), tuning));
    spare_slots_ = scratch.slice(0, (blocks - slots_in_output_) * written_block_size);
    device_places_ = scratch.slice(spare_slots_.size(), blocks * sizeof(std::uint64_t)).as<std::uint64_t>();
    device_headers_ = scratch.slice(spare_slots_.size() + device_places_.size_bytes(), blocks * sizeof(std::uint32_t))
                          .as<std::uint32_t>();
    if (blocks == 0) return;
    queue.launch(program_.kernel("encode"), Range{blocks * tuning_.lanes()}.in_groups_of(tuning_.lanes()), in_,
                 in_.size(), out_, first_slot(tuning), slots_in_output_, spare_slots_, device_headers_);
}

std::size_t Encoding::pack(const FrameHeader& frame) {
    const std::size_t blocks = headers_.size();
    if (blocks == 0) return 0;
    library::read_into(queue_, device_headers_, headers_);
    std::vector<std::uint64_t> places(blocks + 1);
    for (std::size_t block = 0; block < blocks; ++block) {
        places[block + 1] = places[block] + field_size + data_size(headers_[block]) + frame.block_checksum_size();
    }
    library::upload_copy(queue_, std::span(places).first(blocks), device_places_);

    const Kernel pack = program_.kernel("pack");
    const std::size_t group = pack_parts(tuning_) * tuning_.lanes();
    for (std::size_t first = 0; first < blocks;) {
        // A launch ends before the first slot that it reads. A stored block is read from the input.
        std::size_t first_read = first;
        while (first_read < slots_in_output_ && (headers_[first_read] & stored_flag) != 0) ++first_read;
        std::size_t end = blocks;
        if (first_read < slots_in_output_) {
            const std::uint64_t limit = first_slot(tuning_) + first_read * slot_pitch;
            end = std::upper_bound(places.begin(), places.end(), limit) - places.begin() - 1;
        }
        queue_.launch(pack, Range{(end - first) * group}.in_groups_of(group), in_, out_, first_slot(tuning_),
                      slots_in_output_, spare_slots_, device_headers_, device_places_, first);
        first = end;
    }

    if (frame.checksums.blocks) {
        const std::size_t lanes = tuning_.lanes();
        queue_.launch(program_.kernel("write_checksums"), Range{round_up(blocks, lanes)}.in_groups_of(lanes), out_,
                      device_headers_, device_places_, blocks);
    }
    return places.back();
}

}  // namespace rondo::lz4
