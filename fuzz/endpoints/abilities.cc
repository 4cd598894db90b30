#include "fuzz/endpoints/abilities.h"

#include <algorithm>

namespace wsfuzz {
namespace {

constexpr std::string_view Unless(bool is_able, std::string_view lack) {
  return is_able ? "" : lack;
}

constexpr std::string_view Either(std::string_view a, std::string_view b) {
  return a.empty() ? b : a;
}

}  // namespace

std::string_view Lack(const wsfuzz_endpoint& endpoint, Target target) {
  switch (target) {
    case Target::kServer:
      return Unless(!Has(endpoint, WSFUZZ_TRAIT_NO_SERVER), "it has no server");
    case Target::kClient:
      return Unless(!Has(endpoint, WSFUZZ_TRAIT_NO_CLIENT), "it has no client");
    case Target::kPair:
      return Either(Lack(endpoint, Target::kServer),
                    Lack(endpoint, Target::kClient));
    case Target::kDecoder:
      return Unless(endpoint.decoder != nullptr, "it offers no decoder");
    case Target::kEncoder:
      return Unless(endpoint.encoder != nullptr, "it offers no encoder");
    default:
      return Unless(endpoint.kernels != nullptr, "it offers no kernels");
  }
}

std::string_view Lack(const wsfuzz_endpoint& endpoint, Id property) {
  const auto needs = [&](wsfuzz_trait trait, std::string_view lack) {
    return Unless(Has(endpoint, trait) || Has(endpoint, WSFUZZ_TRAIT_EXACT),
                  lack);
  };
  const auto barred_by = [&](wsfuzz_trait trait, std::string_view lack) {
    return Unless(!Has(endpoint, trait), lack);
  };
  switch (property) {
    case Id::kS01:
      return needs(WSFUZZ_TRAIT_REPORTS_STATE, "it does not report its state");
    case Id::kS02:
      return Either(Lack(endpoint, Id::kS01), Lack(endpoint, Id::kS03));
    case Id::kS03:
      return needs(WSFUZZ_TRAIT_CHECKS_STATE,
                   "the application must stop calling after a Close");
    case Id::kS06:
      return Either(Lack(endpoint, Target::kPair),
                    barred_by(WSFUZZ_TRAIT_APP_ANSWERS_CLOSE,
                              "the application answers a Close"));
    case Id::kF11:
      return Lack(endpoint, Target::kPair);
    case Id::kC05:
      return barred_by(WSFUZZ_TRAIT_APP_ANSWERS_PINGS,
                       "the application answers Pings");
    case Id::kC06:
      return barred_by(WSFUZZ_TRAIT_HIDES_PONGS, "it does not report Pongs");
    case Id::kM01:
    case Id::kM02:
    case Id::kM03:
      return Lack(endpoint, Target::kServer);
    case Id::kB01:
    case Id::kB03:
      return Lack(endpoint, Target::kMask);
    case Id::kB02:
      return Unless(endpoint.decoder || endpoint.encoder,
                    "it offers no decoder or encoder");
    case Id::kX01:
    case Id::kX02:
      return Lack(endpoint, Target::kClient);
    case Id::kX04:
      return barred_by(WSFUZZ_TRAIT_NO_LIMIT, "it has no limit");
    case Id::kX07:
      return Unless(endpoint.end_transport != nullptr,
                    "it is not told of the transport's end");
    case Id::kX08:
      return Unless(Has(endpoint, WSFUZZ_TRAIT_NO_HEAP), "it may allocate");
    default:
      return "";
  }
}

uint64_t NearestLimit(const wsfuzz_endpoint& endpoint, uint64_t wanted) {
  if (Has(endpoint, WSFUZZ_TRAIT_NO_LIMIT)) return UINT64_MAX;
  if (endpoint.most_limit != 0) wanted = std::min(wanted, endpoint.most_limit);
  return std::max(wanted, endpoint.least_limit);
}

}  // namespace wsfuzz
