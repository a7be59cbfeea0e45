#pragma once

// Device-wide algorithms.
//
// A call queues its work and returns, unless it returns a value: then it waits, and has an `_into` twin that does not.
// An output may be the input itself; any other overlap is InvalidArgument. Operators must be associative, and need not
// be commutative. Float results repeat bit for bit on one device and tuning.

#include "rondo/algorithm/histogram.hpp"
#include "rondo/algorithm/kernel_type.hpp"
#include "rondo/algorithm/op.hpp"
#include "rondo/algorithm/reduce.hpp"
#include "rondo/algorithm/scan.hpp"
#include "rondo/algorithm/segmented_reduce.hpp"
#include "rondo/algorithm/select.hpp"
#include "rondo/algorithm/sort.hpp"
#include "rondo/algorithm/spmv.hpp"
#include "rondo/algorithm/transform.hpp"
#include "rondo/algorithm/tuning.hpp"
#include "rondo/rondo.hpp"
