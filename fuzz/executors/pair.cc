// A client and a server joined by queues.

#include <utility>

#include "fuzz/executors/call_gate.h"
#include "fuzz/executors/session.h"

namespace wsfuzz {
namespace {

// A reply needs no reply, so sound endpoints fall silent within three rounds.
constexpr int kMostDrainRounds = 8;

class LiveSide {
 public:
  LiveSide(const InProcessExecutor& executor, const Scenario& scenario,
           Role role)
      : script_{.settings =
                    SettingsFor(executor.profile(), scenario.settings, role)},
        gate_(executor.profile(), script_.settings),
        takes_empty_reads_(executor.profile().is_exact),
        session_(executor, script_.settings, MostSent(scenario)) {}

  void Make(const Send& send, size_t step) {
    SendCall call = Expand(send);
    const std::string_view why_not = gate_.WhyNot(call, script_.wire);
    if (!why_not.empty()) return script_.unplayed.push_back({step, why_not});
    script_.calls.push_back({session_.offset(), step, std::move(call)});
    session_.Make(script_.calls.back());
  }

  size_t QueuedBy(const LiveSide& peer) const {
    return peer.session_.trace().sent().size() - session_.offset();
  }

  void ReadFrom(const LiveSide& peer, const Read& read) {
    const size_t first = script_.reads.size();
    const size_t size = AddReads(read, QueuedBy(peer), script_.reads);
    if (size == 0 && !takes_empty_reads_) return script_.reads.resize(first);
    Append(script_.wire,
           peer.session_.trace().sent().subspan(session_.offset(), size));
    for (const Reads& reads : std::span(script_.reads).subspan(first)) {
      session_.Receive(script_.wire, reads);
    }
  }

  // The session's settings stay in place until it is destroyed.
  Side Finish() {
    return {
        {script_.settings, std::move(script_.wire), std::move(script_.reads),
         std::move(script_.calls), std::move(script_.unplayed)},
        session_.TakeTrace()};
  }

 private:
  static Settings SettingsFor(const Profile& profile, Settings settings,
                              Role role) {
    settings.role = role;
    return FitToLibrary(profile, std::move(settings));
  }

  // A Ping's bytes come back once more, and a failure adds one Close.
  static size_t MostSent(const Scenario& scenario) {
    constexpr size_t kMostOverhead = kLongestHeader + 2;
    return static_cast<size_t>(ExpandedSize(scenario)) +
           kMostOverhead * (scenario.steps.size() + 1);
  }

  Script script_;
  CallGate gate_;
  const bool takes_empty_reads_;
  Session session_;
};

}  // namespace

Pair InProcessExecutor::PlayPair(const Scenario& scenario) const {
  LiveSide server(*this, scenario, Role::kServer);
  LiveSide client(*this, scenario, Role::kClient);
  const auto side = [&](Role role) -> LiveSide& {
    return role == Role::kServer ? server : client;
  };
  for (size_t i = 0; i < scenario.steps.size(); ++i) {
    const Step& step = scenario.steps[i];
    if (const auto* send = std::get_if<Send>(&step)) {
      side(send->side).Make(*send, i);
    } else {
      const auto& [reader, read] = std::get<Pass>(step);
      side(reader).ReadFrom(side(Peer(reader)), read);
    }
  }
  const auto is_drained = [&] {
    return server.QueuedBy(client) + client.QueuedBy(server) == 0;
  };
  for (int round = 0; round < kMostDrainRounds && !is_drained(); ++round) {
    if (server.QueuedBy(client) > 0) server.ReadFrom(client, {});
    if (client.QueuedBy(server) > 0) client.ReadFrom(server, {});
  }
  const bool drained = is_drained();
  return {{server.Finish(), client.Finish()}, drained};
}

}  // namespace wsfuzz
