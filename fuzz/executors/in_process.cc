#include "fuzz/executors/in_process.h"

#include "fuzz/executors/adapter_check.h"

namespace wsfuzz {

InProcessExecutor::InProcessExecutor(const wsfuzz_endpoint& table)
    : table_(table),
      profile_{.name = table.name,
               .is_exact = Declares(table, WSFUZZ_TRAIT_EXACT)} {
  const auto has = [&](wsfuzz_trait trait) { return Declares(table, trait); };
  const bool is_exact = profile_.is_exact;
  const std::pair<Capability, bool> answers[] = {
      {Capability::kServer, !has(WSFUZZ_TRAIT_NO_SERVER)},
      {Capability::kClient, !has(WSFUZZ_TRAIT_NO_CLIENT)},
      {Capability::kDecoder, table.decoder != nullptr},
      {Capability::kEncoder, table.encoder != nullptr},
      {Capability::kDecoderOrEncoder, table.decoder || table.encoder},
      {Capability::kKernels, table.kernels != nullptr},
      {Capability::kLimit, !has(WSFUZZ_TRAIT_NO_LIMIT)},
      {Capability::kNoHeap, has(WSFUZZ_TRAIT_NO_HEAP)},
      {Capability::kSendsFragments, !has(WSFUZZ_TRAIT_NO_FRAGMENTS)},
      {Capability::kSendsPings, !has(WSFUZZ_TRAIT_NO_PING_CALLS)},
      {Capability::kSeesTransportEnd, table.end_transport != nullptr},
      {Capability::kReportsPings, !has(WSFUZZ_TRAIT_HIDES_PINGS)},
      {Capability::kReportsPongs, !has(WSFUZZ_TRAIT_HIDES_PONGS)},
      {Capability::kReportsClose, !has(WSFUZZ_TRAIT_HIDES_CLOSE)},
      {Capability::kReportsState, is_exact || has(WSFUZZ_TRAIT_REPORTS_STATE)},
      {Capability::kAnswersPings, !has(WSFUZZ_TRAIT_APP_ANSWERS_PINGS)},
      {Capability::kAnswersClose, !has(WSFUZZ_TRAIT_APP_ANSWERS_CLOSE)},
      {Capability::kChecksState, is_exact || has(WSFUZZ_TRAIT_CHECKS_STATE)},
      {Capability::kChecksArguments,
       is_exact || has(WSFUZZ_TRAIT_CHECKS_ARGUMENTS)}};
  static_assert(std::size(answers) == std::size(kAbsences),
                "each capability needs an answer");
  for (const auto& [capability, is_there] : answers) {
    if (is_there) profile_.capabilities.Add(capability);
  }
  profile_.least_limit =
      has(WSFUZZ_TRAIT_NO_LIMIT) ? UINT64_MAX : table.least_limit;
  if (table.most_limit != 0) profile_.most_limit = table.most_limit;
  for (size_t i = 0; i < kKernelPathNames.size(); ++i) {
    if (table.kernels && table.kernels->has_path &&
        table.kernels->has_path(static_cast<wsfuzz_kernel_path>(i))) {
      profile_.kernel_paths.Add(static_cast<KernelPath>(i));
    }
  }
}

}  // namespace wsfuzz
