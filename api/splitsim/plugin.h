// All that a split policy outside this tree needs. Start with sim/split_policy.h.
#pragma once

#include "policies/split_policies.h"
#include "sim/base/text.h"
#include "splitsim/version.h"

// Makes a shared library a plugin. Use it once, outside any namespace, with the address of each
// of the library's PolicyEntry objects.
#define SPLITSIM_PLUGIN(...)                                                                    \
  extern "C" [[gnu::visibility("default")]] const char kSplitsimPluginStamp[] =                 \
      SPLITSIM_PLUGIN_MARK SPLITSIM_PLUGIN_STAMP;                                               \
  extern "C" [[gnu::visibility(                                                                 \
      "default")]] const splitsim::PolicyEntry* const kSplitsimPluginPolicies[] = {__VA_ARGS__, \
                                                                                   nullptr}
