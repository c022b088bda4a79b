#pragma once

#include <deque>
#include <optional>

#include "cli/program/arguments.h"
#include "cli/spread/packing.h"

namespace splitsim {

// Of the program, the command's options, the contents of its input files, and its first batch.
// Where the files are, and where the results go, does not count. A pipe is an InputError.
Fingerprint fingerprint_of(const Arguments& arguments, const std::vector<InputFile>& inputs,
                           const std::deque<Trial>& trials);

// The first thing in which they differ, in words.
std::optional<std::string> difference(const Fingerprint& ours, const Fingerprint& theirs);

}  // namespace splitsim
