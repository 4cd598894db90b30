#include "tools/command/import/file_kind.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "fuzz/protocol/unicode.h"
#include "fuzz/scenario/text_form.h"
#include "fuzz/scenario/text_line.h"
#include "tools/command/import/handshake.h"

namespace wsfuzz {
namespace {

using namespace std::string_view_literals;  // NOLINT(google-build-using-*)

// How much of a text is searched for signs of its kind.
constexpr size_t kSampleSize = 1 << 16;

struct Magic {
  std::string_view bytes;
  FileKind kind;
  size_t offset = 0;
};

constexpr FileKind kPcap = {FileKind::kCapture, "a pcap capture"};
constexpr FileKind kPcapng = {FileKind::kCapture, "a pcapng capture"};
constexpr Magic kMagics[] = {
    {"\xd4\xc3\xb2\xa1", kPcap},
    {"\xa1\xb2\xc3\xd4", kPcap},
    {"\x4d\x3c\xb2\xa1", kPcap},  // With nanoseconds.
    {"\xa1\xb2\x3c\x4d", kPcap},
    {"\x34\xcd\xb2\xa1", kPcap},  // Kuznetzov's.
    {"\xa1\xb2\xcd\x34", kPcap},
    {"\x1f\x8b\x08", {FileKind::kGzip, "a gzip file"}},
    {"\xfd\x37zXZ\0"sv, {FileKind::kForeign, "an xz file"}},
    {"\x28\xb5\x2f\xfd", {FileKind::kForeign, "a Zstandard file"}},
    {"\x04\x22\x4d\x18", {FileKind::kForeign, "an LZ4 file"}},
    {"1AY&SY", {FileKind::kForeign, "a bzip2 file"}, 4},
    {"7z\xbc\xaf\x27\x1c", {FileKind::kForeign, "a 7-Zip archive"}},
    {"Rar!\x1a\x07", {FileKind::kForeign, "a RAR archive"}},
    {"ustar\0"sv, {FileKind::kForeign, "a tar archive"}, 257},
    {"ustar  \0"sv, {FileKind::kForeign, "a tar archive"}, 257},
    {"snoop\0\0\0"sv, {FileKind::kForeign, "a snoop capture"}},
    {"GMBU", {FileKind::kForeign, "a Network Monitor capture"}},
    {"\177ELF", {FileKind::kForeign, "a program"}},
    {"%PDF-", {FileKind::kForeign, "a PDF document"}},
    {"\x89PNG\r\n\x1a\n", {FileKind::kForeign, "a PNG image"}},
    {"\xff\xd8\xff\xe0", {FileKind::kForeign, "a JPEG image"}},
    {"\xff\xd8\xff\xe1", {FileKind::kForeign, "a JPEG image"}}};

bool HasAt(std::string_view contents, size_t offset, std::string_view bytes) {
  return offset <= contents.size() &&
         contents.substr(offset).starts_with(bytes);
}

std::string_view NextWord(std::string_view& line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line.remove_prefix(word.size());
  return word;
}

// Hex as Wireshark, xxd, od, hexdump and tcpdump print it, or bare.
bool IsDumpLine(std::string_view line) {
  std::string_view first = NextWord(line);
  if (first.starts_with("0x")) first.remove_prefix(2);
  if (first.ends_with(':')) first.remove_suffix(1);
  const std::string_view second = NextWord(line);
  return IsHex(first) && first.size() >= 2 &&
         (second.empty() ? first.size() >= 4 : IsHex(second));
}

// A scenario with a mistake in one line is still a scenario.
bool IsStepLine(std::string_view line) {
  TextLine words(line);
  if (words.Accept("client") || words.Accept("server")) {
    return words.Accept("send") || words.Accept("read");
  }
  if (words.Accept("recv")) return true;
  return !words.at_end() &&
         std::holds_alternative<Scenario>(ReadTextForm(line));
}

FileKind KindOfText(std::string_view text) {
  size_t lines = 0;
  size_t dump_lines = 0;
  for (std::string_view rest = text.substr(0, kSampleSize); !rest.empty();) {
    const std::string_view line = TakeLine(rest);
    if (IsStepLine(line)) return {FileKind::kScenario, "a text scenario"};
    lines += line.empty() ? 0U : 1U;
    dump_lines += IsDumpLine(line) ? 1U : 0U;
  }
  if (2 * dump_lines > lines) return {FileKind::kHexDump, "a hex dump"};
  return {FileKind::kText, "plain text"};
}

bool IsHar(std::string_view text) {
  const size_t start = text.find_first_not_of(" \t\r\n");
  return start != std::string_view::npos && text[start] == '{' &&
         text.substr(0, kSampleSize).find(R"("log")") != std::string_view::npos;
}

bool IsUtf16Text(std::string_view contents) {
  if (!contents.starts_with("\xff\xfe") && !contents.starts_with("\xfe\xff")) {
    return false;
  }
  const std::string_view sample = contents.substr(2, kSampleSize);
  const auto zeros =
      static_cast<size_t>(std::count(sample.begin(), sample.end(), '\0'));
  return zeros >= 4 && 3 * zeros >= sample.size() && 2 * zeros <= sample.size();
}

}  // namespace

FileKind KindOf(std::string_view contents) {
  if (StartsAsZip(contents)) return {FileKind::kZip, "a zip archive"};
  if (contents.starts_with("\n\r\r\n") &&
      (HasAt(contents, 8, "\x4d\x3c\x2b\x1a") ||
       HasAt(contents, 8, "\x1a\x2b\x3c\x4d"))) {
    return kPcapng;
  }
  for (const Magic& magic : kMagics) {
    if (HasAt(contents, magic.offset, magic.bytes)) return magic.kind;
  }
  if (IsUtf16Text(contents)) return {FileKind::kForeign, "text in UTF-16"};
  if (StartsAsHttp(contents)) return {FileKind::kHttpStream, "an HTTP stream"};
  contents = WithoutByteOrderMark(contents);
  if (IsHar(contents)) return {FileKind::kHar, "a HAR file"};
  if (IsPlainText(contents)) return KindOfText(contents);
  return {};
}

bool StartsAsZip(std::string_view contents) {
  const auto field = [&](size_t offset) {
    const ByteView bytes = AsBytes(contents);
    return bytes[offset] | bytes[offset + 1] << 8;
  };
  if (contents.starts_with("PK\5\6\0\0\0\0\0\0\0\0"sv)) return true;  // Empty.
  if (!contents.starts_with("PK\3\4") || contents.size() < kZipHeaderSize) {
    return false;
  }
  const int version = field(4) & 0xff;
  const int method = field(8);
  const int name_size = field(26);
  return version < 100 && method < 100 && name_size > 0 && name_size <= 4096;
}

bool IsPlainText(std::string_view contents) {
  // Fuzzers' corpora are full of a few printable bytes.
  constexpr size_t kShortestText = 4;
  if (contents.size() < kShortestText) return false;
  const ByteView sample = AsBytes(contents.substr(0, kSampleSize));
  size_t beyond_ascii = 0;
  for (const uint8_t byte : sample) {
    if (byte < ' ' && (byte < '\t' || byte > '\r')) return false;
    beyond_ascii += byte >> 7;
  }
  // An older encoding is mostly ASCII.
  return Utf8Reader().Read(sample) == sample.size() ||
         (sample[0] < 0x80 && 10 * beyond_ascii < sample.size());
}

std::vector<size_t> LinesWithDumpOffsets(std::string_view text) {
  constexpr uint64_t kBytesPerLine = 16;
  std::vector<size_t> lines;
  uint64_t next_offset = 0;
  for (size_t number = 1; !text.empty(); ++number) {
    std::string_view line = TakeLine(text);
    line = line.substr(0, std::min(line.find('#'), line.find('"')));
    // Past the keywords, such as `recv binary more`.
    std::string_view column;
    do {
      column = NextWord(line);
      if (column.starts_with("0x")) column.remove_prefix(2);
      if (column.ends_with(':')) column.remove_suffix(1);
    } while (!line.empty() && !IsHex(column));
    if (!IsHex(column) || column.size() < 4 || column.size() > 8) continue;
    uint64_t offset = 0;
    std::from_chars(column.data(), column.data() + column.size(), offset, 16);
    uint64_t bytes = 0;
    for (std::string_view group;
         IsHex(group = NextWord(line)) &&
         (group.size() == 2 || (group.size() == 4 && column.size() > 4));) {
      bytes += group.size() / 2;
    }
    const bool begins = offset == 0 && bytes >= 2;
    const bool goes_on = offset > 0 && offset == next_offset && bytes > 0;
    const bool is_excerpt = column.starts_with('0') &&
                            offset % kBytesPerLine == 0 &&
                            bytes >= kBytesPerLine / 2;
    if (begins || goes_on || is_excerpt) {
      lines.push_back(number);
      next_offset = offset + bytes;
    }
  }
  return lines;
}

}  // namespace wsfuzz
