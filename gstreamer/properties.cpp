#include "properties.hpp"

#include "rondo/video/denoiser.hpp"

namespace rondo::gstreamer {

namespace {

enum PropertyId : guint { chain_id = 1, denoise_id, sigma_id, device_id };

constexpr GParamFlags changeable_in(int state) {
    return static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | state);
}

}  // namespace

void install_properties(GObjectClass* type) {
    const GParamFlags any_time = changeable_in(GST_PARAM_MUTABLE_PLAYING);
    g_object_class_install_property(
        type, chain_id,
        g_param_spec_string("chain", "Chain",
                            "Stages such as resize=1280x720,convert=nv12; `rondo video --help` lists them", "",
                            any_time));
    g_object_class_install_property(
        type, denoise_id,
        g_param_spec_boolean("denoise", "Denoise", "Removes noise before the chain, with a delay of two frames", FALSE,
                             any_time));
    g_object_class_install_property(
        type, sigma_id,
        g_param_spec_double("denoise-sigma", "Noise level",
                            "The noise's standard deviation in code values of 8 bits; -1 estimates it", automatic,
                            video::max_noise_sigma, automatic, any_time));
    g_object_class_install_property(
        type, device_id,
        g_param_spec_int("device", "Device", "Its number in `rondo info`; -1 goes by RONDO_BACKEND and RONDO_DEVICE",
                         automatic, G_MAXINT, automatic, changeable_in(GST_PARAM_MUTABLE_READY)));
}

void write_property(Settings& settings, guint id, const GValue* value) {
    if (id == chain_id) {
        const gchar* text = g_value_get_string(value);
        settings.set_chain(text != nullptr ? text : "");
    }
    if (id == denoise_id) settings.denoises = g_value_get_boolean(value) != FALSE;
    if (id == sigma_id) settings.sigma = g_value_get_double(value);
    if (id == device_id) settings.device = g_value_get_int(value);
}

void read_property(const Settings& settings, guint id, GValue* value) {
    if (id == chain_id) g_value_set_string(value, settings.chain_text.c_str());
    if (id == denoise_id) g_value_set_boolean(value, settings.denoises);
    if (id == sigma_id) g_value_set_double(value, settings.sigma);
    if (id == device_id) g_value_set_int(value, settings.device);
}

}  // namespace rondo::gstreamer
