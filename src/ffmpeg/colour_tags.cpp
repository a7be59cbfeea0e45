#include "ffmpeg/colour_tags.hpp"

namespace rondo::ffmpeg {

namespace {

using video::ChromaSiting;
using video::ColourMatrix;
using video::ColourModel;
using video::ColourRange;
using video::Primaries;
using video::Transfer;

// Where a name has several tags, the first is the one to write.

constexpr std::pair<ColourMatrix, AVColorSpace> same_matrices[] = {
    {ColourMatrix::bt601, AVCOL_SPC_SMPTE170M}, {ColourMatrix::bt601, AVCOL_SPC_BT470BG},
    {ColourMatrix::bt601, AVCOL_SPC_FCC},       {ColourMatrix::bt709, AVCOL_SPC_BT709},
    {ColourMatrix::bt709, AVCOL_SPC_SMPTE240M}, {ColourMatrix::bt2020, AVCOL_SPC_BT2020_NCL},
    {ColourMatrix::ycgco, AVCOL_SPC_YCGCO},     {ColourMatrix::bt2020_constant_luminance, AVCOL_SPC_BT2020_CL},
    {ColourMatrix::ictcp, AVCOL_SPC_ICTCP},
};

constexpr std::pair<ChromaSiting, AVChromaLocation> same_sitings[] = {
    {ChromaSiting::left, AVCHROMA_LOC_LEFT},
    {ChromaSiting::centre, AVCHROMA_LOC_CENTER},
    {ChromaSiting::top_left, AVCHROMA_LOC_TOPLEFT},
    {ChromaSiting::top, AVCHROMA_LOC_TOP},
    {ChromaSiting::bottom_left, AVCHROMA_LOC_BOTTOMLEFT},
    {ChromaSiting::bottom, AVCHROMA_LOC_BOTTOM},
};

constexpr std::pair<Primaries, AVColorPrimaries> same_primaries[] = {
    {Primaries::bt709, AVCOL_PRI_BT709},         {Primaries::bt601_525, AVCOL_PRI_SMPTE170M},
    {Primaries::bt601_525, AVCOL_PRI_SMPTE240M}, {Primaries::bt601_625, AVCOL_PRI_BT470BG},
    {Primaries::bt2020, AVCOL_PRI_BT2020},       {Primaries::dci_p3, AVCOL_PRI_SMPTE431},
    {Primaries::display_p3, AVCOL_PRI_SMPTE432},
};

/// BT.601, BT.709 and BT.2020 give one camera curve, whose pictures are shown by BT.1886.
constexpr std::pair<Transfer, AVColorTransferCharacteristic> same_transfers[] = {
    {Transfer::bt1886, AVCOL_TRC_BT709},      {Transfer::bt1886, AVCOL_TRC_SMPTE170M},
    {Transfer::bt1886, AVCOL_TRC_BT2020_10},  {Transfer::bt1886, AVCOL_TRC_BT2020_12},
    {Transfer::srgb, AVCOL_TRC_IEC61966_2_1}, {Transfer::linear, AVCOL_TRC_LINEAR},
    {Transfer::gamma22, AVCOL_TRC_GAMMA22},   {Transfer::gamma28, AVCOL_TRC_GAMMA28},
    {Transfer::pq, AVCOL_TRC_SMPTE2084},      {Transfer::hlg, AVCOL_TRC_ARIB_STD_B67},
};

bool is_yuvj(AVPixelFormat format) {
    return without_range(format) != format;
}

}  // namespace

ColourMatrix matrix_for(AVColorSpace tag, AVColorPrimaries primaries, const Picture& picture) {
    if (const std::optional<ColourMatrix> matrix = first_for(same_matrices, tag)) return *matrix;
    // A frame that was cleared with zeros says RGB.
    const bool is_untagged = is_one_of(tag, {AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_RESERVED, AVCOL_SPC_RGB});
    if (is_untagged || tag == AVCOL_SPC_CHROMA_DERIVED_NCL) {
        if (primaries == AVCOL_PRI_BT2020) return ColourMatrix::bt2020;
        if (primaries == AVCOL_PRI_BT709) return ColourMatrix::bt709;
    }
    if (!is_untagged) return ColourMatrix::other;
    if (is_one_of(primaries, {AVCOL_PRI_BT470M, AVCOL_PRI_BT470BG, AVCOL_PRI_SMPTE170M})) return ColourMatrix::bt601;
    return picture.width >= 1280 || picture.height > 576 ? ColourMatrix::bt709 : ColourMatrix::bt601;
}

ColourRange range_for(AVColorRange tag, const Picture& picture) {
    const ColourModel model = model_of(picture.pixels);
    const bool is_full = model == ColourModel::rgb || is_yuvj(picture.pixels) || tag == AVCOL_RANGE_JPEG ||
                         (model == ColourModel::grey && tag == AVCOL_RANGE_UNSPECIFIED);
    return is_full ? ColourRange::full : ColourRange::limited;
}

ChromaSiting siting_for(AVChromaLocation tag, const Picture& picture) {
    return first_for(same_sitings, tag).value_or(is_yuvj(picture.pixels) ? ChromaSiting::centre : ChromaSiting::left);
}

Primaries primaries_for(AVColorPrimaries tag) {
    return first_for(same_primaries, tag).value_or(Primaries::unspecified);
}

Transfer transfer_for(AVColorTransferCharacteristic tag) {
    return first_for(same_transfers, tag).value_or(Transfer::unspecified);
}

AVColorSpace tag_for(ColourMatrix matrix) {
    return second_for(same_matrices, matrix).value_or(AVCOL_SPC_UNSPECIFIED);
}

AVColorRange tag_for(ColourRange range) {
    return range == ColourRange::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

AVChromaLocation tag_for(ChromaSiting siting) {
    return second_for(same_sitings, siting).value_or(AVCHROMA_LOC_UNSPECIFIED);
}

AVColorPrimaries tag_for(Primaries primaries) {
    return second_for(same_primaries, primaries).value_or(AVCOL_PRI_UNSPECIFIED);
}

AVColorTransferCharacteristic tag_for(Transfer transfer) {
    return second_for(same_transfers, transfer).value_or(AVCOL_TRC_UNSPECIFIED);
}

bool is_common(ColourMatrix matrix) {
    return is_one_of(matrix, {ColourMatrix::bt601, ColourMatrix::bt709, ColourMatrix::bt2020});
}

std::string matrix_name(ColourMatrix matrix) {
    return matrix == ColourMatrix::other ? "other" : av_color_space_name(tag_for(matrix));
}

bool is_hdr(AVColorTransferCharacteristic tag) {
    return is_one_of(transfer_for(tag), {Transfer::pq, Transfer::hlg});
}

}  // namespace rondo::ffmpeg
