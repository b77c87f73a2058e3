#pragma once

#include <string>

namespace cometune {

/// Loads a library on first use, since linking a large one would slow every start of the program.
/// Throws Failure if the library or the function is missing.
void* find_in_library(const std::string& file, const char* function);

/// Whether the loader finds it.
bool has_library(const std::string& file);

#define COMETUNE_QUOTED(name) #name

/// A pointer to a function that a header declares and that library defines.
#define COMETUNE_LOADED(file, function)                                                      \
  [] {                                                                                       \
    static void* const found = ::cometune::find_in_library(file, COMETUNE_QUOTED(function)); \
    return reinterpret_cast<decltype(&(function))>(found);                                   \
  }()

}  // namespace cometune
