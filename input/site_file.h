#pragma once

#include <map>
#include <vector>

#include "input/text/byte_source.h"
#include "sim/settings/descriptor.h"

namespace splitsim {

// Reads an hbase-site.xml as Hadoop does, with <final> and xi:include of local files, which are
// added to `files_read`.
Properties read_site_file(const InputFile& file, std::vector<InputFile>& files_read);

// The same for text from that file. `resources` gets each property's last <source>, as /conf has
// it.
Properties parse_site(std::string_view text, const InputFile& file,
                      std::vector<InputFile>& files_read,
                      std::map<std::string, std::string, std::less<>>& resources);

}  // namespace splitsim
