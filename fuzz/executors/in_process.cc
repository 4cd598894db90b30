#include "fuzz/executors/in_process.h"

#include "fuzz/executors/adapter_check.h"

namespace wsfuzz {

InProcessExecutor::InProcessExecutor(const wsfuzz_endpoint& table)
    : table_(table),
      profile_{.name = table.name,
               .is_exact = Declares(table, WSFUZZ_TRAIT_EXACT)} {
  const auto has = [&](wsfuzz_trait trait) { return Declares(table, trait); };
  const bool is_exact = profile_.is_exact;
  const bool sends_pings = !has(WSFUZZ_TRAIT_NO_PING_CALLS);
  const std::pair<Capability, bool> answers[] = {
      {Capability::kServer, !has(WSFUZZ_TRAIT_NO_SERVER)},
      {Capability::kClient, !has(WSFUZZ_TRAIT_NO_CLIENT)},
      {Capability::kHandshake, table.handshake != nullptr},
      {Capability::kTakesStrings, true},
      {Capability::kDeflate, table.deflate != nullptr},
      {Capability::kDecoder, table.decoder != nullptr},
      {Capability::kEncoder, table.encoder != nullptr},
      {Capability::kDecoderOrEncoder, table.decoder || table.encoder},
      {Capability::kKernels, table.kernels != nullptr},
      {Capability::kLimit, !has(WSFUZZ_TRAIT_NO_LIMIT)},
      {Capability::kInProcess, true},
      {Capability::kNoHeap, has(WSFUZZ_TRAIT_NO_HEAP)},
      {Capability::kValidatesUtf8, !has(WSFUZZ_TRAIT_APP_VALIDATES_UTF8)},
      {Capability::kShowsMessages, true},
      {Capability::kReadsAsCut, true},
      {Capability::kSeveralConnections, true},
      {Capability::kChoosesKeys, !has(WSFUZZ_TRAIT_FIXED_KEYS)},
      {Capability::kTakesCalls, TakesCalls(table)},
      {Capability::kSendsFragments, !has(WSFUZZ_TRAIT_NO_FRAGMENTS)},
      {Capability::kSendsPings, sends_pings},
      {Capability::kSendsPongs,
       sends_pings && !has(WSFUZZ_TRAIT_NO_PONG_CALLS)},
      {Capability::kSeesTransportEnd, table.end_transport != nullptr},
      {Capability::kResumesWriting, !is_exact && table.resume_writing},
      {Capability::kCallsBack, !is_exact && table.send_from_callback},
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
  profile_.echoes = has(WSFUZZ_TRAIT_ECHOES);
  profile_.limit_counting = {has(WSFUZZ_TRAIT_LIMIT_PER_FRAME),
                             has(WSFUZZ_TRAIT_LIMIT_BINDS_CONTROL),
                             has(WSFUZZ_TRAIT_LIMIT_EXCLUSIVE)};
  profile_.least_limit =
      has(WSFUZZ_TRAIT_NO_LIMIT) ? UINT64_MAX : table.least_limit;
  if (table.handshake && table.handshake->head_limit != 0) {
    profile_.head_limit = table.handshake->head_limit;
  }
  if (table.most_limit != 0) profile_.most_limit = table.most_limit;
  for (size_t i = 0; i < kKernelPathNames.size(); ++i) {
    if (table.kernels && table.kernels->has_path &&
        table.kernels->has_path(static_cast<wsfuzz_kernel_path>(i))) {
      profile_.kernel_paths.Add(static_cast<KernelPath>(i));
    }
  }
}

}  // namespace wsfuzz
