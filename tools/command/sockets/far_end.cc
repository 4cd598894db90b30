#include "tools/command/sockets/far_end.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>
#include <sys/socket.h>

#include <cstring>

namespace wsfuzz::sockets {
namespace {

void CopyHost(const Address& address, uint32_t (&host)[4]) {
  if (address.any.sa_family == AF_INET) {
    host[0] = address.four.sin_addr.s_addr;
  } else {
    std::memcpy(host, &address.six.sin6_addr, sizeof host);
  }
}

std::optional<tcp_info> InfoAmong(const rtattr* attribute, size_t size) {
  for (auto rest = static_cast<int64_t>(size); RTA_OK(attribute, rest);
       attribute = RTA_NEXT(attribute, rest)) {
    if (attribute->rta_type != INET_DIAG_INFO) continue;
    tcp_info info{};
    std::memcpy(&info, RTA_DATA(attribute),
                std::min<size_t>(RTA_PAYLOAD(attribute), sizeof info));
    return info;
  }
  return std::nullopt;
}

}  // namespace

std::optional<FarEnd> FarEndOf(const Connection& connection) {
  thread_local const Descriptor kernel(
      socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } request{{sizeof request, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST},
            {static_cast<uint8_t>(connection.own_address.any.sa_family),
             IPPROTO_TCP, 1 << (INET_DIAG_INFO - 1)}};
  inet_diag_sockid& id = request.body.id;
  id.idiag_sport = htons(connection.far_address.port());
  id.idiag_dport = htons(connection.own_address.port());
  CopyHost(connection.far_address, id.idiag_src);
  CopyHost(connection.own_address, id.idiag_dst);
  id.idiag_cookie[0] = id.idiag_cookie[1] = INET_DIAG_NOCOOKIE;
  struct {
    nlmsghdr header;
    inet_diag_msg body;
    rtattr attributes[256];
  } reply{};
  // With no such connection, the kernel answers with the port's listener.
  if (send(kernel.get(), &request, sizeof request, 0) < 0 ||
      recv(kernel.get(), &reply, sizeof reply, MSG_DONTWAIT) < 0 ||
      reply.header.nlmsg_type != SOCK_DIAG_BY_FAMILY ||
      reply.body.id.idiag_dport != id.idiag_dport) {
    return std::nullopt;
  }
  const std::optional<tcp_info> info = InfoAmong(
      reply.attributes, std::min<size_t>(reply.header.nlmsg_len, sizeof reply) -
                            sizeof reply.header - sizeof reply.body);
  if (!info) return std::nullopt;
  return FarEnd{info->tcpi_bytes_received >= connection.sent,
                reply.body.idiag_rqueue, reply.body.idiag_wqueue,
                reply.body.idiag_inode};
}

}  // namespace wsfuzz::sockets
