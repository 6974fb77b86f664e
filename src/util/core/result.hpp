#pragma once

#include <fmt/format.h>

#include <expected>
#include <string>
#include <utility>

namespace korun {

// What a caller can do about an error.
enum class Fault {
  failed,       // nothing but report it
  bad_input,    // the user must correct a flag or a file
  missing,      // the named thing does not exist
  conflict,     // someone else changed it first; a fresh look may succeed
  unavailable,  // a service is busy or unreachable; later may succeed
  cancelled,    // the caller asked to stop
};

struct Error {
  Fault fault = Fault::failed;
  std::string message;  // names the cause and, where there is one, the remedy
};

template <class T = void>
using Result = std::expected<T, Error>;

template <class... Args>
std::unexpected<Error> fail(Fault fault, fmt::format_string<Args...> text, Args&&... args) {
  return std::unexpected(Error{fault, fmt::format(text, std::forward<Args>(args)...)});
}

template <class... Args>
std::unexpected<Error> fail(fmt::format_string<Args...> text, Args&&... args) {
  return fail(Fault::failed, text, std::forward<Args>(args)...);
}

namespace detail {
template <class T>
T unwrap(Result<T>&& result) {
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}
}  // namespace detail

}  // namespace korun

// The value of a Result, or an early return of its error. Keep it out of braced initialisers, where g++ does not
// destroy the members already built.
#define TRY(...) KORUN_TRY_AS(KORUN_JOIN(tried_, __COUNTER__), __VA_ARGS__)
#define KORUN_JOIN(a, b) KORUN_PASTE(a, b)
#define KORUN_PASTE(a, b) a##b
#define KORUN_TRY_AS(name, ...)                                         \
  ({                                                                    \
    auto name = (__VA_ARGS__); /* NOLINT(bugprone-macro-parentheses) */ \
    if (!(name)) return std::unexpected(std::move(name).error());       \
    ::korun::detail::unwrap(std::move(name));                           \
  })
