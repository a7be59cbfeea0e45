#pragma once

#include <stdexcept>
#include <string>
#include <system_error>

#include "rondo/export.hpp"

namespace rondo {

/// The base of all that Rondo throws. A message names the action, the numbers and the remedy.
class RONDO_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The call was refused, and changed nothing.
class RONDO_API InvalidArgument : public virtual Error {
public:
    using Error::Error;
};

/// Device or host memory of the size asked for cannot be had. The device still works.
class RONDO_API OutOfMemory : public Error {
public:
    using Error::Error;
};

/// A kernel source did not build. The message cites the user's file and line.
class RONDO_API CompileError : public Error {
public:
    using Error::Error;
};

/// The device, the driver or this build of Rondo lacks what was asked for.
class RONDO_API Unsupported : public Error {
public:
    using Error::Error;
};

/// Input data breaks the rules of its format.
class RONDO_API CorruptData : public Error {
public:
    using Error::Error;
};

/// A video file or stream cannot be opened, read or written. One that cannot be opened is an InvalidArgument too.
class RONDO_API FileError : public virtual Error {
public:
    FileError(const std::string& message, std::error_code code) : Error(message), code_(code) {}

    /// The system's cause, such as `std::errc::timed_out`; `std::errc::io_error` where it has none.
    std::error_code code() const { return code_; }

private:
    std::error_code code_;
};

/// The driver or the device failed.
class RONDO_API DeviceError : public Error {
public:
    using Error::Error;
};

}  // namespace rondo
