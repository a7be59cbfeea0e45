#pragma once

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <initializer_list>
#include <string>
#include <string_view>

#include "rondo/error.hpp"

namespace rondo::test {

/// Whether `call` throws `Failure` with all of `words` in its message.
template <class Failure = InvalidArgument, class Call>
boost::test_tools::assertion_result refused(Call&& call, std::initializer_list<std::string_view> words = {}) {
    boost::test_tools::assertion_result result(false);
    try {
        call();
        result.message() << "nothing was thrown";
    } catch (const Failure& error) {
        const std::string_view message = error.what();
        result = std::all_of(words.begin(), words.end(), [&](auto word) { return message.find(word) != message.npos; });
        result.message() << "the message is: " << message;
    }
    return result;
}

}  // namespace rondo::test
