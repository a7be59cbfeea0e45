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
        const bool fits = pool_ && bytes <= pool_->frame_size() && bytes > pool_->frame_size() / 2;
        if (!fits || alignment_ < alignment) {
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

/// A kind of its own, and not wrapped memory, so that GStreamer's copies of it are pinned too. FFmpeg's decoders copy
/// every frame in GStreamer 1.22.
struct PinnedMemory : GstMemory {
    PinnedBytes bytes;
};

const PinnedBytes& bytes_in(GstMemory* memory) {
    return static_cast<PinnedMemory*>(memory)->bytes;
}

GstMemory* allocate_pinned(GstAllocator* allocator, gsize size, GstAllocationParams* params) try {
    const gsize whole = params->prefix + size + params->padding;
    const gsize alignment_mask = params->align | gst_memory_alignment;
    PinnedBlocks& blocks = *reinterpret_cast<PinnedAllocator*>(allocator)->blocks;
    auto* memory = new PinnedMemory{{}, blocks.take(std::max<gsize>(whole, 1), alignment_mask + 1)};
    std::fill_n(memory->bytes.data(), params->prefix, 0);
    std::fill_n(memory->bytes.data() + params->prefix + size, params->padding, 0);
    gst_memory_init(memory, params->flags, allocator, nullptr, whole, alignment_mask, params->prefix, size);
    return memory;
} catch (const std::exception& error) {
    GST_ERROR_OBJECT(allocator, "%s", error.what());
    return nullptr;
}

GstMemory* share_pinned(GstMemory* memory, gssize offset, gssize size) {
    GstMemory* parent = memory->parent != nullptr ? memory->parent : memory;
    auto* part = new PinnedMemory{{}, bytes_in(memory)};
    gst_memory_init(part, GST_MEMORY_FLAG_READONLY, memory->allocator, parent, memory->maxsize, memory->align,
                    memory->offset + offset, size >= 0 ? size : memory->size - offset);
    return part;
}

void init_allocator(GTypeInstance* instance, gpointer) {
    auto* allocator = reinterpret_cast<GstAllocator*>(instance);
    allocator->mem_type = GST_ALLOCATOR_SYSMEM;
    allocator->mem_map = [](GstMemory* memory, gsize, GstMapFlags) -> gpointer { return bytes_in(memory).data(); };
    allocator->mem_unmap = [](GstMemory*) {};
    allocator->mem_share = share_pinned;
}

void init_allocator_class(gpointer type, gpointer) {
    static const auto finalize_base = G_OBJECT_CLASS(g_type_class_peek_parent(type))->finalize;
    GST_ALLOCATOR_CLASS(type)->alloc = allocate_pinned;
    GST_ALLOCATOR_CLASS(type)->free = [](GstAllocator*, GstMemory* memory) {
        delete static_cast<PinnedMemory*>(memory);
    };
    G_OBJECT_CLASS(type)->finalize = [](GObject* object) {
        delete reinterpret_cast<PinnedAllocator*>(object)->blocks;
        finalize_base(object);
    };
}

}  // namespace

Owned<GstAllocator> make_pinned_allocator(const Device& device) {
    static const GType type =
        g_type_register_static_simple(GST_TYPE_ALLOCATOR, "GstRondoPinnedAllocator", sizeof(GstAllocatorClass),
                                      init_allocator_class, sizeof(PinnedAllocator), init_allocator, GTypeFlags{});
    Owned<GstAllocator> allocator(GST_ALLOCATOR(gst_object_ref_sink(g_object_new(type, nullptr))));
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
