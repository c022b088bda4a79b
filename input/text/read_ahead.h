#pragma once

#include <memory>

#include "input/text/byte_source.h"

namespace splitsim {

// The same bytes and errors. Once the source proves long, a thread of its own reads ahead in it.
std::unique_ptr<ByteSource> read_ahead(std::unique_ptr<ByteSource> source);

}  // namespace splitsim
