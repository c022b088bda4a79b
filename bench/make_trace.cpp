// Writes a benchmark's trace, and split keys that cut it into even regions.
// Usage: make_trace random|ycsb|composite|skewed|late ROWS SECONDS REGIONS TRACE SPLITS
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <random>
#include <string>
#include <vector>

namespace {

std::string make_key(const std::string& kind, double time, std::mt19937_64& random) {
  if (kind == "ycsb") return fmt::format("user{}", random() >> 1);
  if (kind == "composite")
    return fmt::format("tenant{:04}|{:04x}|{:09}", random() % 200, random() % 65536,
                       static_cast<std::int64_t>(time * 1000));
  std::uint64_t high = random();
  std::uint64_t low = random();
  if (kind == "skewed") {
    const auto rank =
        static_cast<std::uint64_t>(std::pow(1e8, static_cast<double>(high >> 11) * 0x1p-53));
    high = rank * 0x9E3779B97F4A7C15;
    low = rank;
  }
  return fmt::format("{:016x}{:09x}", high, low % (std::uint64_t{1} << 36));
}

}  // namespace

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  const std::string& kind = arguments.at(0);
  const std::int64_t rows = std::stoll(arguments.at(1));
  const double seconds = std::stod(arguments.at(2));
  const std::size_t regions = std::stoul(arguments.at(3));
  std::mt19937_64 random(rows);

  std::ofstream trace(arguments.at(4));
  trace << "time,key,size\n";
  for (std::int64_t row = 0; row < rows; ++row) {
    double time = seconds * static_cast<double>(row) / static_cast<double>(rows);
    if (kind == "late") time = std::max(0.0, time - static_cast<double>(random() % 20'000) / 1000);
    const std::string key = make_key(kind, time, random);
    trace << fmt::format("{:.4f},{},{}\n", time, key, 2048 + random() % std::uint64_t{59'392});
  }

  std::vector<std::string> sample(200 * regions);
  for (std::string& key : sample) key = make_key(kind, 0, random);
  std::ranges::sort(sample);
  sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
  std::ofstream splits(arguments.at(5));
  for (std::size_t region = 1; region < regions; ++region)
    splits << sample[region * sample.size() / regions] << '\n';
  return trace.flush() && splits.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
