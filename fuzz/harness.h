// What every fuzzer shares. A fuzzer defines fuzz(), and may throw an InputError from it.
#pragma once

#include <string>
#include <string_view>

#include "input/text/byte_source.h"

namespace splitsim {

void fuzz(std::string_view input);

// Makes a file of that name, in memory and for this input only. No other file can be opened.
InputFile offer_file(const std::string& name, std::string_view content);

// Takes the first line from `input`.
std::string_view take_first_line(std::string_view& input);

// Ends the process unless it holds.
void require(bool condition, const char* what);

}  // namespace splitsim
