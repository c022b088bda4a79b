#include <exception>

#include "cli/program/dispatch.h"
#include "cli/program/output.h"
#include "cli/program/scratch.h"
#include "sim/base/input_error.h"

namespace splitsim {
namespace {

constexpr int kBadInput = 2;
constexpr int kOtherFailure = 3;

int fail(std::string_view cause, int status) {
  print_note("splitsim: " + std::string(cause));
  return status;
}

}  // namespace
}  // namespace splitsim

int main(int count, char** words) {
  using namespace splitsim;
  try {
    exit_cleanly_on_interrupt(kOtherFailure);
    return static_cast<int>(dispatch({words + 1, words + count}));
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kOtherFailure);
  } catch (const std::exception& error) {
    return fail(error.what(), kOtherFailure);
  }
}
