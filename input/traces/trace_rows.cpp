#include "input/traces/trace_rows.h"

#include <algorithm>

#include "input/key_hash.h"

namespace splitsim {

void TraceRow::set_key(std::string_view key) {
  key_hash = hash_key(key);
  key_data = key.data();
  key_size = static_cast<std::uint16_t>(key.size());
}

void TraceRow::set_qualifier(std::string_view qualifier) {
  column = std::max(1U, static_cast<std::uint32_t>(hash_key(qualifier) >> (64 - kColumnBits)));
  qualifier_size = static_cast<std::uint16_t>(std::min<std::size_t>(qualifier.size(), 0xFFFF));
}

void TraceBlock::add(const TraceRow& row) {
  const char* key = nullptr;
  if (row.continues_write && !rows.empty() && rows.back().key() == row.key()) {
    key = rows.back().key_data;
  } else {
    if (text.size() + row.key_size > text.capacity()) {
      std::vector<char> larger;
      larger.reserve(2 * (text.size() + row.key_size));
      larger.assign(text.begin(), text.end());
      for (TraceRow& each : rows) each.key_data = larger.data() + (each.key_data - text.data());
      text.swap(larger);
    }
    key = text.data() + text.size();
    text.insert(text.end(), row.key_data, row.key_data + row.key_size);
  }
  rows.emplace_back(row).key_data = key;
}

}  // namespace splitsim
