#pragma once

/// Marks what the shared library exports.
#define RONDO_API __attribute__((visibility("default")))
