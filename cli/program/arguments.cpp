#include "cli/program/arguments.h"

#include <fmt/format.h>

#include <boost/program_options.hpp>
#include <sstream>

#include "sim/base/input_error.h"
#include "sim/base/text.h"

namespace splitsim {

namespace po = boost::program_options;
using Words = std::vector<std::string>;

struct Arguments::Parsed {
  po::options_description visible{"Options", 100};
  po::variables_map values;
};

Arguments::Arguments(const Words& words, const std::vector<Option>& options)
    : parsed_(std::make_unique<Parsed>()) {
  Words names;
  for (const Option& option : options) {
    names.push_back(std::string("--") + option.name);
    if (option.value_name == nullptr) {
      parsed_->visible.add_options()(option.name, option.help);
    } else {
      parsed_->visible.add_options()(option.name, po::value<Words>()->value_name(option.value_name),
                                     option.help);
    }
  }
  parsed_->visible.add_options()("help,h", "Show this help.");
  po::options_description all;
  all.add(parsed_->visible).add_options()("operand", po::value<Words>());
  po::positional_options_description operands;
  operands.add("operand", -1);
  try {
    const int style =
        po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    po::store(po::command_line_parser(words).options(all).positional(operands).style(style).run(),
              parsed_->values);
  } catch (const po::unknown_option& error) {
    const std::string name = error.get_option_name().substr(0, error.get_option_name().find('='));
    throw InputError({}, "there is no option " + in_quotes(name) + suggestion(name, names));
  } catch (const po::error& error) {
    throw InputError({}, error.what());
  }
}

Arguments::~Arguments() = default;

std::string Arguments::help() const {
  std::ostringstream text;
  text << parsed_->visible;
  return text.str();
}

bool Arguments::has(const std::string& name) const { return parsed_->values.count(name) > 0; }

Words Arguments::given() const {
  Words names;
  for (const auto& [name, value] : parsed_->values) names.push_back(name);
  return names;
}

Words Arguments::all(const std::string& name) const {
  const auto* words = boost::any_cast<Words>(&parsed_->values[name].value());
  return words != nullptr ? *words : Words();
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  return has(name) ? std::optional(all(name).back()) : std::nullopt;
}

std::optional<std::int64_t> Arguments::integer(const std::string& name, std::int64_t least,
                                               std::int64_t most) const {
  const auto given = text(name);
  if (!given) return std::nullopt;
  const auto number = to_integer(*given);
  if (!number || *number < least || *number > most) {
    throw InputError({"--" + name}, fmt::format("expected a whole number from {} to {}, and got {}",
                                                least, most, in_quotes(*given)));
  }
  return number;
}

}  // namespace splitsim
