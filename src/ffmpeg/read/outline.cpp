#include "ffmpeg/read/outline.hpp"

extern "C" {
#include <libavutil/parseutils.h>
}

#include <cmath>

namespace rondo::ffmpeg {

namespace {

bool is_moving_picture(const AVStream& stream) {
    const bool is_still = (stream.disposition & (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS)) != 0;
    return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !is_still;
}

/// The default one, or else the first that has had a packet, or else the first; null if there is none.
AVStream* usual_video_of(const AVFormatContext& container) {
    const auto rank = [](const AVStream* stream) {
        return std::tuple(is_moving_picture(*stream), (stream->disposition & AV_DISPOSITION_DEFAULT) != 0,
                          stream->codecpar->width > 0);
    };
    const auto streams = streams_of(container);
    const auto best = std::ranges::max_element(streams, {}, rank);
    return best != streams.end() && is_moving_picture(**best) ? *best : nullptr;
}

AVStream& chosen_video_of(Input& input, const Source& source) {
    const auto streams = streams_of(input.container());
    if (const std::optional<std::size_t> index = source.options.stream) {
        if (*index < streams.size() && streams[*index]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO)
            return *streams[*index];
        refuse("ffmpeg::Reader: stream {} of {} is no video; it has {} streams, counted from 0", *index, source.name,
               streams.size());
    }
    if (AVStream* video = usual_video_of(input.container())) return *video;
    input.check_source(0);
    check_status<CorruptData>(input.probing_status(), fmt::format("ffmpeg::Reader: {} is damaged", source.name));
    refuse("ffmpeg::Reader: {} holds no video", source.name);
}

std::vector<int> streams_of_other_programmes(AVFormatContext& container, const AVStream& video) {
    const AVProgram* own = av_find_program_from_stream(&container, nullptr, video.index);
    std::vector<int> others;
    if (own == nullptr || container.iformat->name != std::string_view("mpegts")) return others;
    const std::span members(own->stream_index, own->nb_stream_indexes);
    for (const AVStream* stream : streams_of(container)) {
        const bool has_programme = av_find_program_from_stream(&container, nullptr, stream->index) != nullptr;
        if (has_programme && std::ranges::count(members, stream->index) == 0) others.push_back(stream->index);
    }
    return others;
}

/// When the first picture, sound or subtitle comes. Sound before 0 only primes its decoder.
double start_of(const AVFormatContext& container, const AVStream& video, const Outline& outline) {
    constexpr double longest_lead_of_jumping_clock = 60;
    if (video.start_time == AV_NOPTS_VALUE && outline.clock != ClockKind::may_jump) return 0;
    std::optional<double> first_picture;
    if (video.start_time != AV_NOPTS_VALUE) first_picture = in_seconds(video.start_time, video.time_base);
    std::optional<double> start = first_picture;
    for (const AVStream* stream : streams_of(container)) {
        const bool is_played = is_one_of(stream->codecpar->codec_type, {AVMEDIA_TYPE_AUDIO, AVMEDIA_TYPE_SUBTITLE});
        if (!is_played || stream->start_time == AV_NOPTS_VALUE) continue;
        if (std::ranges::count(outline.foreign_streams, stream->index) > 0) continue;
        const double own = in_seconds(stream->start_time, stream->time_base);
        const bool is_of_another_clock = outline.clock == ClockKind::may_jump && first_picture &&
                                         own < *first_picture - longest_lead_of_jumping_clock;
        if (!is_of_another_clock) start = std::min(start.value_or(own), own);
    }
    if (!start) return 0;
    return outline.clock == ClockKind::may_jump ? *start : std::max(*start, std::min(*first_picture, 0.0));
}

/// Of the frames that MP4's edit list shows, as far as its index goes.
std::size_t shown_entries_of(AVStream& video) {
    std::size_t count = 0;
    for (int i = 0; i < avformat_index_get_entries_count(&video); ++i) {
        count += (avformat_index_get_entry(&video, i)->flags & AVINDEX_DISCARD_FRAME) == 0 ? 1 : 0;
    }
    return count;
}

void count_frames(Outline& outline, AVStream& video) {
    const SourceInfo& info = outline.info;
    const auto frames_in = [&](double seconds) {
        const double rate = is_positive(info.frame_rate) ? av_q2d(info.frame_rate) : 0;
        return static_cast<std::size_t>(std::clamp(std::round(seconds * rate), 0.0, 1e15));
    };
    const double start = video.start_time != AV_NOPTS_VALUE ? in_seconds(video.start_time, video.time_base) : 0;
    const AVDictionaryEntry* end_tag = av_dict_get(video.metadata, "duration", nullptr, 0);
    if (std::int64_t end = 0; video.nb_frames > 0) {
        outline.expected_frames =
            outline.is("mov") ? shown_entries_of(video) : static_cast<std::size_t>(video.nb_frames);
    } else if (end_tag != nullptr && av_parse_time(&end, end_tag->value, 1) >= 0) {
        outline.expected_frames = frames_in(in_seconds(end, microsecond) - start);
    } else if (info.stated_seconds) {
        outline.expected_frames = frames_in(*info.stated_seconds);
    }
    outline.stated_frames = outline.expected_frames;
    if (outline.is("mov") && avformat_index_get_entries_count(&video) < video.nb_frames) {
        const std::size_t by_length = frames_in(in_seconds(video.duration, video.time_base));
        outline.stated_frames = std::max(outline.stated_frames, std::min<std::size_t>(by_length, video.nb_frames));
    }
}

StreamInfo info_of(const AVStream& stream) {
    const AVCodecParameters& codec = *stream.codecpar;
    const AVDictionaryEntry* language = av_dict_get(stream.metadata, "language", nullptr, 0);
    const auto count = [](int number) { return static_cast<std::size_t>(std::max(number, 0)); };
    return {count(stream.index),
            kind_of(stream),
            avcodec_get_name(codec.codec_id),
            language != nullptr ? language->value : "",
            count(codec.width),
            count(codec.height),
            count(codec.sample_rate),
            count(codec.ch_layout.nb_channels)};
}

}  // namespace

Outline::Outline(Input& input, const Source& source) {
    AVFormatContext& container = input.container();
    AVStream& chosen = chosen_video_of(input, source);
    const std::string_view names = container.iformat->name;
    info.name = source.name;
    info.container = names.substr(0, names.find(','));
    info.is_seekable = input.is_seekable();
    info.is_live = input.is_live();
    if (container.duration > 0) info.stated_seconds = in_seconds(container.duration, microsecond);
    info.frame_rate = av_guess_frame_rate(&container, &chosen, nullptr);
    info.video_stream = static_cast<std::size_t>(chosen.index);
    info.metadata = entries_of(container.metadata);

    if (!is("mov"))
        clock = (container.iformat->flags & AVFMT_TS_DISCONT) != 0 ? ClockKind::may_jump : ClockKind::restarts;
    // Ogg has the flag for chained files, and stores a still picture as a gap.
    if (is("ogg")) clock = ClockKind::restarts;
    may_add_streams = (container.ctx_flags & AVFMTCTX_NOHEADER) != 0 || is("mpegts") || is("flv") || is("hls");
    foreign_streams = streams_of_other_programmes(container, chosen);
    info.start_seconds = start_of(container, chosen, *this);
    count_frames(*this, chosen);

    for (const AVStream* stream : streams_of(container)) {
        info.streams.push_back(info_of(*stream));
        streams.push_back(std::make_shared<StreamCopy>(*stream));
    }
    video()->r_frame_rate = info.frame_rate;
    for (const AVChapter* chapter : std::span(container.chapters, container.nb_chapters)) {
        chapters.push_back({in_seconds(chapter->start, chapter->time_base) - info.start_seconds,
                            in_seconds(chapter->end, chapter->time_base) - info.start_seconds,
                            entries_of(chapter->metadata)});
    }
}

}  // namespace rondo::ffmpeg
