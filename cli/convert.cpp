#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "cli/command.h"
#include "cli/program/output.h"
#include "cli/program/scratch.h"
#include "input/sections/trace_section.h"
#include "input/traces/binary.h"
#include "input/traces/merged.h"
#include "sim/base/text.h"

namespace splitsim {
namespace {

namespace fs = std::filesystem;

std::vector<TraceSpec> read_specs(const Arguments& arguments) {
  Node root;
  for (const std::string& assignment : arguments.all("set")) apply_override(root, assignment);
  Reading reading;
  Section section(std::move(root), "", reading);
  const TraceKeys keys(section);
  section.finish();
  std::vector<TraceSpec> specs;
  for (const std::string& path : arguments.operands()) specs.push_back(keys.spec_of({path}));
  return specs;
}

std::int64_t write_file(TraceReader& trace, const fs::path& path, const std::string& shown_as) {
  const auto require = [&](bool done) {
    if (!done) throw std::system_error(errno, std::generic_category(), "cannot write " + shown_as);
  };
  auto lock = defer_interrupts();
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "wb"),
                                                             std::fclose);
  lock.unlock();
  require(file != nullptr);
  const std::int64_t rows = write_binary_trace(trace, [&](std::string_view bytes) {
    require(std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
  });
  require(std::fflush(file.get()) == 0 && fsync(fileno(file.get())) == 0);
  return rows;
}

Outcome convert(const Arguments& arguments) {
  const std::vector<TraceSpec> specs = read_specs(arguments);
  const std::string out = arguments.text("out").value_or("");
  if (specs.empty() || out.empty() || out == "-")
    throw InputError({}, "convert takes traces and --out FILE; see splitsim convert --help");
  const fs::path path = fs::absolute(out).lexically_normal();
  std::error_code ignored;
  if (!fs::is_directory(path.parent_path(), ignored))
    throw InputError({"--out"}, "there is no folder " + path.parent_path().string());
  std::vector<InputFile> inputs;
  for (const TraceSpec& spec : specs)
    inputs.push_back({spec.file.path == "-" ? "/dev/stdin" : spec.file.path});
  output_file(out, inputs, "--out");  // only for its checks, as a trace may not fit in memory

  const ScratchFolder scratch(path.parent_path());
  const auto trace = merge_traces(specs);
  const std::int64_t rows = write_file(*trace, scratch.path() / "trace", out);
  {
    const auto lock = defer_interrupts();
    fs::rename(scratch.path() / "trace", path);
  }
  print_warnings(trace->facts().warnings);
  print_note(fmt::format("wrote {} in {} to {}", counted(static_cast<double>(rows), "row"),
                         print_bytes(static_cast<double>(fs::file_size(path))), out));
  return Outcome::kDone;
}

}  // namespace

const Command kConvertCommand = {
    "convert",
    "TRACE...",
    "Write traces of any format as one binary trace, which replays fastest.",
    {{"out", "FILE", "The binary trace to write."},
     {"set", "KEY=VALUE",
      "Say how to read them, as a workload would: escaped=true, value_size=1KB, "
      "tsv_columns=HBASE_ROW_KEY,d:a or ycsb.recordcount=1000000. May be repeated."}},
    convert};

}  // namespace splitsim
