#include "fuzz/scenario/tests/support.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "fuzz/scenario/text_form.h"
#include "fuzz/scenario/text_line.h"

namespace wsfuzz {
namespace {

uint64_t AwkwardNumber(Random& random) {
  return random.Pick<uint64_t>({0, 1, 0xf5, 0xfc, 0xfd, 0xff, 0xf5f5, 0xffff,
                                0x10000, UINT32_MAX, uint64_t{1} << 32,
                                UINT64_MAX, random.Byte(), random.Next()});
}

Key AwkwardKey(Random& random) {
  return {random.Byte(), random.Pick<uint8_t>({0, 0xf5}), random.Byte(),
          random.Pick<uint8_t>({0, 0xf5})};
}

Data ArbitraryData(Random& random) {
  Data data;
  for (size_t runs = random.Below(4); runs > 0; --runs) {
    const Bytes bytes = AwkwardBytes(random, 12);
    data.Add(bytes, random.Pick<uint64_t>({1, 1, 2, 0xf5, 300}));
  }
  return data;
}

Read ArbitraryRead(Random& random) {
  if (random.OneIn(2)) return {};
  return {AwkwardNumber(random), std::max<uint64_t>(AwkwardNumber(random), 1)};
}

WireFrame ArbitraryFrame(Random& random) {
  WireFrame frame{.opcode = random.OneIn(3)
                                ? Opcode::kClose
                                : static_cast<Opcode>(random.Below(16)),
                  .fin = random.OneIn(2),
                  .rsv = static_cast<uint8_t>(random.Below(8)),
                  .form = static_cast<LengthForm>(random.Below(3)),
                  .data = ArbitraryData(random)};
  if (random.OneIn(3)) frame.key = AwkwardKey(random);
  frame.unmasked = !frame.key && random.OneIn(2);
  if (random.OneIn(3)) frame.length = AwkwardNumber(random);
  return frame;
}

Send ArbitrarySend(Random& random) {
  Send send{.side = static_cast<Role>(random.Below(2)),
            .opcode = random.Pick(kDefinedOpcodes)};
  send.fin = IsControl(send.opcode) || random.OneIn(2);
  if (send.opcode == Opcode::kClose) {
    if (random.OneIn(3)) return send;
    send.code = static_cast<uint16_t>(AwkwardNumber(random));
  }
  send.data = ArbitraryData(random);
  return send;
}

Step ArbitraryStep(Random& random) {
  switch (random.Below(std::variant_size_v<Step>)) {
    case 0:
      return WireBytes{ArbitraryData(random)};
    case 1:
      return ArbitraryFrame(random);
    case 2:
      return ArbitraryRead(random);
    case 3:
      return ArbitrarySend(random);
    case 4:
      return EndOfTransport{};
    case 6:
      return Switch{static_cast<uint8_t>(random.Below(kMostConnections))};
    case 7:
      return Reopen{};
    case 8:
      return random.OneIn(3) ? Block{} : Block{AwkwardNumber(random)};
    case 9:
      return OnMessage{random.Pick<uint8_t>({0, 1, 0xf5, 0xff})};
    default:
      return Pass{static_cast<Role>(random.Below(2)), ArbitraryRead(random)};
  }
}

}  // namespace

Scenario ScenarioOf(std::string_view text) {
  std::string lines(text);
  std::replace(lines.begin(), lines.end(), ';', '\n');
  const auto result = ReadTextForm(lines);
  if (const auto* mistake = std::get_if<TextMistake>(&result)) {
    ADD_FAILURE() << text << ": line " << mistake->line << ": "
                  << mistake->cause;
    return {};
  }
  return std::get<Scenario>(result);
}

Data DataFrom(std::string_view row) {
  TextLine line(row);
  Data data;
  while (!line.at_end()) line.AddRun(data);
  EXPECT_EQ(line.mistake().value_or(""), "") << row;
  return data;
}

Bytes BytesOf(std::string_view row) { return DataFrom(row).Expand(); }

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

Bytes AwkwardBytes(Random& random, size_t most) {
  Bytes bytes(random.Below(most + 1));
  const bool is_printable = random.OneIn(3);
  for (uint8_t& byte : bytes) {
    byte = is_printable || random.OneIn(3)
               ? random.Pick<uint8_t>({'a', '0', ' ', '"', '\\', '#', '*'})
               : random.Pick<uint8_t>({0xf5, 0xf5, '\n', 0xff, random.Byte(),
                                       static_cast<uint8_t>(random.Below(18))});
  }
  return bytes;
}

Scenario ArbitraryScenario(Random& random) {
  Scenario scenario;
  Settings& settings = scenario.settings;
  settings.role = static_cast<Role>(random.Below(2));
  if (random.OneIn(2)) settings.limit = AwkwardNumber(random);
  while (random.OneIn(2)) settings.keys.push_back(AwkwardKey(random));
  if (random.OneIn(2)) settings.room = AwkwardNumber(random);
  settings.alignment = static_cast<uint8_t>(random.Below(kAlignments));
  settings.kernels = static_cast<KernelPath>(random.Below(4));
  for (size_t steps = random.Below(16); steps > 0; --steps) {
    scenario.steps.push_back(ArbitraryStep(random));
  }
  Aim(scenario, static_cast<Target>(random.Below(kTargetNames.size())));
  return scenario;
}

void PrintTo(const Scenario& scenario, std::ostream* out) {
  *out << '\n' << WriteTextForm(scenario);
}

}  // namespace wsfuzz
