#pragma once

// Tables that the libraries' kernels read, which are uploaded once and kept as long as their device.

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "rondo/buffer.hpp"

namespace rondo::detail {

/// Makes a table's contents, and is its name.
using TableMaker = std::vector<float> (*)();

/// The first call for a device waits for the upload, though for no queue's work.
Buffer<const float> constant_table(const Device& device, TableMaker make);

/// The tables of one device. They do not keep it alive; the buffers that `constant_table` gives do.
class ConstantTables {
public:
    DeviceSpan find_or_upload(const Device& device, TableMaker make);
    void clear() { tables_.clear(); }

private:
    std::mutex mutex_;
    std::map<TableMaker, DeviceSpan> tables_;
};

}  // namespace rondo::detail
