#include "pinned_allocator.hpp"

#include <gst/video/video.h>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <optional>

#include "rondo/host_pool.hpp"

namespace rondo::gstreamer {

namespace {

using PinnedBytes = HostView<std::uint8_t>;

class PinnedBlocks {
public:
    explicit PinnedBlocks(const Device& device) : device_(device) {}

    PinnedBytes take(std::size_t bytes, std::size_t alignment) {
        const std::scoped_lock lock(mutex_);
        if (!pool_ || pool_->frame_size() != bytes || alignment_ < alignment) {
            alignment_ = std::max(alignment_, alignment);
            pool_.emplace(device_, bytes, HostPoolOptions{.alignment = alignment_, .reserve = 0});
        }
        return pool_->acquire();
    }

private:
    const Device device_;
    std::mutex mutex_;
    std::size_t alignment_ = HostPoolOptions{}.alignment;
    std::optional<HostPool<std::uint8_t>> pool_;
};

struct PinnedAllocator {
    GstAllocator base;
    PinnedBlocks* blocks;
};

GstMemory* allocate_pinned(GstAllocator* allocator, gsize size, GstAllocationParams* params) try {
    const gsize whole = params->prefix + size + params->padding;
    PinnedBlocks& blocks = *reinterpret_cast<PinnedAllocator*>(allocator)->blocks;
    auto* bytes = new PinnedBytes(blocks.take(std::max<gsize>(whole, 1), (params->align | gst_memory_alignment) + 1));
    std::fill_n(bytes->data(), params->prefix, 0);
    std::fill_n(bytes->data() + params->prefix + size, params->padding, 0);
    return gst_memory_new_wrapped(params->flags, bytes->data(), whole, params->prefix, size, bytes,
                                  [](gpointer held) { delete static_cast<PinnedBytes*>(held); });
} catch (const std::exception& error) {
    GST_ERROR_OBJECT(allocator, "%s", error.what());
    return nullptr;
}

void init_allocator_class(gpointer type, gpointer) {
    static const auto finalize_base = G_OBJECT_CLASS(g_type_class_peek_parent(type))->finalize;
    // Wrapped memory is freed by GStreamer's own allocator, so this one needs no `free`.
    GST_ALLOCATOR_CLASS(type)->alloc = allocate_pinned;
    G_OBJECT_CLASS(type)->finalize = [](GObject* object) {
        delete reinterpret_cast<PinnedAllocator*>(object)->blocks;
        finalize_base(object);
    };
}

}  // namespace

Owned<GstAllocator> make_pinned_allocator(const Device& device) {
    static const GType type =
        g_type_register_static_simple(GST_TYPE_ALLOCATOR, "GstRondoPinnedAllocator", sizeof(GstAllocatorClass),
                                      init_allocator_class, sizeof(PinnedAllocator), nullptr, GTypeFlags{});
    Owned<GstAllocator> allocator(GST_ALLOCATOR(gst_object_ref_sink(g_object_new(type, nullptr))));
    allocator->mem_type = GST_ALLOCATOR_SYSMEM;
    reinterpret_cast<PinnedAllocator*>(allocator.get())->blocks = new PinnedBlocks(device);
    return allocator;
}

bool put_first(GstQuery* allocation, GstAllocator* allocator) {
    GstCaps* caps = nullptr;
    gst_query_parse_allocation(allocation, &caps, nullptr);
    GstVideoInfo info;
    if (caps == nullptr || !gst_video_info_from_caps(&info, caps)) return false;
    const auto size = static_cast<guint>(info.size);

    GstAllocationParams params{};
    if (gst_query_get_n_allocation_params(allocation) > 0) {
        gst_query_parse_nth_allocation_param(allocation, 0, nullptr, &params);
        gst_query_set_nth_allocation_param(allocation, 0, allocator, &params);
    } else {
        gst_query_add_allocation_param(allocation, allocator, &params);
    }

    const Owned<GstBufferPool> pool(gst_video_buffer_pool_new());
    GstStructure* config = gst_buffer_pool_get_config(pool.get());
    gst_buffer_pool_config_set_params(config, caps, size, 0, 0);
    gst_buffer_pool_config_set_allocator(config, allocator, &params);
    if (!gst_buffer_pool_set_config(pool.get(), config)) return false;
    if (gst_query_get_n_allocation_pools(allocation) > 0) {
        gst_query_set_nth_allocation_pool(allocation, 0, pool.get(), size, 0, 0);
    } else {
        gst_query_add_allocation_pool(allocation, pool.get(), size, 0, 0);
    }
    return true;
}

}  // namespace rondo::gstreamer
