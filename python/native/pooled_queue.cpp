#include "pooled_queue.hpp"

#include <algorithm>
#include <bit>
#include <list>

namespace rondo::python {

namespace {

constexpr std::size_t most_idle_blocks = 64;
constexpr std::size_t most_idle_bytes = std::size_t{4} << 30;

/// Rounds up by at most an eighth, so that near sizes share their blocks.
std::size_t block_size(std::size_t bytes, std::size_t max_allocation) {
    if (bytes == 0 || bytes >= max_allocation) return bytes;
    const std::size_t step = std::clamp<std::size_t>(std::bit_floor(bytes) / 8, 512, std::size_t{2} << 20);
    return std::min((bytes + step - 1) / step * step, max_allocation);
}

}  // namespace

class PooledQueue::Pool {
public:
    explicit Pool(const DeviceInfo& info) : room_(std::min(info.total_memory / 8, most_idle_bytes)) {}

    static std::shared_ptr<Pool> make(const DeviceInfo& info) {
        auto pool = std::make_shared<Pool>(info);
        const std::lock_guard lock(all().mutex);
        std::erase_if(all().pools, [](const auto& other) { return other.expired(); });
        all().pools.push_back(pool);
        return pool;
    }

    static void trim_all() {
        const std::lock_guard lock(all().mutex);
        for (const auto& weak : all().pools) {
            if (const auto pool = weak.lock()) pool->keep_within(0);
        }
    }

    /// The one that has been idle longest, whose work is the most likely to have ended.
    std::unique_ptr<Storage> take(std::size_t bytes, Reuse reuse) {
        const std::lock_guard lock(mutex_);
        const auto found = std::ranges::find_if(idle_, [&](const Idle& block) {
            return block.storage->memory().size() == bytes && (block.is_settled || reuse == Reuse::any);
        });
        if (found == idle_.end()) return nullptr;
        std::unique_ptr<Storage> storage = std::move(found->storage);
        idle_.erase(found);
        idle_bytes_ -= bytes;
        return storage;
    }

    void give_back(std::unique_ptr<Storage> storage) {
        if (forks_ != fork_count()) return;
        {
            const std::lock_guard lock(mutex_);
            idle_bytes_ += storage->memory().size();
            idle_.push_back({std::move(storage)});
        }
        keep_within(room_);
    }

    void settle(const Queue& fence) {
        if (forks_ != fork_count()) return;
        const std::lock_guard lock(mutex_);
        for (Idle& block : idle_) {
            if (!block.is_settled) block.storage->use(fence, Access::write);
            block.is_settled = true;
        }
    }

private:
    struct Idle {
        std::unique_ptr<Storage> storage;
        bool is_settled = false;
    };

    struct All {
        std::mutex mutex;
        std::vector<std::weak_ptr<Pool>> pools;
    };

    static All& all() {
        static auto* const instance = new All;
        return *instance;
    }

    void keep_within(std::size_t bytes) {
        std::list<Idle> dropped;
        const std::lock_guard lock(mutex_);
        while (idle_bytes_ > bytes || idle_.size() > most_idle_blocks) {
            idle_bytes_ -= idle_.front().storage->memory().size();
            dropped.splice(dropped.end(), idle_, idle_.begin());
        }
    }

    const std::size_t room_;
    const unsigned forks_ = fork_count();
    std::mutex mutex_;
    std::list<Idle> idle_;
    std::size_t idle_bytes_ = 0;
};

PooledQueue::PooledQueue(const Device& device, QueueOptions options)
    : Queue(device, options), pool_(Pool::make(device.info())) {}

Span PooledQueue::allocate(std::size_t bytes, const ElementType& type, Reuse reuse) const {
    const std::size_t size = block_size(bytes, device().info().max_allocation);
    std::unique_ptr<Storage> block = pool_->take(size, reuse);
    try {
        if (!block) block = std::make_unique<Storage>(Buffer<std::byte>(device(), size), *this);
    } catch (const OutOfMemory&) {
        trim_all();
        block = std::make_unique<Storage>(Buffer<std::byte>(device(), size), *this);
    }
    const std::shared_ptr<Storage> storage(block.release(), [weak = std::weak_ptr(pool_)](Storage* dropped) {
        std::unique_ptr<Storage> owned(dropped);
        if (const auto pool = weak.lock()) pool->give_back(std::move(owned));
    });
    return {storage, storage->memory().slice(0, bytes), &type};
}

void PooledQueue::settle_idle_memory(const Queue& fence) const {
    pool_->settle(fence);
}

void PooledQueue::trim_all() {
    Pool::trim_all();
}

}  // namespace rondo::python
