#include <pcap/pcap.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>

#include "tools/command/import/readers.h"
#include "tools/command/import/tcp.h"

namespace wsfuzz {
namespace {

// Bounds the memory that a capture of a port scan takes.
constexpr size_t kMostCapturedConnections = 1'000'000;

bool StartsAsTls(std::string_view bytes) {
  // A record's type, from change_cipher_spec to application_data, and version.
  return bytes.size() >= 5 && bytes[0] >= 20 && bytes[0] <= 23 &&
         bytes[1] == 3 && bytes[2] >= 0 && bytes[2] <= 4;
}

// Whether it is exactly a row of data frames, as many segments of a WebSocket
// connection are and few of any other.
bool IsWholeFrames(std::string_view payload) {
  for (ByteCursor rest(AsBytes(payload)); !rest.empty();) {
    const auto [header, data, is_whole] = TakeFrame(rest);
    if (!is_whole || !header.fin || (header.rsv & 3) != 0) return false;
    if (!StartsMessage(header.opcode)) return false;
  }
  return !payload.empty();
}

// Among enough segments of any protocol one looks like frames by chance, so a
// share of them must.
bool CarriesFrames(const TcpFlow& flow) {
  const std::vector<std::string_view> payloads = flow.Payloads();
  const auto framed = static_cast<size_t>(
      std::count_if(payloads.begin(), payloads.end(), IsWholeFrames));
  return framed > 0 && 64 * framed >= payloads.size();
}

// Sorts connections into those that are imported, lost and passed over.
class ConnectionSorter {
 public:
  // `is_cut_short` says that the rest of the capture could not be read.
  void Add(const TcpConnection& connection, bool is_cut_short) {
    std::array<Side, 2> sides;
    for (size_t i = 0; i < 2; ++i) {
      Side& side = sides[i];
      side.name = Cat(connection.addresses[i].Spelled(), " to ",
                      connection.addresses[1 - i].Spelled());
      side.flow = &connection.flows[i];
      side.stream = side.flow->Reassemble();
      side.handshake = FindHandshake(side.stream.bytes);
      if (is_cut_short && !side.stream.is_closed && side.is_whole()) {
        side.stream.incomplete = "the rest of the capture cannot be read";
      }
    }
    if (sides[1].sends(/*requests=*/true) ||
        sides[0].sends(/*requests=*/false)) {
      std::swap(sides[0], sides[1]);
    }
    auto& [client, server] = sides;
    if (!client.upgrades() && !server.upgrades()) {
      AddWithoutUpgrade(client, server);
    } else if (IsRefused(client, server)) {
      PassOver(Cat("whose upgrade the server refused with ",
                   server.handshake.status),
               client);
    } else {
      AddUpgraded(client, server);
    }
  }

  Traffic Finish() && {
    for (const auto& [kind, group] : passed_over_) {
      traffic_.remarks.push_back(
          Cat("passed over ", Count(group.count, "connection"), " ", kind, " (",
              group.count > 1 ? "the first is " : "", group.first, ")"));
    }
    return std::move(traffic_);
  }

 private:
  struct Side {
    std::string name;
    const TcpFlow* flow = nullptr;
    CapturedStream stream;
    CapturedHandshake handshake;

    bool is_whole() const { return stream.incomplete.empty(); }
    bool upgrades() const {
      return handshake.outcome == CapturedHandshake::kUpgrade;
    }
    bool sends(bool requests) const {
      return handshake.outcome != CapturedHandshake::kNotHttp &&
             handshake.is_request == requests;
    }
    std::string_view after_http() const {
      return std::string_view{stream.bytes}.substr(handshake.end);
    }
  };

  struct Group {
    size_t count = 0;
    std::string first;
  };

  // After a gap, the last answer that was seen may be to an earlier request.
  static bool IsRefused(const Side& client, const Side& server) {
    return !server.upgrades() && !server.handshake.status.empty() &&
           (server.is_whole() || client.after_http().empty());
  }

  void AddUpgraded(Side& client, Side& server) {
    for (Side* side : {&client, &server}) {
      if (!side->upgrades()) {
        traffic_.losses.push_back(
            Cat(side->name, ": not imported, since ",
                side->is_whole() ? "its half of the handshake was not captured"
                                 : side->stream.incomplete));
      } else if (side->after_http().empty() && side->is_whole()) {
        traffic_.remarks.push_back(Cat(side->name, ": no frame was sent"));
      } else {
        traffic_.Add(
            FromUpgrade(side->name, std::move(side->stream), side->handshake,
                        (side == &client ? server : client).handshake));
      }
    }
  }

  void AddWithoutUpgrade(const Side& client, const Side& server) {
    const Side& cut = client.is_whole() ? server : client;
    const bool has_start = client.flow->has_start() || server.flow->has_start();
    if (StartsAsTls(client.after_http()) || StartsAsTls(server.after_http())) {
      PassOver("in TLS, which hides any wss:// traffic", client);
    } else if (CarriesFrames(*client.flow) || CarriesFrames(*server.flow)) {
      // Where a message begins, and which extensions apply, is unknown.
      traffic_.losses.push_back(
          Cat(client.name, ": not imported, since it has frames and no ",
              "handshake: ",
              !has_start       ? "the capture starts mid-connection"
              : cut.is_whole() ? "no HTTP upgrade opens it"
                               : cut.stream.incomplete));
    } else if (!cut.is_whole()) {
      PassOver(Cat("with no upgrade as far as can be read, for ",
                   cut.stream.incomplete),
               client);
    } else if (client.sends(/*requests=*/true)) {
      PassOver("of HTTP without an upgrade", client);
    } else if (!client.stream.bytes.empty() || !server.stream.bytes.empty()) {
      PassOver(has_start ? "of another protocol"
                         : "that the capture joins mid-connection",
               client);
    }
  }

  void PassOver(const std::string& kind, const Side& client) {
    Group& group = passed_over_[kind];
    if (group.count++ == 0) group.first = client.name;
  }

  Traffic traffic_;
  std::map<std::string, Group> passed_over_;
};

using Pcap = std::unique_ptr<pcap_t, decltype(&pcap_close)>;

absl::StatusOr<Pcap> OpenCapture(std::string_view contents) {
  std::FILE* const file =
      fmemopen(const_cast<char*>(contents.data()), contents.size(), "r");
  if (!file) return Error("there is no memory to read the capture");
  char cause[PCAP_ERRBUF_SIZE] = {};
  Pcap pcap(pcap_fopen_offline(file, cause), pcap_close);
  if (pcap) return pcap;
  std::fclose(file);
  return Error("the capture cannot be read: ", cause);
}

}  // namespace

absl::StatusOr<Traffic> ReadCapture(std::string_view contents) {
  ASSIGN_OR_RETURN(const Pcap pcap, OpenCapture(contents));
  const int link_type = pcap_datalink(pcap.get());
  if (!IsKnownLinkType(link_type)) {
    return Error("the capture's link type is ",
                 pcap_datalink_val_to_description_or_dlt(link_type),
                 ", and only Ethernet, Linux cooked, loopback and raw IP are "
                 "read");
  }
  TcpConnections connections;
  size_t packets = 0;
  size_t without_tcp = 0;
  pcap_pkthdr* header = nullptr;
  const uint8_t* data = nullptr;
  int result = 0;
  for (; (result = pcap_next_ex(pcap.get(), &header, &data)) == 1; ++packets) {
    if (const std::optional<Segment> segment =
            DecodePacket(link_type, {data, header->caplen}, header->len)) {
      connections.Add(*segment);
    } else {
      ++without_tcp;
    }
    if (connections.all().size() > kMostCapturedConnections) {
      return Error("the capture has more than ", kMostCapturedConnections,
                   " connections: filter it by port first");
    }
  }
  const bool is_cut_short = result != PCAP_ERROR_BREAK;
  ConnectionSorter sorter;
  for (const TcpConnection& connection : connections.all()) {
    sorter.Add(connection, is_cut_short);
  }
  Traffic traffic = std::move(sorter).Finish();
  if (without_tcp > 0) {
    traffic.remarks.push_back(Cat("passed over ", Count(without_tcp, "packet"),
                                  " with no TCP header"));
  }
  if (is_cut_short) {
    traffic.losses.push_back(Cat("the capture cannot be read past packet ",
                                 packets, ": ", pcap_geterr(pcap.get())));
  }
  return traffic;
}

}  // namespace wsfuzz
