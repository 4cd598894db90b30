#include "fuzz/scenario/scenario.h"

#include <algorithm>
#include <utility>

#include "fuzz/base/visit.h"

namespace wsfuzz {
namespace {

uint64_t HeaderAllowance(const Step& step) {
  return std::holds_alternative<WireFrame>(step) ? kLongestHeader : 0;
}

}  // namespace

Header WireFrame::HeaderFor(Role receiver) const {
  Header header{.fin = fin,
                .rsv = rsv,
                .opcode = opcode,
                .key = key,
                .length = length.value_or(data.size())};
  header.form = std::max(form, ShortestForm(header.length));
  if (!key && !unmasked && receiver == Role::kServer) {
    header.key = kDefaultKeys[0];
  }
  return header;
}

const Data* DataOf(const Step& step) {
  return Visit(step, [](const auto& typed) -> const Data* {
    if constexpr (requires { typed.data; }) return &typed.data;
    return nullptr;
  });
}

Data* DataOf(Step& step) {
  return const_cast<Data*>(DataOf(std::as_const(step)));
}

uint64_t WireSize(const Step& step, Role receiver) {
  if (const auto* frame = std::get_if<WireFrame>(&step)) {
    return frame->HeaderFor(receiver).size() + frame->data.size();
  }
  return std::holds_alternative<WireBytes>(step) ? DataOf(step)->size() : 0;
}

uint64_t ExpandedSize(const Step& step) {
  const Data* data = DataOf(step);
  return data ? SaturatingAdd(data->size(), HeaderAllowance(step)) : 0;
}

uint64_t ExpandedSize(const Scenario& scenario) {
  const std::optional<Handshake>& handshake = scenario.settings.handshake;
  uint64_t size = handshake ? handshake->DataSize() : 0;
  for (const Step& step : scenario.steps) {
    size = SaturatingAdd(size, ExpandedSize(step));
  }
  return size;
}

void Truncate(Scenario& scenario, uint64_t bound) {
  if (ExpandedSize(scenario) <= bound) return;
  if (scenario.settings.handshake) {
    for (HandshakeEdit& edit : scenario.settings.handshake->edits) {
      edit.data = edit.data.Slice(0, bound);
      bound -= edit.data.size();
    }
  }
  std::vector<Step> kept;
  for (Step& step : scenario.steps) {
    if (HeaderAllowance(step) > bound) continue;
    if (ExpandedSize(step) > bound) {
      *DataOf(step) = DataOf(step)->Slice(0, bound - HeaderAllowance(step));
    }
    bound -= ExpandedSize(step);
    kept.push_back(std::move(step));
  }
  scenario.steps = std::move(kept);
}

void Aim(Scenario& scenario, Target target) {
  Settings& settings = scenario.settings;
  settings.target = target;
  const TargetRow& row = RowOf(target);
  if (!row.settings.Has(Setting::kRole)) settings.role = row.role;
  if (!row.settings.Has(Setting::kHandshake)) settings.handshake.reset();
  std::erase_if(scenario.steps, [&](const Step& step) {
    return !Plays(target, step) || (settings.handshake && IsSurrounding(step));
  });
  if (row.examiner == Examiner::kPair) return;
  for (Step& step : scenario.steps) {
    if (auto* send = std::get_if<Send>(&step)) send->side = settings.role;
  }
}

}  // namespace wsfuzz
