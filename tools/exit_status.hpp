#pragma once

namespace rondo::tool {

enum ExitStatus : int {
    success = 0,
    faulty_file = 1,
    failed_check = 1,
    cannot_run = 2,  ///< The command line is wrong, or the machine lacks something.
    incomplete = 3,  ///< There is a result, but the source did not give everything.
};

}  // namespace rondo::tool
