#pragma once

#include <vector>

#include "input/byte_source.h"
#include "sim/settings/descriptor.h"

namespace splitsim {

// Reads an hbase-site.xml as Hadoop does, with <final> and xi:include of local files, which are
// added to `files_read`.
Properties read_site_file(const InputFile& file, std::vector<InputFile>& files_read);

}  // namespace splitsim
