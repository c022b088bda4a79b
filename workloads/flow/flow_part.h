#pragma once

#include <memory>

#include "workloads/flow/template_stream.h"

namespace splitsim {

// The cells that a stream's writes leave in a file, described by their expected distribution.
std::unique_ptr<Part> make_flow_part(std::shared_ptr<const TemplateSlice> slice,
                                     const Written& written);

}  // namespace splitsim
