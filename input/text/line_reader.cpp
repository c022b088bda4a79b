#include "input/text/line_reader.h"

#include <algorithm>
#include <utility>

#include "input/limits.h"
#include "input/text/words.h"

namespace splitsim {

std::span<char> LineReader::read_block(std::vector<char>& storage, std::int64_t lines_read) {
  constexpr std::size_t kBlockBytes = 128 * kKilobyte;
  constexpr std::size_t kRoomForCarry = 4 * kKilobyte;  // so that reused storage seldom grows
  while (true) {
    if (carried_.size() > limits::kLineBytes) {
      throw InputError(file_.at(lines_read + 1),
                       "a line or a quoted field may hold at most " +
                           print_bytes(static_cast<double>(limits::kLineBytes)));
    }
    storage.resize(std::max(
        storage.size(), kBlockBytes + std::max(kRoomForCarry, carried_.size() + 1 + kSlackBytes)));
    const std::span<char> fresh =
        std::span(storage).subspan(carried_.copy(storage.data(), carried_.size()), kBlockBytes);
    const std::size_t count = exhausted_ ? 0 : source_->read(fresh);
    exhausted_ = count < kBlockBytes;
    std::string_view text(storage.data(), carried_.size() + count);

    if (std::exchange(first_block_, false)) {
      if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw InputError(file_.at(1), "this file is UTF-16; save it as UTF-8");
      if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
      ends_lines_with_return_ = line_end_of(text) == '\r';
    }
    if (ends_lines_with_return_) std::ranges::replace(fresh.first(count), '\r', '\n');
    const auto begin = static_cast<std::size_t>(text.data() - storage.data());
    if (exhausted_ && !text.empty() && !text.ends_with('\n')) {
      storage[begin + text.size()] = '\n';
      text = {text.data(), text.size() + 1};
    }
    const std::size_t whole = text.rfind('\n') + 1;
    carried_ = text.substr(whole);
    if (whole > 0 || exhausted_) return std::span(storage).subspan(begin, whole);
  }
}

}  // namespace splitsim
