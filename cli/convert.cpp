#include <fmt/format.h>

#include <filesystem>
#include <system_error>

#include "cli/command.h"
#include "cli/program/output.h"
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
  const OutputFolder file = output_file(out, inputs, "--out");

  const auto trace = merge_traces(specs);
  std::int64_t rows = 0;
  file.publish_in_pieces(
      out, [&](const OutputFolder::Write& write) { rows = write_binary_trace(*trace, write); });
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
