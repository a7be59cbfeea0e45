// `rondo video`, `scenes`, `compare` and `probe`, run as a user runs them.

#include "ffmpeg/flashes.hpp"

namespace rondo::test {
namespace {

/// Runs commands on one device.
class Shell : public VideoFolder {
public:
    explicit Shell(const Device& device) : settings_("export " + on_device(device, "; ")) {}

    CommandResult call(const std::string& command) const { return run(settings_ + command); }
    std::string printed(const std::string& command) const { return output_of(settings_ + command); }
    /// A Python expression of `j`, the JSON that the command prints.
    std::string from_json(const std::string& command, const std::string& expression) const {
        return call(command + " | python3 -c " +
                    shell_word("import json, sys; j = json.load(sys.stdin); print(" + expression + ")"))
            .out;
    }

private:
    std::string settings_;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(command)

RONDO_DEVICE_TEST_IF(video_resizes_and_cuts_with_the_sound, has_ffmpeg) {
    const Shell shell(device);
    shell.make("my clip (é).mp4", flashes_and_beeps(5, 5));
    const CommandResult result =
        shell.call("rondo video 'my clip (é).mp4' out.mp4 --chain ' Resize = 16x0' --from 0:02 --to 4000MS");
    BOOST_TEST_REQUIRE(result.status == 0, result.err);
    BOOST_TEST(
        (mentions(result.err, "frame 1 of 50") && mentions(result.err, "50 frames of 16x16") && result.out.empty()),
        result.err);
    BOOST_TEST(shell.probe("out.mp4", "stream=width,height,nb_frames") == "16,16,50\n");
    check_in_step(shell, "out.mp4", 2);
    BOOST_TEST(shell.from_json("rondo video 'my clip (é).mp4' 'a\"b.mkv' --video-only --json",
                               "j['output'], j['frames'], j['complete']") == "a\"b.mkv 125 True\n");
    BOOST_TEST(shell.probe("a\"b.mkv", "stream=index", "a") == "");
}

RONDO_DEVICE_TEST_IF(video_sits_between_two_ffmpeg_commands, has_ffmpeg) {
    const Shell shell(device);
    shell.make("in.mp4", flashes_and_beeps(1, 1));
    BOOST_TEST((shell.printed("ffmpeg -v error -i in.mp4 -f yuv4mpegpipe - | rondo video - - --json | ffmpeg -v error "
                              "-i - -f rawvideo -") == shell.decoded("in.mp4", "yuv420p")));
    shell.printed("ffmpeg -v error -i in.mp4 -c copy -f matroska - | rondo video - - --container mp4 | cat > out.mp4");
    check_in_step(shell, "out.mp4", 1);
}

/// Nothing comes through the pipe until there is a kernel in the cache.
RONDO_DEVICE_TEST_IF(commands_compile_while_the_input_opens, has_ffmpeg) {
    const Shell shell(device);
    shell.make("in.mp4", flashes_and_beeps(1, 1));
    const std::string late_input =
        "rm -rf cache; export RONDO_CACHE_DIR=cache; "
        "(timeout 200 sh -c 'until ls cache/*.rondo-kernel; do sleep 0.05; done' &> /dev/null && "
        "ffmpeg -v error -i in.mp4 -f yuv4mpegpipe -) | ";
    for (const char* command :
         {"rondo video - out.mp4 --chain resize=16x0", "rondo scenes -", "rondo compare - in.mp4"})
        BOOST_TEST(shell.from_json(late_input + command + " --json", "j['frames']") == "25\n");
}

RONDO_DEVICE_TEST_IF(video_writes_pictures_and_arrays, has_ffmpeg) {
    const Shell shell(device);
    shell.make("in.mp4", test_picture(3));
    shell.printed(
        "rondo video in.mp4 out.png --from 0.05; rondo video in.mp4 out.jpg --chain resize=20x20; "
        "rondo video in.mp4 out%03d.png; rondo video out%03d.png out.npy");
    BOOST_TEST(shell.listing() == "in.mp4 out.jpg out.npy out.png out001.png out002.png out003.png\n");
    BOOST_TEST((shell.read("out.png") == shell.read("out002.png")));
    BOOST_TEST(shell.probe("out.jpg", "stream=codec_name,width,height,pix_fmt") == "mjpeg,20,20,yuvj420p\n");
    BOOST_TEST((shell.read("out.npy").substr(128) == shell.decoded("out%03d.png", "rgb24")));
}

RONDO_DEVICE_TEST_IF(a_chain_works_on_the_picture_as_it_is_shown, has_ffmpeg) {
    const Shell shell(device);
    shell.make("in.mp4", test_picture(2));
    turn_mp4(shell, "in.mp4");
    const std::string shape = "stream=width,height,pix_fmt:stream_side_data=rotation";
    shell.printed(
        "rondo video in.mp4 plain.mp4; rondo video in.mp4 out.mp4 --chain resize=24x0 --chain convert=yuv444p");
    BOOST_TEST(shell.probe("plain.mp4", shape).starts_with("64,48,yuv420p"));
    BOOST_TEST(mentions(shell.probe("plain.mp4", shape), "-90"));
    BOOST_TEST(shell.probe("out.mp4", shape) == "24,32,yuv444p\n");
}

RONDO_DEVICE_TEST_IF(a_damaged_input_has_a_status_of_its_own_and_replaces_nothing, has_ffmpeg) {
    const Shell shell(device);
    shell.make("in.y4m", test_picture(6));
    shell.printed("truncate -s -100 in.y4m; echo precious > out.mp4");
    const CommandResult result = shell.call("rondo video in.y4m out.mp4");
    BOOST_TEST(result.status == 3);
    BOOST_TEST(mentions(result.err, "in.y4m gave 5 frames, but it is cut off"));
    BOOST_TEST(mentions(result.err, "out.mp4 stays as it was, and what could be read is in out.rescued.mp4"));
    BOOST_TEST((shell.read("out.mp4") == "precious\n" && shell.frames_in("out.rescued.mp4") == 5U));
    for (const char* command :
         {"scenes in.y4m", "probe in.y4m", "compare in.y4m in.y4m", "video - new.mp4 < <(cat in.y4m)"}) {
        BOOST_TEST(shell.call(std::string("rondo ") + command).status == 3, command);
    }
}

RONDO_DEVICE_TEST_IF(what_is_wrong_is_refused_with_the_cause, has_ffmpeg) {
    const Shell shell(device);
    shell.make("in.mp4", test_picture(2));
    const std::tuple<const char*, int, const char*> cases[] = {
        {"video none.mp4 out.mp4", 1, "No such file"},
        {"video nofile%02d.png out.mp4", 1, "No such file"},
        {"video concat:in.mp4 out.mp4", 1, "No such file"},
        {"video in.mp4 ./in.mp4", 2, "is the input itself"},
        {"video in.mp4 out.mp4 --chain resise=2x2", 2, "resize"},
        {"video in.mp4 out.mp4 --from soon", 2, "no time"},
        {"video in.mp4 out.mp4 --from 5", 2, "no frame from 5 s"},
        {"video in.mp4 out.mp4 --option crf", 2, "NAME=VALUE"},
        {"video in.mp4 - >/dev/full", 1, "No space left"},
        {"video --help >/dev/full", 1, "cannot write"},
        {"probe in.mp4 >/dev/full", 1, "cannot write"},
        {"scenes in.mp4 --json >/dev/full", 1, "cannot write"},
    };
    for (const auto& [command, status, words] : cases) {
        const CommandResult result = shell.call(std::string("rondo ") + command);
        BOOST_TEST((result.status == status && mentions(result.err, words)),
                   command << ": " << result.status << " " << result.err);
    }
    BOOST_TEST(shell.listing() == "in.mp4\n");
}

RONDO_DEVICE_TEST_IF(an_interrupt_on_a_stalled_pipe_ends_it_and_leaves_the_path, has_ffmpeg) {
    const Shell shell(device);
    shell.make("in.y4m", test_picture(100));
    for (const std::string program : {"rondo video -", "denoise /dev/stdin"}) {
        const CommandResult result =
            shell.call("rm -f pipe; mkfifo pipe; echo precious > out.mp4; env --default-signal=INT " + program +
                       " out.mp4 <pipe & exec 3>pipe; cat in.y4m >&3; kill -INT $!; wait $!");
        BOOST_TEST(result.status == 130, result.err);
        BOOST_TEST((shell.read("out.mp4") == "precious\n" && shell.listing() == "in.y4m out.mp4 pipe\n"), program);
    }
}

RONDO_DEVICE_TEST(the_help_has_every_stage_and_option) {
    const Shell shell(device);
    const std::string help = shell.printed("rondo video --help");
    for (const rondo::video::StageInfo& stage : rondo::video::stages()) {
        BOOST_TEST(mentions(help, std::string(stage.help)));
        for (const auto& option : stage.options) BOOST_TEST(mentions(help, std::string(option.help)));
    }
    BOOST_TEST(mentions(shell.printed("rondo --help"), "compare"));
}

RONDO_DEVICE_TEST_IF(scenes_lists_the_cuts, has_ffmpeg) {
    const Shell shell(device);
    shell.make("in.mkv",
               "-filter_complex 'testsrc=s=160x120:d=0.4[a]; mandelbrot=s=160x120,trim=end_frame=15[b]; "
               "smptebars=s=160x120:d=0.4[c]; [a][b][c]concat=n=3,format=yuv420p'");
    BOOST_TEST(shell.printed("rondo scenes in.mkv --from 0.6 | cut -d' ' -f1,2") == "25 1.000000\n");
    BOOST_TEST(shell.from_json("rondo scenes --json in.mkv", "[(c['frame'], c['seconds']) for c in j['cuts']]") ==
               "[(10, 0.4), (25, 1)]\n");
}

RONDO_DEVICE_TEST_IF(scenes_gives_one_line_for_a_fade_or_a_dissolve_and_none_for_a_flash, has_ffmpeg) {
    const Shell shell(device);
    shell.make("in.mkv",
               "-filter_complex 'testsrc=s=160x120:d=2,fade=out:25:25[a]; "
               "smptebars=s=160x120:d=3,fade=in:0:25,settb=1/25[b]; "
               "testsrc2=s=160x120:d=2.4,drawbox=c=white:t=fill:enable=eq(n\\,45)[c]; "
               "[b][c]xfade=duration=1:offset=2[d]; [a][d]concat,format=yuv420p'");
    BOOST_TEST(shell.printed("rondo scenes in.mkv | cut -d' ' -f1,2") == "51 2.040000\n113 4.520000\n");
    BOOST_TEST(shell.from_json("rondo scenes --json in.mkv --from 0.4",
                               "[(c['kind'], c['first_frame'], c['end_seconds']) for c in j['cuts']]") ==
               "[('fade', 27, 2.96), ('dissolve', 102, 5)]\n");
}

RONDO_DEVICE_TEST_IF(video_deinterlaces_at_the_frame_or_the_field_rate_with_the_sound, has_ffmpeg) {
    const Shell shell(device);
    shell.make("in.mp4", flashes_and_beeps(3, 3) + " -vf setfield=tff -flags +ildct");
    const std::string stream = "stream=field_order,avg_frame_rate,duration,nb_frames";
    shell.printed("rondo video in.mp4 kept.mp4; rondo video --deinterlace in.mp4 frames.mp4");
    BOOST_TEST(shell.probe("kept.mp4", stream) == "tt,25/1,3.000000,75\n");
    BOOST_TEST(shell.probe("frames.mp4", stream) == "progressive,25/1,3.000000,75\n");
    check_in_step(shell, "frames.mp4", 3);
    BOOST_TEST(shell.from_json("rondo video in.mp4 fields.mp4 --field-rate --from 1 --json",
                               "j['frames'], j['notes']") == "100 []\n");
    BOOST_TEST(shell.probe("fields.mp4", stream) == "progressive,50/1,2.000000,100\n");
    BOOST_TEST(std::abs(flash_times(shell, "fields.mp4").at(0) - beep_times(shell, "fields.mp4").at(0)) < 0.01);
    // A time code counts frames, so it is false at another rate.
    shell.make("coded.mp4", "-i in.mp4 -t 0.4 -c copy -timecode 01:00:00:20");
    shell.printed("rondo video coded.mp4 same.mp4 --deinterlace; rondo video coded.mp4 whole.mp4 --field-rate");
    BOOST_TEST(mentions(shell.probe("same.mp4", "stream_tags=timecode"), "01:00:00:20"));
    BOOST_TEST(!mentions(shell.probe("whole.mp4", "stream_tags=timecode"), "01:00:00"));
}

RONDO_DEVICE_TEST_IF(video_deinterlaces_pictures_unasked_and_takes_an_order_of_fields, has_ffmpeg) {
    const Shell shell(device);
    // Fine rows that stand still, and a bar that moves.
    shell.make("whole.y4m",
               "-f lavfi -i 'color=s=64x48:r=50:d=0.16,format=gray,"
               "geq=if(lt(X\\,16)\\,60+100*mod(Y\\,2)\\,if(between(X\\,20+5*N\\,24+5*N)\\,220\\,30))'");
    shell.make("in.y4m", "-i whole.y4m -vf interlace=lowpass=0");
    shell.make("unflagged.y4m", "-i in.y4m -vf setfield=prog");
    shell.printed(
        "rondo video in.y4m out.png --from 0.04; rondo video in.y4m fields.y4m --field-rate; "
        "rondo video unflagged.y4m told.y4m --field-rate --first-field top; "
        "rondo video unflagged.y4m untouched.y4m --deinterlace");
    shell.make("third.y4m", "-i whole.y4m -vf trim=start_frame=2:end_frame=3");
    BOOST_TEST(std::stod(shell.from_json("rondo compare third.y4m out.png --json", "j['psnr'] or 99")) > 35);
    BOOST_TEST(std::stod(shell.from_json("rondo compare whole.y4m fields.y4m --json", "j['psnr'] or 99")) > 35);
    BOOST_TEST(mentions(shell.read("fields.y4m").substr(0, 40), "F50:1 Ip"));
    BOOST_TEST((shell.read("told.y4m") == shell.read("fields.y4m")));
    BOOST_TEST((shell.decoded("untouched.y4m", "gray") == shell.decoded("in.y4m", "gray")));
}

RONDO_DEVICE_TEST_IF(compare_gives_ffmpegs_measures, has_ffmpeg) {
    const Shell shell(device);
    shell.make("a.y4m", noisy_picture(5));
    shell.make("b.mp4", "-i a.y4m -crf 35");
    const std::vector<double> expected =
        numbers_in(shell.printed("for measure in psnr ssim; do ffmpeg -i a.y4m -i b.mp4 -lavfi $measure -f null - 2>&1 "
                                 "| grep -oP '(average|All):\\K[0-9.]+'; done"));
    const std::vector<double> measured =
        numbers_in(shell.from_json("rondo compare a.y4m b.mp4 --json", "j['psnr'], j['ssim'], sep='\\n'"));
    BOOST_TEST(std::abs(measured.at(0) - expected.at(0)) < 0.001);
    BOOST_TEST(std::abs(measured.at(1) - expected.at(1)) < 0.001);
    BOOST_TEST(mentions(shell.printed("rondo compare a.y4m a.y4m"), "PSNR    inf dB"));

    shell.make("short.y4m", "-i a.y4m -frames:v 3");
    const CommandResult shorter = shell.call("rondo compare a.y4m short.y4m");
    BOOST_TEST((shorter.status == 3 && mentions(shorter.err, "has 5 frames and short.y4m has 3")), shorter.err);
    shell.make("small.y4m", test_picture(1, "32x32"));
    BOOST_TEST(mentions(shell.call("rondo compare a.y4m small.y4m").err, "is 64x48, but small.y4m is 32x32"));
}

RONDO_DEVICE_TEST_IF(probe_describes_and_counts, has_ffmpeg) {
    const Shell shell(device);
    shell.make("in.mkv", flashes_and_beeps(1, 1) + " -metadata title=\"$(printf 'a\\033[2J\"b')\"");
    BOOST_TEST(shell.from_json(
                   "rondo probe --json in.mkv",
                   "j['frames'], j['video']['width'], j['streams'][1]['sample_rate'], ascii(j['metadata']['title'])") ==
               "25 32 48000 'a\\x1b[2J\"b'\n");
    const std::string text = shell.printed("rondo probe in.mkv");
    BOOST_TEST((mentions(text, "frames      25\n") && mentions(text, "32x32 yuv420p") && !mentions(text, "\033")),
               text);
}

RONDO_DEVICE_TEST_IF(every_clip_becomes_a_video_that_plays_and_a_picture, big_tests_on_clips) {
    const Shell shell(device);
    for (const auto& entry : std::filesystem::directory_iterator(clip_path(""))) {
        if (entry.path().extension() == ".md") continue;
        BOOST_TEST_INFO_SCOPE(entry.path());
        const std::string clip = shell_word(entry.path().string());
        shell.printed(fmt::format("rondo video {0} out.mp4 --chain resize=160x0 && rondo video {0} out.png", clip));
        BOOST_TEST(shell.frames_in("out.mp4") == shell.frames_in(entry.path()));
        BOOST_TEST(mentions(shell.probe("out.mp4", "stream=width,pix_fmt"), "160,yuv420p"));
        BOOST_TEST(shell.frames_in("out.png") == 1U);
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test
