#pragma once

// Boost.Wave's macro engine, `wave::util::macromap`, without the parts that use Spirit's grammars or static objects:
// those are slow to start, unsafe between threads, or gone by the time static destructors run. Nothing of Wave's
// compiled library is needed. Only macros.cpp includes this.

#define BOOST_WAVE_STRINGTYPE std::string
#define BOOST_WAVE_SUPPORT_THREADING 0
#define BOOST_WAVE_SUPPORT_PRAGMA_ONCE 0
#define BOOST_WAVE_SUPPORT_HAS_INCLUDE 0

#include <boost/wave/wave_config.hpp>

#include <boost/wave/cpp_exceptions.hpp>
#include <boost/wave/grammars/cpp_defined_grammar_gen.hpp>
#include <boost/wave/preprocessing_hooks.hpp>
#include <boost/wave/util/cpp_macromap_predef.hpp>
#include <boost/wave/util/unput_queue_iterator.hpp>

#include "language/preprocessor/wave_token.hpp"

namespace rondo::language::preprocessor {

/// Wave compiles a call to this for `_Pragma`, which it is never shown.
template <class Context, class Iterator>
bool interpret_pragma(Context& /*context*/, const WaveToken& /*pragma*/, Iterator /*first*/, Iterator /*last*/,
                      WaveTokens& /*result*/) {
    return false;
}

/// Stands in for Wave's table of `__DATE__` and the like, whose constructor runs a grammar and calls `localtime`.
/// The functions that read the table are never instantiated.
struct NoPredefinedMacros {
    using static_macros = boost::wave::util::predefined_macros::static_macros;
    struct dynamic_macros {  // NOLINT(readability-identifier-naming): Wave's name
        const char* name;
        boost::wave::token_id token_id;
        std::string (NoPredefinedMacros::*generator)() const;
    };

    const static_macros& static_data_c99(std::size_t) const;
    const static_macros& static_data_cpp(std::size_t) const;
    const static_macros& static_data_cpp0x(std::size_t) const;
    const static_macros& static_data_cpp2a(std::size_t) const;
    const dynamic_macros& dynamic_data(std::size_t) const;
    void reset();
};

}  // namespace rondo::language::preprocessor

/// Wave is told to leave `defined` alone, so this is compiled but never called.
template <>
struct boost::wave::grammars::defined_grammar_gen<rondo::language::preprocessor::WaveLexer> {
    template <class Iterator, class Tokens>
    static spirit::classic::parse_info<Iterator> parse_operator_defined(Iterator first, Iterator /*last*/,
                                                                        Tokens& /*name*/) {
        return {first};
    }
};

/// Wave's own version gives end iterators a static list, which a global's constructor could meet unconstructed.
template <>
struct boost::wave::util::impl::gen_unput_queue_iterator<rondo::language::preprocessor::WaveTokens::iterator,
                                                         rondo::language::preprocessor::WaveToken,
                                                         rondo::language::preprocessor::WaveTokens> {
    using Tokens = rondo::language::preprocessor::WaveTokens;
    using return_type = unput_queue_iterator<Tokens::iterator, Tokens::value_type, Tokens>;

    static return_type generate(Tokens& queue, Tokens::iterator position) { return {position, queue}; }

    static return_type generate(Tokens::iterator end) {
        static auto* const always_empty = new Tokens;
        return {end, *always_empty};
    }
};

// NOLINTNEXTLINE(readability-identifier-naming): Wave's name
#define predefined_macros rondo::language::preprocessor::NoPredefinedMacros
#include <boost/wave/util/cpp_macromap.hpp>
#undef predefined_macros
