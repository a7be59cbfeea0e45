#include "ffmpeg/write/sound_encoder.hpp"

#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

namespace {

constexpr const char* encoding_sound = "ffmpeg::Writer: converting sound";
constexpr int usual_frame_samples = 1024;

/// `layout`, or the usual one for so many channels if it names none.
void copy_layout(AVChannelLayout& to, const AVChannelLayout& layout) {
    av_channel_layout_uninit(&to);
    if (layout.order == AV_CHANNEL_ORDER_UNSPEC) return av_channel_layout_default(&to, layout.nb_channels);
    check_status(av_channel_layout_copy(&to, &layout), encoding_sound);
}

OwnedCodec try_sound_encoder(const AVCodec& codec, int rate, const AVChannelLayout& layout) {
    constexpr std::int64_t bits_for_each_channel = 96'000;
    constexpr std::int64_t most_bits = 384'000;
    const std::vector<AVSampleFormat> formats = sample_formats_of(codec);
    if (formats.empty() || rate <= 0 || layout.nb_channels <= 0) return nullptr;
    OwnedCodec encoder(allocated(avcodec_alloc_context3(&codec)));
    encoder->sample_fmt = *std::ranges::max_element(formats, {}, av_get_bytes_per_sample);
    encoder->sample_rate = rate;
    encoder->time_base = {1, rate};
    copy_layout(encoder->ch_layout, layout);
    encoder->bit_rate = std::min(bits_for_each_channel * layout.nb_channels, most_bits) / (rate < 32000 ? 3 : 1);
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    // Each packet of MP3 then stands alone.
    Dictionary options;
    options.set("reservoir", "0");
    return avcodec_open2(encoder.get(), &codec, options.address()) >= 0 ? std::move(encoder) : nullptr;
}

}  // namespace

OwnedCodec open_sound_encoder(const AVCodec* codec, const AVCodecParameters& wanted, bool is_exact) {
    if (codec == nullptr) return nullptr;
    if (is_exact) return try_sound_encoder(*codec, wanted.sample_rate, wanted.ch_layout);
    AVChannelLayout usual{};
    AVChannelLayout stereo{};
    av_channel_layout_default(&usual, wanted.ch_layout.nb_channels);
    av_channel_layout_default(&stereo, 2);
    const std::vector<int> rates = sample_rates_of(*codec);
    const bool has_rate = rates.empty() || std::ranges::count(rates, wanted.sample_rate) > 0;
    for (const AVChannelLayout* layout : {&wanted.ch_layout, &std::as_const(usual), &std::as_const(stereo)}) {
        for (const int rate : {has_rate ? wanted.sample_rate : 48000, 48000}) {
            if (OwnedCodec encoder = try_sound_encoder(*codec, rate, *layout)) return encoder;
        }
    }
    return nullptr;
}

OwnedPacket silent_packet(const AVCodecParameters& stream) {
    // These need no header that the encoder would have to share, and HE-AAC is more than FFmpeg's encoder makes.
    constexpr int low_complexity_aac = 1;
    const bool is_plain =
        is_one_of(stream.codec_id, {AV_CODEC_ID_MP2, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3}) ||
        is_pcm(stream.codec_id) || (stream.codec_id == AV_CODEC_ID_AAC && stream.profile == low_complexity_aac);
    OwnedCodec encoder = is_plain ? open_sound_encoder(avcodec_find_encoder(stream.codec_id), stream, true) : nullptr;
    if (!encoder) return nullptr;

    std::vector<OwnedPacket> packets;
    const int count = encoder->frame_size > 0 ? encoder->frame_size : stream.sample_rate / 100 + 1;
    const OwnedFrame frame = new_frame();
    frame->format = encoder->sample_fmt;
    frame->nb_samples = count;
    frame->sample_rate = encoder->sample_rate;
    copy_layout(frame->ch_layout, encoder->ch_layout);
    check_status(av_frame_get_buffer(frame.get(), 0), encoding_sound);
    av_samples_set_silence(frame->extended_data, 0, count, frame->ch_layout.nb_channels, encoder->sample_fmt);
    // The first packet may carry the encoder's name.
    constexpr int frames_to_second_packet = 6;
    for (int i = 0; i < frames_to_second_packet && avcodec_send_frame(encoder.get(), frame.get()) >= 0; ++i) {
        for (OwnedPacket packet = new_packet(); avcodec_receive_packet(encoder.get(), packet.get()) >= 0;) {
            packets.push_back(std::exchange(packet, new_packet()));
        }
    }
    if (packets.size() < 2) return nullptr;
    packets.back()->time_base = encoder->time_base;
    packets.back()->duration = count;
    av_packet_free_side_data(packets.back().get());
    return std::move(packets.back());
}

SoundEncoder::SoundEncoder(OwnedCodec encoder, std::function<void(OwnedPacket)> take)
    : encoder_(std::move(encoder)),
      take_(std::move(take)),
      samples_(allocated(av_audio_fifo_alloc(encoder_->sample_fmt, encoder_->ch_layout.nb_channels, 1))) {}

bool SoundEncoder::add(AVFrame& frame, double start, const Placement& placement) {
    if (!prepare_resampler(frame)) return false;
    const AVRational sample{1, frame.sample_rate};
    frame.nb_samples =
        static_cast<int>(std::clamp<std::int64_t>(in_units(placement.to - start, sample), 0, frame.nb_samples));
    const double end = start + in_seconds(frame.nb_samples, sample);
    const bool is_first = !end_;
    if (end <= (is_first ? std::max(placement.from, 0.0) : *end_ - least_sound_break) || frame.nb_samples == 0)
        return true;
    if (is_first) {
        end_ = std::max({start, placement.from, 0.0});
        next_timestamp_ = in_units(*end_, encoder_->time_base);
    }
    const double gap = start - *end_;
    if (gap > least_sound_break) {
        check_status(swr_inject_silence(resampler_.get(), static_cast<int>(in_units(gap, sample))), encoding_sound);
    } else if (gap < (is_first ? 0 : -least_sound_break)) {
        swr_drop_output(resampler_.get(), static_cast<int>(in_units(-gap, encoder_->time_base)));
    } else {
        start = *end_;
    }
    end_ = start + in_seconds(frame.nb_samples, sample);
    resample(&frame);
    encode(encoder_->frame_size > 0 ? encoder_->frame_size : usual_frame_samples);
    return true;
}

void SoundEncoder::end() {
    if (resampler_) resample(nullptr);
    encode(1);
    send(nullptr);
}

bool SoundEncoder::prepare_resampler(const AVFrame& frame) {
    if (resampler_ && frame.format == input_->format && frame.sample_rate == input_->sample_rate &&
        av_channel_layout_compare(&frame.ch_layout, &input_->ch_layout) == 0) {
        return true;
    }
    if (resampler_) resample(nullptr);
    input_->format = frame.format;
    input_->sample_rate = frame.sample_rate;
    copy_layout(input_->ch_layout, frame.ch_layout);
    SwrContext* resampler = nullptr;
    const int status = swr_alloc_set_opts2(&resampler, &encoder_->ch_layout, encoder_->sample_fmt,
                                           encoder_->sample_rate, &input_->ch_layout,
                                           static_cast<AVSampleFormat>(frame.format), frame.sample_rate, 0, nullptr);
    resampler_.reset(resampler);
    if (status < 0 || swr_init(resampler) < 0) resampler_.reset();
    check_status(av_channel_layout_copy(&input_->ch_layout, &frame.ch_layout), encoding_sound);
    return resampler_ != nullptr;
}

/// Null gets what the resampler still holds.
void SoundEncoder::resample(const AVFrame* frame) {
    const int count = frame != nullptr ? frame->nb_samples : 0;
    const OwnedFrame result = new_samples(std::max(swr_get_out_samples(resampler_.get(), count), 1));
    const int made =
        swr_convert(resampler_.get(), result->extended_data, result->nb_samples,
                    frame != nullptr ? const_cast<const std::uint8_t**>(frame->extended_data) : nullptr, count);
    check_status(made, encoding_sound);
    check_status(av_audio_fifo_write(samples_.get(), reinterpret_cast<void**>(result->extended_data), made),
                 encoding_sound);
}

OwnedFrame SoundEncoder::new_samples(int count) const {
    OwnedFrame frame = new_frame();
    frame->format = encoder_->sample_fmt;
    frame->sample_rate = encoder_->sample_rate;
    frame->nb_samples = count;
    copy_layout(frame->ch_layout, encoder_->ch_layout);
    check_status(av_frame_get_buffer(frame.get(), 0), encoding_sound);
    return frame;
}

void SoundEncoder::encode(int least_samples) {
    const int whole = encoder_->frame_size > 0 ? encoder_->frame_size : usual_frame_samples;
    while (av_audio_fifo_size(samples_.get()) >= least_samples) {
        const OwnedFrame frame = new_samples(std::min(whole, av_audio_fifo_size(samples_.get())));
        av_audio_fifo_read(samples_.get(), reinterpret_cast<void**>(frame->extended_data), frame->nb_samples);
        frame->pts = std::exchange(next_timestamp_, next_timestamp_ + frame->nb_samples);
        send(frame.get());
    }
}

void SoundEncoder::send(const AVFrame* frame) {
    // Damage can decode to samples that are not numbers, which an encoder refuses.
    if (const int status = avcodec_send_frame(encoder_.get(), frame); status != AVERROR(EINVAL)) {
        check_status(status, encoding_sound);
    }
    for (OwnedPacket packet = new_packet(); avcodec_receive_packet(encoder_.get(), packet.get()) >= 0;) {
        packet->time_base = encoder_->time_base;
        take_(std::exchange(packet, new_packet()));
    }
}

}  // namespace rondo::ffmpeg
